import { readFileSync, rmSync } from "node:fs";
import { startView } from "../../support/browser.ts";
import { approved, constraint, Folder, makeRepository } from "../../support/home.ts";
import { connectMcp } from "../../support/mcp.ts";
import { signIn } from "../../support/web-api.ts";
import { benchPi, corpusHome, measureCli, median, middle, ms, readQuestions, row, times, timeTool, timeToStat } from "../kit.ts";

const SIZES = [100, 10_000, 100_000];
const INTENT = "```intent:data_model:pot\nfields:\n  - { name: id, type: string }\n```";

/** Each takes the run's number, and gives a CLI verb's words. They run in this order, in the code repository. */
const verbs = (questions, outside) => ({
  "sync, nothing changed": () => ["sync"],
  ask: (run) => ["ask", questions[run]],
  status: () => ["status"],
  capture: (run) => ["capture", `Note ${run}`],
  tend: () => ["tend"],
  links: () => ["links"],
  state: () => ["state"],
  new: (run) => ["new", "adr", "shop", `Choice ${run}`, "--body", "Yes."],
  accept: (run) => ["accept", `shop/adrs/choice-${run}`, "--yes"],
  move: (run) => ["move", `shop/adrs/choice-${run}`, `wiki/shop/adrs/moved-${run}.md`, "--yes"],
  deliver: (run) => ["deliver", `shop/adrs/moved-${run}`, "--yes"],
  why: () => ["why", "src/pot.ts"],
  check: () => ["check"],
  review: () => ["review"],
  groom: () => ["groom"],
  ingest: (run) => ["ingest", outside.write({ [`${run}.md`]: `# Outside ${run}` }).path(`${run}.md`)],
  import: (run) => [
    "import",
    outside.write({ [`vault-${run}/note-${run}.md`]: "# A note" }).path(`vault-${run}`),
    "shop",
    "--yes",
  ],
  diff: () => ["diff", "shop", "types"],
  think: (run) => ["think", questions[run]],
});

const tools = (questions) => ({
  brain_ask: (run) => ({ question: questions[run * 3] }),
  brain_status: () => ({}),
  brain_why: () => ({ path: "src/pot.ts" }),
  brain_capture: (run) => ({ note: `Tool note ${run}` }),
  brain_draft: (run) => ({ kind: "adr", title: `Tool choice ${run}` }),
  brain_sync: () => ({}),
});

const peakOf = (pid) => Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024);

async function measure(data, size) {
  const questions = readQuestions(data).map(({ text }) => text);
  const home = (await corpusHome(data, size)).write({
    "wiki/shop/adrs/pots.md": approved("Pots", INTENT, { authorizes: ["src/**"] }),
    "wiki/shop/constraints/log.md": constraint("No logging", { globs: ["src/**"], forbid: ["console\\.log"] }),
  });
  const repository = makeRepository({ "src/pot.ts": "export interface Pot { id: string }\n" });
  repository.cli("link", "shop", "--home", home.root);
  rmSync(home.path(".brain/cache"), { recursive: true });
  const results = new Map([["CLI: first index", measureCli(repository, "sync")]]);
  for (const [name, wordsOf] of Object.entries(verbs(questions, new Folder()))) {
    const runs = [0, 1, 2].map((run) => measureCli(repository, ...wordsOf(run)));
    results.set(`CLI: ${name}`, {
      time: middle(runs.map((run) => run.time)),
      megabytes: Math.max(...runs.map((run) => run.megabytes)),
    });
  }

  const pi = await benchPi(repository);
  const inPi = {
    ...tools(questions),
    write: (run) => ({ path: "notes.txt", content: `${run}` }),
    bash: () => ({ command: "true" }),
  };
  for (const [name, inputOf] of Object.entries(inPi))
    results.set(`pi: ${name}`, { time: await timeTool(pi, name, inputOf, 9), megabytes: peakOf(pi.child.pid) });
  await pi.close();

  const { client, tool } = await connectMcp(repository);
  for (const [name, inputOf] of Object.entries(tools(questions)))
    results.set(`MCP: ${name}`, {
      time: await median((run) => tool(name, inputOf(run))),
      megabytes: peakOf(client.transport.pid),
    });
  await client.close();

  const view = await startView(repository);
  const { get } = await signIn(view.url);
  const queries = {
    search: (run) => questions[run * 3],
    page: () => "wiki/shop/adrs/pots.md",
    rail: () => "wiki/shop/adrs/pots.md",
    listing: () => "",
    queue: () => "",
  };
  for (const [name, idOf] of Object.entries(queries))
    results.set(`Workspace: ${name}`, { time: await median((run) => get(name, idOf(run))), megabytes: peakOf(view.pid) });
  await view.stop();

  const stat = await timeToStat(home);
  rmSync(home.root, { recursive: true });
  return { results, stat };
}

/** Every door at three sizes. It reads memory from /proc, so it needs Linux, and it takes several minutes. */
export default async function scale({ data }) {
  const measured = [];
  for (const size of SIZES) measured.push(await measure(data, size));
  for (const name of measured[0].results.keys()) {
    const [small, medium, large] = measured.map(({ results }) => results.get(name));
    const growth = large.time / medium.time;
    row(
      name,
      `${[small, medium, large].map(({ time }) => ms(time)).join(" / ")}: ${times(growth)}, ${large.megabytes} MB`,
      "12×, 1 GB",
      growth <= 12 && large.megabytes < 1024,
    );
  }
  const { results, stat } = measured.at(-1);
  for (const name of ["pi: brain_ask", "MCP: brain_ask", "Workspace: search"]) {
    const { time } = results.get(name);
    row(
      `${name}, 100,000 files`,
      `${ms(time)}; a stat of every file ${ms(stat)}: ${times(time / stat)}`,
      "at most 0.5×",
      time <= stat / 2,
    );
  }
}
