import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { why } from "../../../extensions/pi-brain/operations/why/why.ts";
import { Folder } from "../../support/home.ts";
import { measureCli, median, middle, ms, readCorpus, row, times } from "../kit.ts";

const [FILES, COMMITS, ADRS] = [10_000, 3000, 100];

/** `--repo` names a real repository whose commits cite its ADRs by number. */
export default async function firstDay({ data, repo }) {
  await speed(data);
  if (repo) for (const share of [0.4, 0.7]) await citedDecisions(repo, share);
}

/** Real text, in a made-up history in which every tenth commit cites an ADR. */
function largeRepository(data) {
  const corpus = readCorpus(data);
  const pathOf = (index) => `src/part-${index % 100}/area-${index % 7}/file-${index}.ts`;
  const put = (path, text) => `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  const code = (index, version) =>
    put(pathOf(index), `/* ${corpus[index].text.slice(0, 3000)} */\nexport const version = ${version};\n`);
  const adr = (number) =>
    put(
      `docs/adr/${String(number).padStart(4, "0")}-decision.md`,
      `# ${number}. ${corpus[number * 97].title}\n\n## Status\n\nAccepted\n\n## Context\n\nSee \`${pathOf(number * 31)}\`.\n\n## Decision\n\n${corpus[number * 97].text.slice(0, 4000).replace(/\]\(/g, "] (")}\n`,
    );
  const commits = Array.from({ length: COMMITS }, (_, index) => {
    const message = index % 10 ? `Change ${index}` : `Follow ADR-${1 + (((index / 10) * 7) % ADRS)}`;
    const added = Array.from({ length: 4 }, (_, offset) => index * 4 + offset).filter((file) => file < FILES);
    const files = [...added, (index * 13) % Math.min(FILES, index * 4 + 1)].map((file) => code(file, index));
    const decision = index % (COMMITS / ADRS) ? "" : adr(1 + index / (COMMITS / ADRS));
    return `commit refs/heads/main\ncommitter Test <test@example.com> ${1_700_000_000 + index} +0000\ndata ${message.length}\n${message}\n${files.join("")}${decision}`;
  });
  const repository = new Folder();
  repository.git("init", "-q", "-b", "main");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository.root, input: commits.join("") });
  repository.git("reset", "-q", "--hard");
  return { repository, pathOf };
}

async function speed(data) {
  const { repository, pathOf } = largeRepository(data);
  const log = await median(() => repository.run("git", ["log", "--name-only"]), 5);
  const setup = middle(
    [0, 1, 2].map(() => {
      repository.git("clean", "-qfdx");
      return measureCli(repository, "setup", "--yes").time;
    }),
  );
  row(
    "`setup`, on 10,000 files, 3,000 commits and 100 ADRs",
    `${ms(setup)}, ${times(setup / log)} \`git log --name-only\``,
    "10×",
    setup <= 10 * log,
  );

  repository.commit();
  const pairs = Array.from({ length: 11 }, (_, run) => [
    measureCli(repository, "why", pathOf(run * 31)).time,
    measureCli(repository, "ask", "how do I rotate a key").time,
  ]);
  const [asked, searched] = [0, 1].map((side) => middle(pairs.map((pair) => pair[side])));
  row("`why` there", `${ms(asked)}, ${times(asked / searched)} \`ask\``, "1.5×", asked <= 1.5 * searched);
}

/** `ADR-007`, `ADR 7` and the file `0007-name.md` are all `adr-7`. This is the measure's own reading, apart from the product's. */
const numbersIn = (text) =>
  Array.from(
    text.matchAll(/\b(adr|[a-z]{2,5}(?=-))[- _]?0*(\d{1,4})\b/gi),
    ([, series, number]) => `${series.toLowerCase()}-${number}`,
  );
const numberOf = (path) => numbersIn(basename(path).replace(/^\d/, "adr-$&"))[0];

/** Sets the repository up as it stood after a share of its citing commits, and asks about the files of each later one. */
async function citedDecisions(repo, share) {
  const clone = new Folder();
  clone.git("clone", "-q", repo, ".");
  const known = new Set(
    clone
      .git("ls-files", "*.md")
      .split("\n")
      .filter((path) => /adr|decision/i.test(path))
      .map(numberOf),
  );
  const commits = clone
    .run("git", ["log", "--no-merges", "--reverse", "--topo-order", "--name-only", "--format=%x01%H%x02%B%x02"])
    .out.split("\x01")
    .slice(1)
    .map((commit) => commit.split("\x02"))
    .map(([id, message, files]) => ({
      id,
      cited: numbersIn(message).filter((name) => known.has(name)),
      files: files.split("\n").filter(Boolean),
    }))
    .filter(({ cited, files }) => cited.length > 0 && files.length > 0);
  if (commits.length < 10) return row("Cited decisions", "Too few commits of --repo cite an ADR");
  const at = Math.floor(commits.length * share);
  clone.git("reset", "-q", "--hard", commits[at].id);
  const { home } = clone.json("setup", "--yes");
  const present = new Set(
    Object.keys(new Folder(`${home}/wiki`).snapshot())
      .filter((path) => path.includes("/adrs/"))
      .map(numberOf),
  );

  const later = commits.slice(at + 1).filter(({ cited }) => cited.some((name) => present.has(name)));
  let hits = 0;
  for (const { cited, files } of later) {
    const { pages } = (await why(clone.context(), { paths: files })).data;
    const first = pages.filter(({ kind }) => kind === "decision").slice(0, 5);
    if (first.some(({ path }) => cited.includes(numberOf(path)))) hits++;
  }
  const measure = `A cited decision among the first five of ${present.size}, set up at ${share * 100}% of the citing commits`;
  row(measure, `${Math.round((100 * hits) / later.length)}% of ${later.length} commits`, "70%", hits >= 0.7 * later.length);
}
