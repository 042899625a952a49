import { readBranches } from "./branches.ts";
import { gitBytes, gitList, tryGit } from "./run.ts";

/** When each file below a folder was last committed, in milliseconds. Empty outside git. */
export async function lastCommitTimes(folder: string, since?: number): Promise<Map<string, number>> {
  const range = since === undefined ? [] : [`--since=${new Date(since - 1000).toISOString()}`];
  const log =
    (await tryGit(folder, ["log", "--relative", "--name-only", "--no-renames", "-z", "--format=%x01%ct", ...range, "--", "."])) ??
    "";
  const times = new Map<string, number>();
  for (const commit of log.split("\x01").slice(1)) {
    const [seconds, ...paths] = commit.split(/\0\n?/);
    for (const path of paths) if (path !== "" && !times.has(path)) times.set(path, Number(seconds) * 1000);
  }
  return times;
}

const REFLOG_DEPTH = 200;

/** The files that commits made in this checkout have changed since HEAD was at `since`, each with the commit before its first change. */
export async function committedHere(folder: string, since: string): Promise<Map<string, string>> {
  const reflog = (await tryGit(folder, ["reflog", `-${REFLOG_DEPTH}`, "--format=%H %gs"])) ?? "";
  const steps = reflog.split("\n").map((line) => ({ commit: line.split(" ", 1)[0] ?? "", line }));
  const files = new Map<string, string>();
  for (const [index, { commit, line }] of steps.entries()) {
    const previous = steps[index + 1]?.commit;
    if (commit === since || !previous) break;
    if (!/^\w+ (?:commit(?! \(merge\))|revert|cherry-pick|am)\b/.test(line)) continue;
    for (const path of await changedFiles(folder, `${previous}..${commit}`)) files.set(path, previous);
  }
  return files;
}

/** The files that a pull, a merge or a checkout has brought in since HEAD was at `since`, and that nobody here has changed. */
export async function broughtIn(folder: string, since: string): Promise<Set<string>> {
  const [arrived, edited, committed] = await Promise.all([
    changedFiles(folder, `${since}...HEAD`),
    changedFiles(folder, "HEAD"),
    committedHere(folder, since),
  ]);
  const own = new Set([...edited, ...committed.keys()]);
  return new Set(arrived.filter((path) => !own.has(path)));
}

/** The files below a folder that differ over a range of commits or, given one commit, between it and the disk. */
export async function changedFiles(folder: string, range: string): Promise<string[]> {
  const listed = await tryGit(folder, ["diff", "--name-only", "--relative", "--no-renames", "-z", range, "--"]);
  return listed?.split("\0").filter(Boolean) ?? [];
}

/** The last commit of the repository at `folder` that is no newer than a commit of the one at `other`. */
export async function commitAsOf(folder: string, other: string, commit: string): Promise<string | undefined> {
  const time = await tryGit(other, ["log", "-1", "--format=%cI", commit]);
  return (time && (await tryGit(folder, ["rev-list", "-1", `--before=${time}`, "HEAD"]))) || undefined;
}

/** The files of a commit, below a folder. */
export function filesAt(folder: string, commit: string): Promise<string[]> {
  return gitList(folder, ["ls-tree", "-r", "-z", "--name-only", commit]);
}

/** Many objects, such as `HEAD:./a.md`, in one call. A missing one is `undefined`. */
export async function readObjects(cwd: string, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replaceAll("\n", " ")}\n`).join("");
  const output = await gitBytes(cwd, ["cat-file", "--batch"], { input });
  let position = 0;
  return names.map(() => {
    const start = output.indexOf("\n", position) + 1;
    const size = /^[\da-f]+ \w+ (\d+)\n$/.exec(output.toString("utf8", position, start))?.[1];
    position = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : output.subarray(start, position - 1);
  });
}

/** The text at a commit of each file under `within` that has since been changed or deleted on disk. Paths are from `folder`. */
export async function replacedFiles(folder: string, commit: string, within: string): Promise<Map<string, string>> {
  const flags = ["--name-only", "--relative", "--no-renames", "--diff-filter=a", "-z"];
  const paths = await gitList(folder, ["diff", ...flags, commit, "--", within]);
  const blobs = await readObjects(
    folder,
    paths.map((path) => `${commit}:./${path}`),
  );
  return new Map(paths.map((path, index) => [path, blobs[index]?.toString() ?? ""]));
}

/** The files below a folder that a pull would change, going by the last fetch. None without an upstream. */
export function incomingFiles(folder: string): Promise<string[]> {
  return changedFiles(folder, "HEAD...@{upstream}");
}

/** The files below some folders that this checkout has from its default branch. */
export async function filesOnDefaultBranch(top: string, folders: readonly string[]): Promise<Set<string>> {
  const files = new Set<string>();
  for (const ref of folders.length === 0 ? [] : (await readBranches(top)).mainRefs) {
    const shared = (await tryGit(top, ["merge-base", ref, "HEAD"])) ?? ref;
    for (const path of await gitList(top, [
      "--literal-pathspecs",
      "ls-tree",
      "-r",
      "-z",
      "--name-only",
      shared,
      "--",
      ...folders,
    ]))
      files.add(path);
  }
  return files;
}
