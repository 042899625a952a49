import { rmSync } from "node:fs";
import { Folder, makeHome, makeRepository } from "../../support/home.ts";
import { benchPi, measureCli, median, middle, ms, readCorpus, row, times, timeTool } from "../kit.ts";

export default async function repos({ data }) {
  await benchScan();
  await benchImport(data);
}

/** 50,000 files in 50 packages. */
function largeRepository() {
  const files = {};
  for (let index = 0; index < 50_000; index++) {
    const [name, module] = [`part-${index % 50}`, `module-${Math.floor(index / 1000)}`];
    if (index < 50) files[`packages/${name}/package.json`] = JSON.stringify({ name });
    else files[`packages/${name}/src/${module}/file-${index}.ts`] = "export {};\n";
  }
  return makeRepository(files);
}

async function benchScan() {
  const repository = largeRepository();
  const status = await median(() => repository.git("status"), 7);
  const scan = await median(() => repository.cli("scan"), 7);
  row("`git status`, 50,000 files", ms(status));
  row("`pi-brain scan` there, whole process", `${ms(scan)}, ${times(scan / status)}`, "5× `git status`", scan <= 5 * status);

  const pi = await benchPi(repository);
  row("`brain_repo` scan, in pi", ms(await timeTool(pi, "brain_repo", () => ({ action: "scan" }), 5)));
  row("`brain_repo` overview, with the staleness check", ms(await timeTool(pi, "brain_repo", () => ({ action: "overview" }), 5)));
  await pi.close();

  const starts = [[], []];
  for (let run = 0; run < 10; run++) {
    const started = await benchPi(run % 2 ? new Folder() : repository);
    starts[run % 2].push(started.startup);
    await started.close();
  }
  row("pi's start there, and in an empty folder", starts.map((measured) => ms(middle(measured))).join(", "));
}

async function benchImport(data) {
  const vault = new Folder().write({ ".obsidian/app.json": "{}" });
  for (const [index, { _id, title, text }] of readCorpus(data).entries())
    vault.write({ [_id]: `${index % 2 ? "" : `---\ntags: [aws]\naliases: [page ${index}]\n---\n`}# ${title}\n${text}` });
  const home = await makeHome();
  const first = measureCli(home, "import", vault.root, "org");
  const second = measureCli(home, "import", vault.root, "org");
  rmSync(home.path(".brain/cache"), { recursive: true });
  const index = measureCli(home, "ask", "bucket");
  const ratio = first.time / index.time;
  row("First index of 10,000 notes", ms(index.time));
  row("`import` of them, their index included", `${ms(first.time)}, ${times(ratio)}`, "3× the first index", ratio <= 3);
  row("Its peak memory", `${first.megabytes} MB`, "400 MB", first.megabytes <= 400);
  row("`import` again, with nothing new", `${ms(second.time)}, ${second.megabytes} MB`);
}
