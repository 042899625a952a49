import { gitList } from "./run.ts";

export interface StatusEntry {
  /** From the repository's root, whichever folder was asked. */
  path: string;
  state: "changed" | "conflicted" | "untracked";
}

export interface Status {
  /** Absent before the first commit. */
  head: string | undefined;
  /** Absent on a detached HEAD. */
  branch: string | undefined;
  entries: StatusEntry[];
}

const FLAGS = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
const STATES: Readonly<Record<string, StatusEntry["state"]>> = { u: "conflicted", "?": "untracked" };
const BEFORE_PATH = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;

/**
 * What differs from HEAD under some pathspecs. `refreshIndex` lets git note what it found, as a typed `git status` does:
 * until then it hashes anew, every time, each file that was written in the same second as its index.
 */
export async function readStatus(
  folder: string,
  pathspecs: readonly string[],
  { signal, refreshIndex }: { signal?: AbortSignal | undefined; refreshIndex?: boolean } = {},
): Promise<Status> {
  const env = { GIT_OPTIONAL_LOCKS: refreshIndex ? "1" : "0" };
  const lines = await gitList(folder, ["status", ...FLAGS, "--", ...pathspecs], { signal, env });
  const header = (name: string): string | undefined =>
    lines.find((line) => line.startsWith(`# branch.${name} `))?.replace(/^# \S+ (?:\((?:initial|detached)\)$)?/, "") || undefined;
  return {
    head: header("oid"),
    branch: header("head"),
    entries: lines
      .filter((line) => BEFORE_PATH.test(line))
      .map((line) => ({ path: line.replace(BEFORE_PATH, ""), state: STATES[line.charAt(0)] ?? "changed" })),
  };
}
