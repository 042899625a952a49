import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { approved, makeRepository } from "../../support/home.ts";
import { byTurns, corpusHome, ms, row, time, times } from "../kit.ts";

const [COMMITS, DECISIONS] = [5000, 500];
const QUESTION = "How do I encrypt a volume?";
const pathOf = (index) => `wiki/shop/adrs/decision-${index}.md`;

/** Each commit writes one decision, an hour after the last. */
function addCommits(home) {
  const branch = home.git("symbolic-ref", "HEAD");
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: COMMITS }, (_, step) => {
    const index = step % DECISIONS;
    const page = approved(`Decision ${index}`, `## Decision\n\nUse design ${step}.`, {
      applies_to: [`src/area-${index % 100}/**`],
    });
    const head = `commit ${branch}\ncommitter A <a@example.com> ${1_700_000_000 + step * 3600} +0000\n${data("Decide")}`;
    return `${head}${step === 0 ? `from ${branch}^0\n` : ""}M 100644 inline ${pathOf(index)}\n${data(page)}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: home.root, input: commits.join("") });
  home.git("reset", "-q", "--hard");
}

export default async function history({ data }) {
  const home = await corpusHome(data, 10_000 - DECISIONS);
  const repository = makeRepository({ "src/area-7/a.ts": "export const a = 1;\n" });
  repository.cli("link", "shop", "--home", home.root);
  addCommits(home.commit());
  const run =
    (folder, ...words) =>
    () => {
      const { code, err } = folder.cli(...words);
      if (code !== 0) throw new Error(err);
    };
  const compare = (measure, measured, name, yardstick, goal) =>
    row(
      measure,
      `${ms(measured)}; ${name} ${ms(yardstick)}: ${times(measured / yardstick)}`,
      `at most ${goal}×`,
      measured <= goal * yardstick,
    );

  rmSync(home.path(".brain/cache"), { recursive: true, force: true });
  const firstIndex = await time(run(home, "ask", QUESTION));
  home.git("status");
  const race = async (measure, work, name, yardstick, goal) => {
    const [own, other] = await byTurns([work, yardstick], 6);
    compare(measure, own, name, other, goal);
  };
  const ask = run(home, "ask", QUESTION);
  const why = run(repository, "why", "src/area-7/a.ts");
  const commits = Array.from({ length: 8 }, (_, index) => home.git("rev-parse", `HEAD~${1000 + 500 * index}`));
  const [askThen, whyThen] = [
    (commit) => run(home, "ask", QUESTION, "--at", commit)(),
    (commit) => run(repository, "why", "src/area-7/a.ts", "--at", commit)(),
  ];
  await race("`list`", run(home, "list"), "`ask`", ask, 1);
  await race(
    "`history`",
    run(home, "history", pathOf(7)),
    "`git log --follow`",
    () => home.git("log", "--follow", "--", pathOf(7)),
    2,
  );
  compare("`ask --at`, the first time", await time(() => askThen(commits[7])), "a first index", firstIndex, 1);
  await race("`ask --at`, after that", () => askThen(commits[7]), "`ask`", ask, 2);
  await race("`why --at`, the first time", (turn) => whyThen(commits[turn]), "`why`", why, 3);
  await race("`why --at`, after that", () => whyThen(commits[6]), "`why`", why, 3);
}
