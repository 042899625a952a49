import { join } from "node:path";
import type { Difference } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { encodingFault } from "../../core/problems.ts";
import { textIn } from "../../core/syntax/source.ts";
import { readObjects } from "../git/history.ts";
import { git, gitList } from "../git/run.ts";
import { readRegular } from "../rules/repository.ts";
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
  /** The new files that were left out, since they are no part of the branch yet. */
  untracked: string[];
}

const NONE = "0".repeat(40);
const LINK_MODE = "120000";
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
    gitList(top, [
      "diff",
      format,
      "-z",
      "--no-abbrev",
      "--no-renames",
      "--ignore-submodules",
      ...(staged ? ["--cached"] : []),
      revision,
      "--",
    ]);

  // Each change is `:<old mode> <new mode> <old id> <new id> <status>`, then its path.
  const listed = await diff(against, "--raw");
  const versions = new Map(listed.flatMap((line, index) => (index % 2 ? [] : [[listed[index + 1], versionsIn(line)]])));
  let differences = listed.flatMap((line, index): Difference[] =>
    index % 2 ? [] : [{ path: listed[index + 1] ?? "", status: STATUSES[line.slice(-1)] ?? "changed" }],
  );
  if (merging && named === undefined) {
    // What a merge takes unchanged from the other side was judged when it was committed there.
    const ours = new Set(await diff(merging, "--name-only"));
    differences = differences.filter(({ path }) => ours.has(path));
  }
  const untracked = staged ? [] : await gitList(top, ["ls-files", "-z", "--others", "--exclude-standard"]);
  if (named === undefined) differences = differences.concat(untracked.splice(0).map((path) => ({ path, status: "added" })));

  const wanted = differences.filter(({ path }) => needsText(path));
  const blobs = await readObjects(
    top,
    wanted.flatMap(({ path }) => [
      versions.get(path)?.old ?? NONE,
      versions.get(path)?.next ?? NONE,
      merging ? `${merging}:${path}` : NONE,
    ]),
  );
  for (const [index, difference] of wanted.entries()) {
    const { path, status } = difference;
    const [before, inIndex, theirs] = blobs.slice(index * 3, index * 3 + 3);
    // A link's content is the path that it leads to. A sparse checkout has some files in git alone.
    const hasText = status !== "deleted" && !versions.get(path)?.isLink;
    const after = hasText ? (staged ? inIndex : (readRegular(join(top, path)) ?? inIndex)) : undefined;
    if (hasText && !after && (staged || path.includes("\uFFFD")))
      throw new BrainError(`${path} cannot be read, so it was not checked. Give it a name in UTF-8, or stage it anew.`);
    difference.before = textIn(before);
    difference.theirs = textIn(theirs);
    difference.after = textIn(after);
    difference.encodingFault = after?.includes(0) ? encodingFault(after) : undefined;
  }
  return { base, differences, untracked };
}

/** A file's versions are read by their ids, which hold for any name. */
function versionsIn(change: string): { old: string; next: string; isLink: boolean } {
  const [, mode, old = NONE, next = NONE] = change.split(" ");
  return { old, next, isLink: mode === LINK_MODE };
}

async function readCommits(top: string, names: readonly string[]): Promise<(string | undefined)[]> {
  const answers = await git(top, ["cat-file", "--batch-check=%(objectname)"], {
    input: names.map((name) => `${name}\n`).join(""),
  });
  return answers.split("\n").map((line) => (line.includes(" ") ? undefined : line));
}
