import { rmSync } from "node:fs";
import { Folder } from "../../support/home.ts";
import {
  benchPi,
  corpusHome,
  measureCli,
  median,
  middle,
  ms,
  readQuestions,
  row,
  time,
  times,
  timeTool,
  timeToStat,
} from "../kit.ts";

export default async function daily({ data, peer }) {
  const home = await corpusHome(data);
  const questions = readQuestions(data).map(({ text }) => text);
  const firstRuns = [0, 1, 2].map(() => {
    rmSync(home.path(".brain/cache"), { recursive: true });
    return measureCli(home, "sync");
  });
  const index = middle(firstRuns.map((run) => run.time));
  const megabytes = Math.max(...firstRuns.map((run) => run.megabytes));
  const ask = await median((run) => home.cli("ask", questions[run * 6]), 15);
  const sync = await median(() => home.cli("sync"));
  const qmd = peer && (await timePeer(home, peer, questions));
  const versus = (measure, own, theirs, what, goal) =>
    row(
      measure,
      theirs ? `${ms(own)}; ${what} ${ms(theirs)}: ${times(theirs / own)} faster` : ms(own),
      `${goal}× faster`,
      theirs && theirs / own >= goal,
    );
  versus("First index, whole process", index, qmd?.add, "qmd collection add", 5);
  versus("`pi-brain ask`, whole process", ask, qmd && qmd.update + qmd.search, "qmd update and search", 12);
  versus("The same", ask, qmd?.search, "qmd search alone", 1);
  versus("`pi-brain sync`, nothing changed", sync, qmd?.update, "qmd update", 8);
  row("Peak memory, first index", `${megabytes} MB`, "at most 400 MB", megabytes <= 400);

  const stat = await timeToStat(home);
  const pi = await benchPi(home);
  const tool = await timeTool(pi, "brain_ask", (run) => ({ question: questions[run * 3] }), 31);
  await pi.close();
  row(
    "`brain_ask` in a running pi",
    `${ms(tool)}; a stat of every file ${ms(stat)}: ${times(tool / stat)}`,
    "at most 2×",
    tool <= 2 * stat,
  );

  for (const [where, folder, budget] of [
    ["with 10,000 files", home, 10_000],
    ["without a home", new Folder(), 4500],
  ]) {
    const [bare, ours] = await startBoth(folder);
    row(
      `pi's start-up, ${where}`,
      `${ms(ours.startup)}; bare ${ms(bare.startup)}: ${times(ours.startup / bare.startup)}`,
      "at most 1.2×",
      ours.startup <= 1.2 * bare.startup,
    );
    row(
      `Bytes added to the first request, ${where}`,
      ours.bytes - bare.bytes,
      `at most ${budget}`,
      ours.bytes - bare.bytes <= budget,
    );
  }
}

/** Bare pi and pi with this package take turns, so that both meet the same machine. */
async function startBoth(folder) {
  const both = [true, false].map((bare) => ({ bare, startups: [], bytes: 0 }));
  for (let run = 0; run < 15; run++) {
    for (const side of both) {
      const pi = await benchPi(folder, { bare: side.bare });
      side.startups.push(pi.startup);
      if (run === 0) await pi.prompt("Hello");
      side.bytes ||= Buffer.byteLength(JSON.stringify(pi.model.requests[0]));
      await pi.close();
    }
  }
  return both.map(({ startups, bytes }) => ({ startup: middle(startups), bytes }));
}

async function timePeer(home, peer, questions) {
  const qmd = (...args) => {
    const { code, all } = home.run("sh", ["-c", `${peer} "$@"`, "qmd", ...args]);
    if (code !== 0) throw new Error(`The peer failed: ${all}`);
  };
  return {
    add: await time(() => qmd("collection", "add", home.root, "--name", "brain")),
    search: await median((run) => qmd("search", questions[run * 6]), 15),
    update: await median(() => qmd("update"), 5),
  };
}
