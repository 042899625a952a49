import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Difference } from "../../core/commits/commit.ts";
import { readBytes } from "../disk/files.ts";
import { textIn } from "../gates/worktree.ts";
import { readObjects } from "../git/history.ts";
import { git, gitList } from "../git/run.ts";
import { forkPoint } from "./base.ts";

/** What to compare: the index or the working tree, with HEAD or with where the branch left `base`. */
export interface DiffRange {
  staged?: boolean | undefined;
  base?: string | undefined;
}

export interface Changes {
  /** The commit that is compared against, unless there is none yet. */
  base: string | undefined;
  differences: Difference[];
}

const STATUSES: Readonly<Record<string, Difference["status"]>> = { A: "added", D: "deleted" };

/** The changes of the repository at `top`, with both texts of the files that `needsText` picks. */
export async function readChanges(
  top: string,
  { staged, base: named }: DiffRange,
  needsText: (path: string) => boolean,
): Promise<Changes> {
  const [head, merging] = await readCommits(top, ["HEAD", "MERGE_HEAD"]);
  const base = named === undefined ? head : await forkPoint(top, named);
  const against = base ?? (await git(top, ["hash-object", "-t", "tree", "--stdin"], { input: "" }));
  const diff = (revision: string, format: string): Promise<string[]> =>
    gitList(top, ["diff", format, "-z", "--no-renames", "--ignore-submodules", ...(staged ? ["--cached"] : []), revision, "--"]);

  const listed = await diff(against, "--name-status");
  let differences = listed.flatMap((status, index): Difference[] =>
    index % 2 ? [] : [{ path: listed[index + 1] ?? "", status: STATUSES[status] ?? "changed" }],
  );
  if (!staged && named === undefined) {
    differences = differences.concat(
      (await gitList(top, ["ls-files", "-z", "--others", "--exclude-standard"])).map((path) => ({ path, status: "added" })),
    );
  }
  if (merging && named === undefined) {
    // What a merge takes unchanged from the other side was judged when it was committed there.
    const ours = new Set(await diff(merging, "--name-only"));
    differences = differences.filter(({ path }) => ours.has(path));
  }

  const wanted = differences.filter(({ path }) => needsText(path));
  const versions = [against, ":0", ...(merging ? [merging] : [])];
  const blobs = await readObjects(
    top,
    wanted.flatMap(({ path }) => versions.map((version) => `${version}:${path}`)),
  );
  for (const [index, difference] of wanted.entries()) {
    const file = join(top, difference.path);
    const onDisk = (): Buffer | undefined => (lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readBytes(file) : undefined);
    const [before, inIndex, theirs] = blobs.slice(index * versions.length, (index + 1) * versions.length);
    const after = staged ? inIndex : onDisk();
    difference.before = textIn(before);
    difference.theirs = textIn(theirs);
    difference.after = after && (textIn(after) ?? "");
  }
  return { base, differences };
}

async function readCommits(top: string, names: readonly string[]): Promise<(string | undefined)[]> {
  const answers = await git(top, ["cat-file", "--batch-check=%(objectname)"], {
    input: names.map((name) => `${name}\n`).join(""),
  });
  return answers.split("\n").map((line) => (line.includes(" ") ? undefined : line));
}
