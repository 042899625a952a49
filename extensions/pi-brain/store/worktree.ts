import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { stampOf } from "./catalog/stamps.ts";
import { pathWithin, readBytes } from "./files.ts";
import { gitList, readObjects, tryGit } from "./git.ts";

const MAX_TEXT_BYTES = 5 * 1024 * 1024;
/** The fields before the path in each kind of line of `git status --porcelain=v2`. */
const FIELDS_BEFORE_PATH: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 };

interface FileState {
  stamp: number | undefined;
  text: string | undefined;
}

/** Enough about some files of a folder to tell later how they changed: the commit, and the state of each that differs from it. */
export interface WorktreeState {
  folder: string;
  head: string | undefined;
  dirty: ReadonlyMap<string, FileState>;
}

export interface Watchlist {
  /** Folders and files under which every watched file lies. */
  bases: readonly string[];
  has(path: string): boolean;
}

export interface FileChange {
  path: string;
  /** `undefined` for a file that is absent, too large or not text. */
  before: string | undefined;
  after: string | undefined;
}

export function textIn(bytes: Buffer | undefined): string | undefined {
  return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
}

const prefixes = new Map<string, string>();

/** The folder's path in its git repository, or `undefined` outside one. */
async function prefixOf(folder: string): Promise<string | undefined> {
  const prefix = prefixes.get(folder) ?? (await tryGit(folder, ["rev-parse", "--show-prefix"]));
  if (prefix !== undefined) prefixes.set(folder, prefix);
  return prefix;
}

/** Files that did not change since `earlier` are not read again. */
export async function readWorktree(folder: string, watchlist: Watchlist, earlier?: WorktreeState): Promise<WorktreeState> {
  const bases = watchlist.bases.map((base) => base || ".");
  const prefix = await prefixOf(folder);
  const status =
    prefix === undefined
      ? undefined
      : await tryGit(folder, [
          "--literal-pathspecs",
          "status",
          "--porcelain=v2",
          "--branch",
          "--no-ahead-behind",
          "-z",
          "--no-renames",
          "--untracked-files=all",
          "--",
          ...bases,
        ]);
  const lines = status?.split("\0") ?? [];
  const listed =
    status === undefined
      ? bases.flatMap((base) => filesUnder(folder, base))
      : lines.flatMap((line) => {
          const fields = FIELDS_BEFORE_PATH[line.charAt(0)];
          return fields ? [line.split(" ").slice(fields).join(" ").slice(prefix?.length)] : [];
        });
  // A file that a rule names outright is watched even if git ignores it, as it does `.env`.
  const named = bases.filter((base) => lstatSync(join(folder, base), { throwIfNoEntry: false })?.isFile());
  const paths = [...new Set([...listed, ...named])].filter(watchlist.has);
  const head = lines.map((line) => /^# branch\.oid ([\da-f]+)$/.exec(line)?.[1]).find(Boolean);
  return { folder, head, dirty: new Map(paths.map((path) => [path, stateOf(join(folder, path), earlier?.dirty.get(path))])) };
}

function stateOf(file: string, known?: FileState): FileState {
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  const stamp = stats && stampOf(stats);
  if (known && known.stamp === stamp) return known;
  return { stamp, text: stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? textIn(readBytes(file)) : undefined };
}

function filesUnder(folder: string, base: string): string[] {
  const top = join(folder, base);
  if (!existsSync(top) || !lstatSync(top).isDirectory()) return [];
  return readdirSync(top, { withFileTypes: true }).flatMap((entry) => {
    const path = pathWithin(folder, join(top, entry.name)) ?? "";
    return entry.isDirectory() ? (["node_modules", ".brain"].includes(entry.name) ? [] : filesUnder(folder, path)) : [path];
  });
}

/** The watched files that were edited between two states. What a checkout, a pull or a reset brought in is nobody's edit. */
export async function changesBetween(before: WorktreeState, after: WorktreeState, watchlist: Watchlist): Promise<FileChange[]> {
  const { folder } = after;
  const moved = after.head !== undefined && before.head !== after.head;
  const committed = moved && before.head && (await tryGit(folder, ["reflog", "-1", "--format=%gs"]))?.startsWith("commit");
  const inCommits = committed
    ? await gitList(folder, ["diff", "--name-only", "--relative", "--no-renames", "-z", `${before.head}..${after.head}`])
    : [];
  const base = committed ? before.head : after.head;

  const now = new Map(after.dirty);
  // Outside git, and for an untracked file, vanishing from the list is the only sign of a deletion.
  const vanished = [...before.dirty.keys()].filter((path) => base === undefined && !now.has(path));
  for (const path of [...inCommits.filter(watchlist.has), ...vanished]) now.set(path, stateOf(join(folder, path), now.get(path)));
  const touched = [...now].filter(([path, { stamp }]) => !before.dirty.has(path) || before.dirty.get(path)?.stamp !== stamp);
  const stored = base
    ? await readObjects(
        folder,
        touched.map(([path]) => `${base}:./${path}`),
      )
    : [];
  return touched
    .map(([path, { text }], index) => ({
      path,
      before: before.dirty.has(path) ? before.dirty.get(path)?.text : textIn(stored[index]),
      after: text,
    }))
    .filter((change) => change.before !== change.after || change.after === undefined);
}
