import { spawn } from "node:child_process";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { CLI, Folder, makeHome, PACKAGE, PI } from "../support/home.ts";
import { ScriptedModel } from "../support/model.ts";
import { Pi } from "../support/rpc.ts";

export const ms = (time) => `${time < 10 ? time.toFixed(1) : Math.round(time).toLocaleString("en-US")} ms`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;
export const middle = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Prints one row of the table. `met` is left out where there is no goal to meet. */
export function row(measure, measured, goal = "", met = undefined) {
  console.log(`| ${measure} | ${measured} | ${goal}${met === false ? " (missed)" : ""} |`);
}

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work`, which gets the run's number, after one run to warm up. */
export async function median(work, runs = 9) {
  return (await byTurns([work], runs))[0];
}

/** Like `median`, for several works. They take turns, so that all meet the same machine. */
export async function byTurns(works, runs = 9) {
  const measured = works.map(() => []);
  for (let run = 0; run <= runs; run++)
    for (const [index, work] of works.entries()) measured[index].push(await time(() => work(run)));
  return measured.map((all) => middle(all.slice(1)));
}

/** Runs the CLI as a whole process: `{ time, megabytes, out }`, with its peak memory. */
export function measureCli(folder, ...args) {
  const report = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
  const start = performance.now();
  const { code, out, err } = folder.run(process.execPath, ["--import", report, CLI, ...args]);
  if (code !== 0 && code !== 1) throw new Error(`pi-brain ${args[0]} failed: ${err}`);
  return { time: performance.now() - start, megabytes: Math.round(Number(/peak (\d+)/.exec(err)[1]) / 1024), out };
}

/** The yardstick: one lstat of every file of the wiki and the sources, listed beforehand. */
export function timeToStat(home) {
  const entries = ["wiki", "sources"].flatMap((top) => readdirSync(home.path(top), { recursive: true, withFileTypes: true }));
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return median(() => {
    for (const file of files) lstatSync(file);
  }, 5);
}

const jsonLines = (bytes) =>
  bytes
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The `{ _id, title, text }` documents of a set in the BEIR layout. */
export const readCorpus = (data, name = "awsdocs") => jsonLines(gunzipSync(readFileSync(join(data, name, "corpus.jsonl.gz"))));
export const readQuestions = (data, name = "awsdocs") => jsonLines(readFileSync(join(data, name, "queries.jsonl")));

/** A home of `size` real documents, a fifth as pages and the rest as sources. Past the corpus's own size, it repeats. */
export async function corpusHome(data, size = 10_000) {
  const corpus = readCorpus(data);
  const home = await makeHome();
  for (let index = 0; index < size; index++) {
    const { _id, title, text } =
      corpus[size < corpus.length ? Math.floor((index * corpus.length) / size) : index % corpus.length];
    const path = `set-${Math.floor(index / corpus.length)}/${_id}`;
    const body = `# ${title}\n${text}`;
    home.write(
      index % 5
        ? { [`sources/${path}`]: body }
        : { [`wiki/org/notes/${path}`]: `---\nkind: note\nstatus: final\nconfidence: medium\n---\n\n${body}` },
    );
  }
  return home;
}

/** Real pi over RPC with a scripted model, ready for a prompt. Call `close` when done. `bare` leaves this package out. */
export async function benchPi(folder, { bare = false, env = {} } = {}) {
  const agentFolder = new Folder().root;
  const model = await new ScriptedModel().start(agentFolder);
  const start = performance.now();
  const args = [PI, "--mode", "rpc", "--no-session", ...(bare ? [] : ["-e", PACKAGE])];
  const pi = new Pi(
    spawn(process.execPath, args, { cwd: folder.root, env: { ...process.env, PI_CODING_AGENT_DIR: agentFolder, ...env } }),
    model,
  );
  await pi.send({ type: "get_state" });
  const startup = performance.now() - start;
  return Object.assign(pi, { startup, close: () => pi.stop().then(() => model.close()) });
}

/** The median time from the start to the end of a tool call in a running pi, its gates included. `inputOf` gets the run's number. */
export async function timeTool(pi, name, inputOf, runs = 15) {
  const measured = [];
  for (let run = 0; run <= runs; run++) {
    let start = 0;
    pi.once("tool_execution_start", () => {
      start = performance.now();
    });
    pi.once("tool_execution_end", () => measured.push(performance.now() - start));
    const { isError, text } = await pi.tool(name, inputOf(run));
    if (isError) throw new Error(`${name} failed: ${text}`);
  }
  return middle(measured.slice(1));
}
