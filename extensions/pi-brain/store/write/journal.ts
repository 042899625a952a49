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
import { isRecasing } from "../../core/edits.ts";
import { BrainError, hasCode, isUnwritable, messageOf, UnfinishedError } from "../../core/errors.ts";
import { listNames, pathWithin, readBytes, readText, realPath } from "../disk/files.ts";
import { LOCAL, SET_ASIDE } from "../home/local.ts";

/** One file's part in a change. It writes `content`, copies `copyOf`, or moves `from` here, or else deletes. */
export interface Step {
  path: string;
  /** What the file held when the change was planned. */
  before: Uint8Array | string | undefined;
  content?: Uint8Array | string;
  from?: string;
  copyOf?: string;
}

/** A step as the journal keeps it, with the digests of the file before and after. A copy's is not worked out. */
interface Recorded {
  path: string;
  from?: string | undefined;
  expected?: string | undefined;
  result?: string | undefined;
}

const STAGING = `${LOCAL}/staging`;
const JOURNAL = `${STAGING}/journal.json`;
/** fsync costs milliseconds a file, so a bulk change flushes only the files that replace existing ones. */
const MAX_FLUSHED = 64;
/** On Windows an editor, a virus scanner or an indexer keeps a file from being replaced, mostly for a moment. */
const RETRY_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/**
 * Applies every step or none. New content is staged first, so a full disk leaves the old bytes.
 * Once the journal is in place the change counts, and if this process dies the next one completes it.
 */
export function commit(root: string, steps: readonly Step[]): void {
  mkdirSync(join(root, STAGING), { recursive: true });
  let recorded: Recorded[];
  try {
    recorded = steps.map((step, index) => stage(root, step, `${STAGING}/${index}`, steps.length <= MAX_FLUSHED));
    const moving = steps.filter(({ path, from }) => !isRecasing(from, path));
    for (const folder of new Set(moving.flatMap(({ path, from }) => [dirname(path), dirname(from ?? path)]))) {
      mkdirSync(join(root, folder), { recursive: true });
      accessSync(join(root, folder), constants.W_OK);
    }
    writeFileSync(join(root, `${JOURNAL}.new`), JSON.stringify(recorded), { flush: true });
    retrying(RETRY_PAUSES_MS, () => renameSync(join(root, `${JOURNAL}.new`), join(root, JOURNAL)));
  } catch (error) {
    rmSync(join(root, STAGING), { recursive: true, force: true });
    throw error;
  }
  play(root, recorded, RETRY_PAUSES_MS);
}

function digestAt(root: string, path: string): string | undefined {
  const bytes = readBytes(join(root, insideHome(root, path)));
  return bytes && digestOf(bytes);
}

function stage(root: string, { path, before, content, from, copyOf }: Step, staged: string, flushAll: boolean): Recorded {
  const expected = before === undefined ? undefined : digestOf(before);
  if (copyOf !== undefined) {
    copyFileSync(copyOf, join(root, staged), constants.COPYFILE_FICLONE);
    return { path, from: staged };
  }
  if (content === undefined) return { path, from, expected, result: from && digestOf(readBytes(join(root, from)) ?? "") };
  writeFileSync(join(root, staged), content, { flush: flushAll || before !== undefined });
  if (before !== undefined) {
    accessSync(join(root, path), constants.W_OK);
    chmodSync(join(root, staged), statSync(join(root, path)).mode);
  }
  return { path, from: staged, expected, result: digestOf(content) };
}

function retrying(pauses: readonly number[], change: () => void): void {
  for (let attempt = 0; ; attempt++) {
    try {
      change();
      return;
    } catch (error) {
      if (!hasCode(error, "EPERM", "EBUSY", "EACCES") || attempt === pauses.length) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauses[attempt]);
    }
  }
}

function play(root: string, steps: readonly Recorded[], pauses: readonly number[]): void {
  for (const { path, from } of [...steps, { path: JOURNAL, from: undefined }]) {
    try {
      retrying(pauses, () => {
        if (from === undefined) rmSync(join(root, path), { force: true });
        else if (isRecasing(from, path)) recase(root, from, path);
        else renameSync(join(root, from), join(root, path));
      });
    } catch (error) {
      throw new UnfinishedError(
        `A change to ${root} is saved, but ${path} could not be replaced (${messageOf(error)}). Close the program that has it open, or mend its permissions, then run \`pi-brain sync\` to complete the change.`,
      );
    }
  }
  try {
    for (const vacated of new Set(steps.map(({ path, from }) => dirname(from ?? path)))) removeEmptyFolders(root, vacated);
  } catch (error) {
    // The change is complete, and an empty folder does no harm.
    if (!isUnwritable(error) && !hasCode(error, "EBUSY")) throw error;
  }
}

/** Renames each part of a path that still has its old case. Making a new folder would do nothing on a disk that ignores case. */
function recase(root: string, from: string, to: string): void {
  const oldNames = from.split("/");
  let folder = root;
  for (const [index, name] of to.split("/").entries()) {
    const old = oldNames[index] ?? name;
    if (old !== name && !listNames(folder).includes(name)) renameSync(join(folder, old), join(folder, name));
    folder = join(folder, name);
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

/** Whether a step was made, or can be made, on the very files that it was planned for. */
function stateOf(root: string, { path, from, expected, result }: Recorded): "done" | "pending" | "overtaken" {
  const current = digestAt(root, path);
  if (from === undefined) return current === undefined ? "done" : current === expected ? "pending" : "overtaken";
  const isResult = (digest: string | undefined): boolean => digest !== undefined && digest === (result ?? digest);
  if (!existsSync(join(root, insideHome(root, from)))) return isResult(current) ? "done" : "overtaken";
  return current === expected && (from.startsWith(STAGING) || isResult(digestAt(root, from))) ? "pending" : "overtaken";
}

/**
 * Completes the change of a process that died, or discards one that it never committed.
 * If its files have changed since, as by `git reset`, the rest would do damage, and is set aside.
 * A reader is not `patient`: it does not wait for a file that is open.
 */
export function recover(root: string, patient = true): void {
  if (!existsSync(join(root, STAGING))) return;
  const steps: Recorded[] = JSON.parse(readText(join(root, JOURNAL)) ?? "[]");
  // Changes of case come last, lose nothing, and can be made twice.
  const recasings = steps.filter(({ path, from }) => isRecasing(from, path));
  const states = Map.groupBy(steps, (step) => (isRecasing(step.from, step.path) ? "recasing" : stateOf(root, step)));
  const pending = states.get("pending") ?? [];
  const unwritten = steps.filter(({ from }) => from?.startsWith(STAGING) && existsSync(join(root, from)));
  if (states.has("overtaken") && pending.length + unwritten.length > 0) setAside(root, unwritten);
  else {
    for (const { path } of pending) mkdirSync(dirname(join(root, path)), { recursive: true });
    const left = recasings.filter(({ from = "" }) => existsSync(join(root, insideHome(root, from))));
    play(root, [...pending, ...left], patient ? RETRY_PAUSES_MS : []);
  }
  rmSync(join(root, STAGING), { recursive: true, force: true });
}

function setAside(root: string, unwritten: readonly Recorded[]): void {
  const folder = join(root, SET_ASIDE, statSync(join(root, JOURNAL)).mtime.toISOString().replaceAll(":", "-"));
  for (const { path, from = "" } of [...unwritten, { path: basename(JOURNAL), from: JOURNAL }]) {
    const kept = join(folder, insideHome(root, path));
    mkdirSync(dirname(kept), { recursive: true });
    copyFileSync(join(root, insideHome(root, from)), kept);
  }
}

/** What a person should know about changes that were interrupted, a line for each. */
export function interruptedChanges(root: string): string[] {
  return [
    ...(hasUnfinishedChange(root)
      ? ["A change is only partly written, since a file cannot be replaced. Close what has it open; `pi-brain sync` names it."]
      : []),
    ...listNames(join(root, SET_ASIDE)).map(
      (name) =>
        `An interrupted change was set aside, since its files have changed. Check \`git status\`, and run the command again if you still want it. Then delete ${SET_ASIDE}/${name}, which holds what it had yet to write.`,
    ),
  ];
}

/** The path at which a write really lands, refused if that is outside the home or among git's own files. */
export function insideHome(root: string, path: string): string {
  const real = pathWithin(root, realPath(join(root, path)));
  if (!real || real.split("/", 1)[0]?.toLowerCase() === ".git" || basename(path) === "..") {
    throw new BrainError(`${path} leads outside the home, so nothing was written. Use a path inside ${root}.`);
  }
  return real;
}
