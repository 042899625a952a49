import { git, tryGit } from "../git/run.ts";

export interface Commit {
  id: string;
  /** When it was committed, as an ISO 8601 time. */
  at: string;
}

async function firstOf(folder: string, ...range: string[]): Promise<Commit | undefined> {
  const [, id, at] =
    /^commit (\w+)\n(.+)/.exec((await tryGit(folder, ["rev-list", "-1", "--format=%cI", ...range, "--"])) ?? "") ?? [];
  return id && at ? { id, at } : undefined;
}

/** The commit that a name such as `HEAD~3`, a tag or a short hash stands for. */
export function findCommit(folder: string, name: string): Promise<Commit | undefined> {
  return firstOf(folder, "--end-of-options", `${name}^{commit}`);
}

/** Where the current branch stood at a time. What a side branch held by then does not count until it was merged. */
export function commitAtTime(folder: string, time: Date): Promise<Commit | undefined> {
  return firstOf(folder, "--first-parent", `--min-age=${Math.max(0, Math.floor(time.getTime() / 1000))}`, "HEAD");
}

/** What stands for the time before the first commit. */
export function emptyTree(folder: string): Promise<string> {
  return git(folder, ["hash-object", "-t", "tree", "--stdin"]);
}

export async function isShallow(folder: string): Promise<boolean> {
  return (await tryGit(folder, ["rev-parse", "--is-shallow-repository"])) === "true";
}

/** The folder that all of a repository's worktrees share. */
export function repositoryOf(folder: string): Promise<string | undefined> {
  return tryGit(folder, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
}
