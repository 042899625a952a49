import { dirname } from "node:path";
import { INDEX } from "../../core/pages/paths.ts";
import { pathWithin } from "../disk/files.ts";
import { findRepositoryRoot } from "./main-checkout.ts";
import { GitError, gitList } from "./run.ts";

/**
 * Those of some real paths under `top` that git neither tracks nor would track: the ignored ones, and its own files.
 * In a folder that is in no repository, those are the hidden ones.
 */
export async function untrackable(top: string, files: readonly string[]): Promise<Set<string>> {
  const found = new Set<string>();
  const below = files.filter((file) => file !== top);
  const roots = new Map([...new Set(below.map(dirname))].map((folder) => [folder, findRepositoryRoot(folder)]));
  for (const [root, group] of Map.groupBy(below, (file) => roots.get(dirname(file)))) {
    const closed = root ? /(?:^|\/)\.git(?:\/|$)/i : /(?:^|\/)\./;
    const paths = new Map(group.map((file) => [`./${pathWithin(root ?? top, file)}`, file]));
    // A repository inside an ignored folder knows nothing of that.
    const isHidden = root !== undefined && pathWithin(top, root) && (await untrackable(top, [root])).size > 0;
    const ignored = new Set(root && !isHidden ? await checkIgnore(root, [...paths.keys()]) : []);
    for (const [path, file] of paths) if (isHidden || ignored.has(path) || closed.test(path.slice(2))) found.add(file);
  }
  return found;
}

function checkIgnore(root: string, paths: readonly string[]): Promise<string[]> {
  return gitList(root, ["check-ignore", "-z", "--stdin"], { input: `${paths.join("\0")}\0` }).catch((error: unknown) => {
    if (error instanceof GitError && error.exitCode === 1) return [];
    throw error;
  });
}

/** The ignored files in some folders under `top`, by their paths from there. */
export async function ignoredFiles(top: string, folders: readonly string[]): Promise<string[]> {
  if (!findRepositoryRoot(top)) return [];
  return gitList(top, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...folders]);
}

/** The pages of a home that no shared page may list, since git keeps them from the team. In a wiki that is all ignored, none. */
export async function privatePages(root: string): Promise<Set<string>> {
  const ignored = await ignoredFiles(root, ["wiki"]);
  return new Set(ignored.includes(INDEX) ? [] : ignored);
}
