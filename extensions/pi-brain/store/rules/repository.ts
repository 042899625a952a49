import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { hasCode } from "../../core/errors.ts";
import { remembered } from "../../core/remembered.ts";
import { MANIFESTS, type RepositoryFiles } from "../../core/syntax/repository.ts";
import { textIn } from "../../core/syntax/source.ts";
import { readBytes } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";
import { readBranches } from "../git/branches.ts";
import { changedFiles } from "../git/history.ts";
import { GitError, gitList, ignoreRefusal } from "../git/run.ts";

/** The files below a folder that git tracks or would, or only those with one of some names. Outside git, all that are not installed. */
export async function listFiles(folder: string, names: readonly string[] = []): Promise<string[]> {
  const pathspecs = names.map((name) => `:(glob)**/${name}`);
  try {
    return [
      ...new Set(await gitList(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs])),
    ];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const files = walk(folder, { skip: (_path, { name }) => ["node_modules", ".git", ".brain"].includes(name) });
    return names.length === 0 ? files : files.filter((path) => names.includes(posix.basename(path)));
  }
}

/** A regular file's bytes. A link is not followed: its target is judged where it lies. */
export function readRegular(file: string): Buffer | undefined {
  try {
    return lstatSync(file).isFile() ? readBytes(file) : undefined;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** A repository as it is on disk, for following imports. Each folder is read once. */
export async function openRepository(folder: string): Promise<RepositoryFiles> {
  const entriesIn = remembered((path): Map<string, Dirent> => {
    // Most of the paths that an import might mean do not exist, and the parent's listing says so for free.
    if (path !== "." && !path.startsWith("..") && !entriesIn(posix.dirname(path)).has(posix.basename(path))) return new Map();
    try {
      return new Map(readdirSync(join(folder, path), { withFileTypes: true }).map((entry) => [entry.name, entry]));
    } catch (error) {
      if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "ELOOP")) return new Map();
      throw error;
    }
  });
  return {
    read: (path) => textIn(readBytes(join(folder, path))),
    list: remembered((path) => [...entriesIn(path).keys()].sort()),
    isFile: (path) => entriesIn(posix.dirname(path)).get(posix.basename(path))?.isDirectory() === false,
    manifests: await listFiles(folder, MANIFESTS),
  };
}

/** The files below a folder that this branch has committed since it left the default branch. */
export async function committedInBranch(folder: string): Promise<string[]> {
  const { mainRefs } = await readBranches(folder);
  const main = mainRefs.find((ref) => ref.startsWith("refs/remotes/origin/")) ?? mainRefs[0];
  return main ? changedFiles(folder, `${main}...HEAD`) : [];
}

/** The files below a folder that differ from a commit, new ones too. */
export async function changedSince(folder: string, commit: string): Promise<string[]> {
  const untracked = gitList(folder, ["ls-files", "-z", "--others", "--exclude-standard"]).catch(ignoreRefusal);
  return (await Promise.all([changedFiles(folder, commit), untracked])).flatMap((paths) => paths ?? []);
}
