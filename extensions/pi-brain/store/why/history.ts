import { readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { citationsIn, fileNameOf } from "../../core/why/citations.ts";
import type { CitingCommit } from "../../core/why/evidence.ts";
import { withTemporaryFolder } from "../disk/temporary.ts";
import { git, ignoreRefusal, tryGit } from "../git/run.ts";
import type { Home } from "../home/home.ts";
import { readCached, writeCached } from "./cache.ts";

const MAX_COMMITS = 10_000;
/** A larger commit is a reformat or an import, and says nothing of any one file. */
const MAX_FILES = 200;
/** Code that arrives with a decision bears on it. Code that arrives with many, or in the first commit, need not. */
const MAX_EDITED = 2;
const DECISION_FILE = /(?:(?:adr|decision|architecture)[^/]*\/.*|adr[^/]*|records\/[^/]*)\.(?:mdx?|markdown)$/i;

interface Logged extends CitingCommit {
  /** From and to. */
  renames: string[][];
}

interface History {
  head: string;
  isShallow: string;
  commits: Logged[];
}

/** Only exact renames are followed, since likeness would need every old file's text. */
async function readLog(folder: string, range: string): Promise<Logged[]> {
  const flags = [
    "--no-merges",
    "--no-show-signature",
    "--relative",
    "--name-status",
    "-M100%",
    "-z",
    "--format=%x01%H %P%x02%B%x02",
  ];
  // Into a file, since a pipe would stall git whenever this process is busy, as it is throughout set-up.
  const log = await withTemporaryFolder("log", async (temporary) => {
    const file = join(temporary, "log");
    await git(folder, ["log", `-${MAX_COMMITS}`, `--output=${file}`, ...flags, range, "--"]);
    return readFileSync(file, "utf8");
  });
  return log.split("\x01").flatMap((commit) => {
    const [ids = "", message = "", listing = ""] = commit.split("\x02");
    const [id = "", parent] = ids.split(" ");
    const changes = Array.from(listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0|[A-Z]\0([^\0]+)\0/g));
    const renames = changes.flatMap(([, from, to]) => (from && to ? [[from, to]] : []));
    const files = changes.flatMap(([, , , path]) => path ?? []);
    const edited = new Set(parent ? files.filter((path) => DECISION_FILE.test(path)).map(fileNameOf) : []);
    const names = files.length > MAX_FILES ? [] : [...citationsIn(message), ...(edited.size > MAX_EDITED ? [] : edited)];
    return names.length + renames.length > 0 ? [{ id, names, files: names.length > 0 ? files : [], renames }] : [];
  });
}

/** Reads only the commits between the kept head and this one, also across branches. */
async function caughtUp(folder: string, kept: History, head: string): Promise<Logged[]> {
  const [added, left] = await Promise.all([
    readLog(folder, `${kept.head}..${head}`),
    git(folder, ["rev-list", `${head}..${kept.head}`]),
  ]);
  const gone = new Set(left.split("\n"));
  return [...added, ...kept.commits.filter(({ id }) => !gone.has(id))].slice(0, MAX_COMMITS);
}

/** What a checkout's history is at, or "" if it has none. Deepening a shallow clone changes it too. */
export async function historyMark(folder: string): Promise<string> {
  return (await tryGit(folder, ["rev-parse", "HEAD", "--is-shallow-repository"])) ?? "";
}

/** The commits below a folder that may cite a page, the newest first. */
export async function citingCommits(home: Home, folder: string, mark: string): Promise<CitingCommit[]> {
  const [head, isShallow = ""] = mark.split("\n");
  if (!head) return [];
  const name = `commits-${digestOf(folder).slice(0, 12)}`;
  const kept = [readCached<History>(home, name)].find((history) => history?.isShallow === isShallow);
  const commits =
    kept?.head === head
      ? kept.commits
      : ((kept && (await caughtUp(folder, kept, head).catch(ignoreRefusal))) ??
        (await readLog(folder, head).catch(ignoreRefusal)));
  if (commits && commits !== kept?.commits) writeCached(home, name, { head, isShallow, commits });

  const today = new Map<string, string>();
  return (commits ?? []).map(({ id, names, files, renames }) => {
    const current = files.map((path) => today.get(path) ?? path);
    for (const [from = "", to = ""] of renames) today.set(from, today.get(to) ?? to);
    return { id, names, files: current };
  });
}
