import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import type { Structure } from "../../core/repositories/structure.ts";
import { plainText } from "../../core/text.ts";
import { pathWithin, readBytes, realPath } from "../disk/files.ts";
import { gitList, tryGit } from "../git/run.ts";
import { readStatus } from "../git/status.ts";

/** Everything derived from a repository is kept here, in the repository. It is safe to delete. */
export const INDEX_FOLDER = ".brain/repo";
export const INDEX_FILE = `${INDEX_FOLDER}/index.json`;
export const INDEX_VERSION = 1;
const MAX_READ_BYTES = 1_000_000;

/** The index is no part of what it describes, even where it is committed. */
const OUTSIDE_INDEX = [".", `:(exclude)${INDEX_FOLDER}`];

/** What a checkout holds at one moment. */
export interface Revision {
  /** "" before the first commit. */
  head: string;
  /** "" on a detached HEAD. */
  branch: string;
  /** How many files differ from HEAD, and a digest that changes when one of them does. */
  uncommitted: { files: number; digest: string };
}

export interface RepositoryIndex extends Revision, Structure {
  version: number;
  name: string;
  /** The address of `origin`, without credentials, or "". */
  remote: string;
  scannedAt: string;
}

export type IndexStatus =
  | { state: "not indexed" }
  | { state: "fresh"; index: RepositoryIndex }
  | { state: "stale"; index: RepositoryIndex; reason: string };

/** One small read. A damaged index, or one of another version, counts as none. */
export function readRepositoryIndex(root: string): RepositoryIndex | undefined {
  try {
    const index: RepositoryIndex | null = JSON.parse(readBytes(join(root, INDEX_FILE))?.toString() ?? "null");
    const isWhole =
      index?.version === INDEX_VERSION &&
      /^[\da-f]*$/.test(index.head) &&
      typeof index.uncommitted?.digest === "string" &&
      [index.languages, index.packages, index.modules, index.entryPoints].every(
        (list) => Array.isArray(list) && list.every(Boolean),
      );
    return isWhole ? index : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Costs one `git status`, and nothing where there is no index. */
export async function repositoryIndexStatus(root: string, signal?: AbortSignal): Promise<IndexStatus> {
  const index = readRepositoryIndex(root);
  if (!index) return { state: "not indexed" };
  const { head, uncommitted } = await readRevision(root, signal);
  const isSameTree =
    head === index.head ||
    (await tryGit(root, ["diff-tree", "--quiet", "-r", index.head, head, "--", ...OUTSIDE_INDEX], { signal })) !== undefined;
  if (!isSameTree) return { state: "stale", index, reason: "HEAD has moved" };
  return uncommitted.digest === index.uncommitted.digest
    ? { state: "fresh", index }
    : { state: "stale", index, reason: "the uncommitted changes differ" };
}

/** The revision, with the files that are new to git and those that are gone from the disk. */
export async function readRevision(root: string, signal?: AbortSignal): Promise<Revision & { added: string[]; gone: string[] }> {
  const { head = "", branch = "", entries } = await readStatus(root, OUTSIDE_INDEX, { signal });
  const changed = entries.map(({ path, state }) => ({ path, isNew: state === "untracked", stamp: stampOf(join(root, path)) }));
  const stamps = changed.map(({ path, stamp }) => `${path} ${stamp}`).sort();
  return {
    head,
    branch,
    uncommitted: { files: changed.length, digest: digestOf(stamps.join("\0")) },
    added: changed.filter(({ isNew }) => isNew).map(({ path }) => path),
    gone: changed.filter(({ stamp }) => stamp === "").map(({ path }) => path),
  };
}

function stampOf(file: string): string {
  const stats = existsSync(file) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  return stats ? `${stats.size} ${stats.mtimeMs}` : "";
}

/** Every file that git tracks or would track, and the revision at which they were listed. */
export async function listRepository(root: string, signal?: AbortSignal): Promise<Revision & { paths: string[] }> {
  const [tracked, { added, gone, ...revision }] = await Promise.all([
    gitList(root, ["ls-files", "-z", "--deduplicate", "--", ...OUTSIDE_INDEX], { signal }),
    readRevision(root, signal),
  ]);
  const missing = new Set(gone);
  // A repository nested in this one is listed as a folder.
  return { ...revision, paths: [...tracked, ...added].filter((path) => !missing.has(path) && !path.endsWith("/")) };
}

/** A file's text. Nothing for a file that is gone, too large, or a link that could lead anywhere. */
export function readCode(root: string, path: string): string | undefined {
  return codeReader(root)(path);
}

/** The same for many files at once: each folder is checked for links only once. */
export function codeReader(root: string): (path: string) => string | undefined {
  const top = realPath(root);
  const isSafe = new Map<string, boolean>();
  return (path) => {
    const file = join(top, path);
    const folder = dirname(file);
    if (!isSafe.has(folder)) isSafe.set(folder, pathWithin(top, folder) !== undefined && realPath(folder) === folder);
    const stats = isSafe.get(folder) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
    return stats?.isFile() && stats.size <= MAX_READ_BYTES ? plainText(readFileSync(file, "utf8")) : undefined;
  };
}

/** A file of the index to write to. A cloned repository could hold a link there that leads anywhere. */
export function writableFile(root: string, path: string): string {
  const file = join(root, path);
  if (realPath(file) !== file)
    throw new BrainError(`${file} leads through a symbolic link, so nothing was written. Remove the link.`);
  return file;
}

/** The files below any folder of a repository that git tracks or would track. */
export async function listCode(folder: string): Promise<string[]> {
  const paths = await gitList(folder, ["ls-files", "-z", "--deduplicate", "--cached", "--others", "--exclude-standard"]);
  const gone = new Set(await gitList(folder, ["ls-files", "-z", "--deleted"]));
  return paths.filter((path) => !gone.has(path) && !path.endsWith("/"));
}
