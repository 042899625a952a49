import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { splitTitle } from "../../../extensions/pi-brain/core/markdown/headings.ts";
import { bodyOf } from "../../../extensions/pi-brain/core/markdown/split.ts";
import { SeenPages } from "../../../extensions/pi-brain/operations/gates/seen.ts";
import { remind } from "../../../extensions/pi-brain/operations/reminders/remind.ts";
import { ask } from "../../../extensions/pi-brain/operations/search/ask.ts";
import { asOneOperation } from "../../../extensions/pi-brain/store/disk/once.ts";
import { approved, Folder, makeHome } from "../../support/home.ts";
import { middle, ms, row, time } from "../kit.ts";
import { withMeaning } from "../meaning.ts";

async function homeOf(archive) {
  const folder = new Folder();
  folder.run("tar", ["xzf", archive]);
  const pages = globSync("*/*.md", { cwd: folder.root }).map((path) => {
    const { title, rest } = splitTitle(bodyOf(folder.read(path)));
    return [`wiki/${path.replace("/", "/adrs/")}`, approved(title ?? basename(path), rest)];
  });
  return makeHome(Object.fromEntries(pages));
}

async function measure(name, home, prompts, goal) {
  const trials = [];
  for (const { type, text, relevant = [] } of prompts) {
    let reminded = null;
    const own = await time(() =>
      asOneOperation(async () => {
        reminded = await remind(home.context(), home, new SeenPages(), text);
      }),
    );
    const asking = await time(() => asOneOperation(() => ask(home.context(), { question: text })));
    const isRight = reminded?.paths.some((path) => relevant.includes(basename(path))) === true;
    if (process.env.VERBOSE && (type === "bears" ? !isRight : reminded)) console.error(`    ${text} ← ${reminded?.note}`);
    trials.push({ type, isRight, own, asking, bytes: Buffer.byteLength(reminded?.text ?? "") });
  }
  const [bearing, routine] = ["bears", "routine"].map((type) => trials.filter((trial) => trial.type === type));
  const [met, noisy] = [
    bearing.filter(({ isRight }) => isRight).length / bearing.length,
    routine.filter(({ bytes }) => bytes).length / routine.length,
  ];
  row(`${name}: prompts that meet their decision`, `${met.toFixed(2)} of ${bearing.length}`, goal, met >= goal);
  row(`${name}: routine prompts with a reminder`, `${noisy.toFixed(2)} of ${routine.length}`, "at most 0.1", noisy <= 0.1);
  row(`${name}: the largest reminder`, `${Math.max(...trials.map(({ bytes }) => bytes))} bytes`, "at most 700");
  row(
    `${name}: a reminder; a question`,
    ["own", "asking"].map((key) => ms(middle(trials.map((trial) => trial[key])))).join("; "),
  );
}

/** Each prompt as a conversation's first, on every set of prompts in the data folder. `VERBOSE=1` lists each mistake. */
export default async function reminders({ data }) {
  for (const name of readdirSync(data).filter((folder) => existsSync(join(data, folder, "prompts.jsonl")))) {
    const home = await homeOf(join(data, name, "decisions.tar.gz"));
    const prompts = readFileSync(join(data, name, "prompts.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    await measure(`${name}, by words`, home, prompts, 0.6);
    await withMeaning(home, undefined, () => measure(`${name}, with meaning`, home, prompts, 0.8));
  }
}
