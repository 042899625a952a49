import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { BrainError, isUnwritable, messageOf, UnfinishedError } from "../../core/errors.ts";
import { pathWithin, readBytes, readText, realPath } from "../disk/files.ts";
import { LOCAL } from "../home/local.ts";

/** One file's part in a change. It writes `content`, copies `copyOf`, or moves `from` here, or else deletes. */
export interface Step {
  path: string;
  /** What the file held when the change was planned. */
  before: Uint8Array | string | undefined;
  content?: Uint8Array | string;
  from?: string;
  copyOf?: string;
}

/** A step as the journal keeps it. `expected` is the digest of the file that it replaces. */
interface Recorded {
  path: string;
  from?: string | undefined;
  expected?: string | undefined;
}

const STAGING = `${LOCAL}/staging`;
const JOURNAL = `${STAGING}/journal.json`;
/** fsync costs milliseconds a file, so a bulk change flushes only the files that replace existing ones. */
const MAX_FLUSHED = 64;

/**
 * Applies every step or none. New content is staged first, so a full disk leaves the old bytes.
 * Once the journal is in place the change counts, and if this process dies the next one completes it.
 */
export function commit(root: string, steps: readonly Step[]): void {
  mkdirSync(join(root, STAGING), { recursive: true });
  let recorded: Recorded[];
  try {
    recorded = steps.map((step, index) => stage(root, step, `${STAGING}/${index}`, steps.length <= MAX_FLUSHED));
    for (const folder of new Set(steps.flatMap(({ path, from }) => [dirname(path), dirname(from ?? path)]))) {
      mkdirSync(join(root, folder), { recursive: true });
      accessSync(join(root, folder), constants.W_OK);
    }
    writeFileSync(join(root, `${JOURNAL}.new`), JSON.stringify(recorded), { flush: true });
    renameSync(join(root, `${JOURNAL}.new`), join(root, JOURNAL));
  } catch (error) {
    rmSync(join(root, STAGING), { recursive: true, force: true });
    throw error;
  }
  play(root, recorded);
}

function stage(root: string, { path, before, content, from, copyOf }: Step, staged: string, flushAll: boolean): Recorded {
  const expected = before === undefined ? undefined : digestOf(before);
  if (copyOf !== undefined) {
    copyFileSync(copyOf, join(root, staged), constants.COPYFILE_FICLONE);
    return { path, from: staged };
  }
  if (content === undefined) return { path, from, expected };
  writeFileSync(join(root, staged), content, { flush: flushAll || before !== undefined });
  if (before !== undefined) {
    accessSync(join(root, path), constants.W_OK);
    chmodSync(join(root, staged), statSync(join(root, path)).mode);
  }
  return { path, from: staged, expected };
}

function play(root: string, steps: readonly Recorded[]): void {
  try {
    for (const { path, from } of steps) {
      if (from === undefined) rmSync(join(root, path), { force: true });
      else renameSync(join(root, from), join(root, path));
    }
    rmSync(join(root, JOURNAL));
  } catch (error) {
    throw new UnfinishedError(
      `A change to ${root} is saved, but only some of its files are in place (${messageOf(error)}). Mend that, then run \`pi-brain sync\` to complete it.`,
    );
  }
  try {
    for (const vacated of new Set(steps.map(({ path, from }) => dirname(from ?? path)))) removeEmptyFolders(root, vacated);
  } catch (error) {
    // The change is complete, and an empty folder does no harm.
    if (!isUnwritable(error)) throw error;
  }
}

/** Keeps the top folders, such as `wiki/`, by which a home is recognised. */
function removeEmptyFolders(root: string, folder: string): void {
  if (!folder.includes("/") || !existsSync(join(root, folder)) || readdirSync(join(root, folder)).length > 0) return;
  rmdirSync(join(root, folder));
  removeEmptyFolders(root, dirname(folder));
}

export function hasUnfinishedChange(root: string): boolean {
  return existsSync(join(root, JOURNAL));
}

/** Completes the change of a process that died, or discards one that it never committed. A file edited since is left as it is. */
export function recover(root: string): void {
  if (!existsSync(join(root, STAGING))) return;
  const journal = readText(join(root, JOURNAL));
  if (journal !== undefined) {
    const steps: Recorded[] = JSON.parse(journal);
    const pending = steps.filter(({ path, from, expected }) => {
      const current = readBytes(join(root, insideHome(root, path)));
      const isDone = from !== undefined && !existsSync(join(root, insideHome(root, from)));
      return !isDone && (current && digestOf(current)) === expected;
    });
    for (const { path } of pending) mkdirSync(dirname(join(root, path)), { recursive: true });
    play(root, pending);
  }
  rmSync(join(root, STAGING), { recursive: true, force: true });
}

/** The path at which a write really lands, refused if that is outside the home or among git's own files. */
export function insideHome(root: string, path: string): string {
  const real = pathWithin(root, realPath(join(root, path)));
  if (!real || real.split("/", 1)[0]?.toLowerCase() === ".git" || basename(path) === "..") {
    throw new BrainError(`${path} leads outside the home, so nothing was written. Use a path inside ${root}.`);
  }
  return real;
}
