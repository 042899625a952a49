import { type Dirent, existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { textIn } from "../../core/syntax/source.ts";
import { stampOf } from "../catalog/stamps.ts";
import { walk } from "../disk/walk.ts";
import { committedHere, filesAt, readObjects } from "../git/history.ts";
import { ignoreRefusal, tryGit } from "../git/run.ts";
import { readStatus } from "../git/status.ts";
import { readRegular } from "../rules/repository.ts";

/** A larger file is not kept in a state, and is read only once it has changed. */
const MAX_TEXT_BYTES = 5 * 1024 * 1024;
/** Outside git every file must be read, and pi may stand in a folder as large as a person's home. */
const MAX_FILES_OUTSIDE_GIT = 5000;
const NO_COMMIT = "0".repeat(40);
const UNWATCHED = ["node_modules", ".brain", ".git"];

interface FileState {
  stamp: number | undefined;
  text: string | undefined;
}

/** Enough about some files of a folder to tell later how they changed: the commit, and the state of each that differs from it. */
export interface WorktreeState {
  folder: string;
  /** `null` before the first commit, and `undefined` where git does not answer. */
  head: string | null | undefined;
  dirty: ReadonlyMap<string, FileState>;
  /** The files in which a merge has left both sides. */
  conflicted: readonly string[];
  /** Without git, not every file could be listed. */
  isPartial: boolean;
}

export interface Watchlist {
  /** Folders and files under which every watched file lies. */
  bases: readonly string[];
  has(path: string): boolean;
}

export interface FileChange {
  path: string;
  /** `undefined` for a file that is absent or not text. */
  before: string | undefined;
  after: string | undefined;
}

const prefixes = new Map<string, string>();

/** The folder's path in its git repository, or `undefined` outside one. */
async function prefixOf(folder: string): Promise<string | undefined> {
  const prefix = prefixes.get(folder) ?? (await tryGit(folder, ["rev-parse", "--show-prefix"]));
  if (prefix !== undefined) prefixes.set(folder, prefix);
  return prefix;
}

/** Files that did not change since `earlier` are not read again. */
export async function readWorktree(
  folder: string,
  watchlist: Watchlist,
  earlier?: WorktreeState,
  refreshIndex = false,
): Promise<WorktreeState> {
  const bases = watchlist.bases.map((base) => base || ".");
  const prefix = await prefixOf(folder);
  const pathspecs = bases.map((base) => `:(literal)${base}`);
  const status = prefix === undefined ? undefined : await readStatus(folder, pathspecs, { refreshIndex }).catch(ignoreRefusal);
  const entries = status?.entries.map(({ path, state }) => ({ path: path.slice(prefix?.length), state }));
  const walked = entries ? [] : bases.map((base) => filesUnder(folder, base));
  const listed = entries?.map(({ path }) => path) ?? walked.flat();
  // A file that a rule names outright is watched even if git ignores it, as it does `.env`.
  const named = bases.filter((base) => lstatSync(join(folder, base), { throwIfNoEntry: false })?.isFile());
  const paths = [...new Set([...listed, ...named])].filter(watchlist.has);
  return {
    folder,
    head: status && (status.head ?? null),
    dirty: new Map(paths.map((path) => [path, stateOf(join(folder, path), earlier?.dirty.get(path))])),
    conflicted: entries?.filter(({ state }) => state === "conflicted").map(({ path }) => path) ?? [],
    isPartial: walked.some((files) => files.length >= MAX_FILES_OUTSIDE_GIT),
  };
}

function stateOf(file: string, known?: FileState): FileState {
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  const stamp = stats && stampOf(stats);
  if (known && known.stamp === stamp) return known;
  return { stamp, text: stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? textIn(readRegular(file)) : undefined };
}

function filesUnder(folder: string, base: string): string[] {
  let seen = 0;
  const skip = (_path: string, entry: Dirent): boolean =>
    entry.isDirectory() ? seen >= MAX_FILES_OUTSIDE_GIT || UNWATCHED.includes(entry.name) : ++seen > MAX_FILES_OUTSIDE_GIT;
  return walk(join(folder, base), { skip }).map((path) => posix.join(base, path));
}

/** The files that were committed between two states, each with the commit before its first change. */
async function committedBetween({ head: since }: WorktreeState, { folder, head }: WorktreeState): Promise<Map<string, string>> {
  if (!head || head === since) return new Map();
  return since ? committedHere(folder, since) : new Map((await filesAt(folder, head)).map((path) => [path, NO_COMMIT]));
}

/** The watched files that were edited between two states. What a checkout, a pull or a reset brought in is nobody's edit. */
export async function changesBetween(before: WorktreeState, after: WorktreeState, watchlist: Watchlist): Promise<FileChange[]> {
  const { folder, head } = after;
  const committed = await committedBetween(before, after);
  const now = new Map(after.dirty);
  // Outside git, vanishing from the list is the only sign of a deletion.
  const vanished = !head ? [...before.dirty.keys()].filter((path) => !now.has(path)) : [];
  for (const path of [...[...committed.keys()].filter(watchlist.has), ...vanished])
    now.set(path, stateOf(join(folder, path), now.get(path)));
  const touched = [...now].filter(
    ([path, { stamp }]) =>
      !after.conflicted.includes(path) && (!before.dirty.has(path) || before.dirty.get(path)?.stamp !== stamp),
  );
  const textsAt = async (commitOf: (path: string) => string): Promise<(string | undefined)[]> =>
    (await readObjects(folder, head ? touched.map(([path]) => `${commitOf(path)}:./${path}`) : [])).map(textIn);
  const [bases, earlier, merged] = await Promise.all([
    textsAt((path) => committed.get(path) ?? head ?? NO_COMMIT),
    textsAt(() => before.head ?? NO_COMMIT),
    textsAt(() => "MERGE_HEAD"),
  ]);
  return touched.flatMap(([path, state], index) => {
    const text = state.text ?? textIn(readRegular(join(folder, path)));
    const known = before.dirty.get(path);
    const isNoEdit = text !== undefined && [known ? known.text : earlier[index], merged[index]].includes(text);
    return isNoEdit
      ? []
      : [{ path, before: known?.text ?? (known && known.stamp === undefined ? undefined : bases[index]), after: text }];
  });
}
