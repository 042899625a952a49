import { rmSync } from "node:fs";
import { join } from "node:path";
import { Folder } from "../../support/home.ts";
import {
  benchPi,
  byTurns,
  corpusHome,
  measureCli,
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
  const qmd = (...args) => {
    const { code, all } = peer ? home.run("sh", ["-c", `${peer} "$@"`, "qmd", ...args]) : { code: 0 };
    if (code !== 0) throw new Error(`The peer failed: ${all}`);
  };
  const [firstRuns, adds] = [[], []];
  for (let run = 0; run < 3; run++) {
    rmSync(home.path(".brain/cache"), { recursive: true });
    firstRuns.push(measureCli(home, "sync"));
    // A removed collection leaves its texts in the peer's database.
    rmSync(join(process.env.HOME, ".cache/qmd"), { recursive: true, force: true });
    rmSync(join(process.env.HOME, ".config/qmd"), { recursive: true, force: true });
    adds.push(await time(() => qmd("collection", "add", home.root, "--name", "brain")));
  }
  const [index, add] = [middle(firstRuns.map((run) => run.time)), middle(adds)];
  const megabytes = Math.max(...firstRuns.map((run) => run.megabytes));
  const [ask, search, sync, update] = await byTurns(
    [
      (run) => home.cli("ask", questions[run * 6]),
      (run) => qmd("search", questions[run * 6]),
      () => home.cli("sync"),
      () => qmd("update"),
    ],
    15,
  );
  const versus = (measure, own, theirs, what, goal) =>
    row(
      measure,
      peer ? `${ms(own)}; ${what} ${ms(theirs)}: ${times(theirs / own)} faster` : ms(own),
      `${goal}× faster`,
      peer && theirs / own >= goal,
    );
  versus("First index, whole process", index, add, "qmd collection add", 5);
  versus("`pi-brain ask`, whole process", ask, update + search, "qmd update and search", 12);
  versus("The same", ask, search, "qmd search alone", 1);
  versus("`pi-brain sync`, nothing changed", sync, update, "qmd update", 8);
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
