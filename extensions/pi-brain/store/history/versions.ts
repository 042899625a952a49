import { forgottenMark } from "../../core/forgetting/marks.ts";
import { formerSelf, type Version } from "../../core/history/versions.ts";
import { isPage } from "../../core/pages/paths.ts";
import { readObjects } from "../git/history.ts";
import { headCommit } from "../git/repository.ts";
import { git, gitList } from "../git/run.ts";
import type { Home } from "../home/home.ts";
import { forgottenMarks, forgottenSince } from "./forgotten.ts";

interface Committed extends Version {
  commit: string;
  parent: string | undefined;
}

/** A page's committed versions, the newest first, across moves. `onDisk` is its text now, if it exists. */
export async function committedVersions(home: Home, path: string, onDisk: string | undefined): Promise<Committed[]> {
  const { root } = home;
  let tip = await headCommit(root);
  if (!tip) return [];
  const isNew = onDisk !== undefined && !(await readObjects(root, [`${tip}:./${path}`]))[0];
  let name = isNew ? await formerPath(root, [tip], { path, text: onDisk }) : path;
  const versions: Committed[] = [];
  while (tip && name) {
    const found = await versionsAt(root, tip, name);
    versions.push(...found);
    const first = found.at(-1);
    tip = first?.parent;
    name = tip && first?.text ? await formerPath(root, [tip, first.commit], { path: name, text: first.text }) : undefined;
  }

  const marks = forgottenMarks(home);
  for (const [index, version] of versions.entries()) {
    const isMarked = marks.includes(forgottenMark(version.path));
    if (isMarked && (await forgottenSince(home, version.commit, marks))(version.path)) return versions.slice(0, index);
  }
  return versions;
}

/** The commits that changed one path, back to the one that made it. */
async function versionsAt(root: string, tip: string, path: string): Promise<Committed[]> {
  const walk = ["rev-list", "--remove-empty", "--date-order", "--format=%x00%H%x00%P%x00%aN%x00%aI", tip, "--", path];
  const lines = (await git(root, ["--literal-pathspecs", ...walk])).split("\n").filter((line) => line.startsWith("\0"));
  const commits = lines.map((line) => {
    const [, commit = "", parents = "", by = "", at = ""] = line.split("\0");
    return { path, commit, by, at, parent: parents.split(" ")[0] || undefined, isMerge: parents.includes(" ") };
  });
  const texts = await readObjects(
    root,
    commits.map(({ commit }) => `${commit}:./${path}`),
  );
  return commits.map((commit, index) => ({ ...commit, text: texts[index]?.toString() }));
}

/** Where a page was before it appeared: between two commits or, given one, between that and the disk. */
async function formerPath(
  root: string,
  range: readonly string[],
  page: { path: string; text: string },
): Promise<string | undefined> {
  const deleted = await gitList(root, [
    "diff",
    "--name-only",
    "--relative",
    "--no-renames",
    "--diff-filter=D",
    "-z",
    ...range,
    "--",
    "wiki",
  ]);
  const paths = deleted.filter(isPage);
  const texts = await readObjects(
    root,
    paths.map((path) => `${range[0]}:./${path}`),
  );
  return formerSelf(
    page,
    paths.map((path, index) => ({ path, text: texts[index]?.toString() ?? "" })),
  );
}
