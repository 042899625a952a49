import { basename, join } from "node:path";
import { setImmediate as nextLoop } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { BrainError, messageOf } from "../../core/errors.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { redact } from "../../core/secrets/redact.ts";
import type { Pause } from "../../core/sources/document.ts";
import { count, firstLines } from "../../core/text.ts";
import { exists, isFolder, realPath, resolvePath } from "../../store/disk/files.ts";
import { untrackable } from "../../store/git/ignored.ts";
import { listFolder, type Skipped } from "../../store/sources/folder.ts";
import { type Context, optionalHome } from "../context.ts";

const PAUSE_EVERY_MS = 50;
const LISTED_SKIPS = 20;

/** A file or a folder that was named, with its symlinks resolved. */
export interface Target {
  path: string;
  isFolder: boolean;
}

/** Finds a path as people type or drop it: from the current folder or the home, with pi's `@`, escaped, or as a file: URL. */
export function findPath(context: Context, typed: string): string | undefined {
  const written = /^file:\/\//i.test(typed) ? fileURLToPath(typed) : typed;
  const spellings = [written, written.replace(/^@/, ""), written.replace(/\\(\W)/g, "$1")];
  return [context.cwd, optionalHome(context)?.root ?? context.cwd]
    .flatMap((base) => spellings.map((path) => resolvePath(base, path)))
    .find(exists);
}

export function findTarget(context: Context, typed: string): Target {
  const found = findPath(context, typed);
  if (!found) {
    throw new BrainError(
      `There is no file or folder ${resolvePath(context.cwd, typed)}. Quote a path that has spaces, and start a URL with https://.`,
    );
  }
  if (isSecretFile(found)) throw new BrainError(`Refused ${typed}. ${SECRET_FILE}`);
  return { path: realPath(found), isFolder: isFolder(found) };
}

/** Names the input in the message of a refusal. */
export async function naming<Result>(input: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    throw new BrainError((await redact(`Could not read ${input}. ${error.message}`)).text);
  }
}

/** Shows progress, and lets a cancellation in, without slowing a loop of quick steps. */
export function pauses({ progress, signal }: Context): Pause {
  let last = Number.NEGATIVE_INFINITY;
  return async (text) => {
    if (performance.now() - last > PAUSE_EVERY_MS) {
      progress?.(text);
      await nextLoop();
      last = performance.now();
    }
    signal?.throwIfAborted();
  };
}

/** Goes through a long list, with those pauses. */
export async function* paced<Item>(context: Context, doing: string, items: readonly Item[]): AsyncGenerator<Item> {
  const pause = pauses(context);
  for (const [index, item] of items.entries()) {
    await pause(`${doing}: ${index} of ${items.length}`);
    yield item;
  }
}

/**
 * Calls `read` with each file of the target, by its absolute path and its path within a folder.
 * In a folder, a file that is refused is skipped and the rest goes on.
 */
export async function readEach(
  context: Context,
  target: Target,
  read: (file: string, name: string, pause: Pause) => Promise<void>,
): Promise<Skipped[]> {
  const pause = pauses(context);
  const root = target.path;
  if (!target.isFolder) {
    const name = basename(root);
    await naming(root, () => read(root, name, (step) => pause(`Reading ${name}, ${step}`)));
    return [];
  }
  const { files: listed, skipped } = listFolder(root);
  // git has more ways to ignore a file than `.gitignore`.
  const closed =
    context.actor === "background"
      ? await untrackable(
          root,
          listed.map((name) => join(root, name)),
        )
      : undefined;
  const files = listed.filter((name) => !closed?.has(join(root, name)));
  for (const [index, name] of files.entries()) {
    const progress = `Reading ${index + 1} of ${files.length}: ${name}`;
    await pause(progress);
    try {
      await read(join(root, name), name, (step) => pause(`${progress}, ${step}`));
    } catch (error) {
      context.signal?.throwIfAborted();
      // One odd file that trips a parser must not cost the rest.
      const cause =
        error instanceof BrainError ? error.message : `Reading it failed (${messageOf(error)}). Save it in another format.`;
      skipped.push({ path: name, cause });
    }
  }
  return skipped;
}

/** One line for each cause, so that a folder of pictures does not bury the one scanned PDF. */
export function skippedLines(skipped: readonly Skipped[]): string[] {
  if (skipped.length === 0) return [];
  const lines = [...Map.groupBy(skipped, ({ cause }) => cause)].map(([cause, files]) => {
    const paths = files.map(({ path }) => path);
    return `  ${firstLines(paths, LISTED_SKIPS).join(", ")}: ${cause}`;
  });
  return [`Skipped ${count(skipped.length, "entry", "entries")}:`, ...firstLines(lines, LISTED_SKIPS)];
}
