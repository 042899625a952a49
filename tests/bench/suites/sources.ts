import { Folder, makeHome } from "../../support/home.ts";
import { measureCli, ms, readCorpus, readQuestions, row, times } from "../kit.ts";

export default async function sources({ data }) {
  const files = readCorpus(data).map(({ _id, title, text }) => [_id, `# ${title}\n${text}`]);
  const folder = new Folder().write(Object.fromEntries(files));
  const amount = files.length.toLocaleString("en-US");

  const byHand = await makeHome(Object.fromEntries(files.map(([path, text]) => [`sources/${path}`, text])));
  const index = measureCli(byHand, "ask", "kiln").time;
  row(`First index of ${amount} Markdown files`, ms(index));

  const home = await makeHome();
  const first = measureCli(home, "in", folder.root);
  row("Ingesting them", `${ms(first.time)}, ${times(first.time / index)}`, "at most 3× the first index", first.time <= 3 * index);
  row("Its peak memory", `${first.megabytes} MB`, "at most 400 MB", first.megabytes <= 400);
  row("The first question afterwards, which indexes them", ms(measureCli(home, "ask", "kiln").time));
  const again = measureCli(home, "in", folder.root);
  row("Ingesting them again, unchanged", `${ms(again.time)}, ${again.megabytes} MB`, "at most 400 MB", again.megabytes <= 400);
  folder.write({ "one-more.md": "# One more\n\nThe kiln is lit." });
  row("One more file into that home", ms(measureCli(home, "in", folder.path("one-more.md")).time));
  const dive = measureCli(home, "deepdive", folder.root, readQuestions(data)[0].text);
  row("A deepdive into the folder", `${ms(dive.time)}, ${dive.out.length.toLocaleString("en-US")} characters returned`);
}
