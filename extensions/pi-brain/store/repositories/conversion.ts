import { lstatSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { ancestorsOf, exists } from "../disk/files.ts";

/** Where a conversion builds the home and keeps its journal, in the repository's root. */
export const STAGING = ".pi-brain-convert";

/** A conversion is nothing but renames, so each can be taken back. The last makes the folder a home. */
export interface Conversion {
  /** The new folder that the code moves to. */
  subdir: string;
  /** From and to, from the repository's root. */
  renames: [string, string][];
}

const journalOf = (root: string): string => join(root, STAGING, "journal.json");

/** Whether a path is taken, even by a broken symbolic link. */
export const isThere = (root: string, path: string): boolean =>
  lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;

export function writeJournal(root: string, conversion: Conversion): void {
  writeFileSync(`${journalOf(root)}.new`, JSON.stringify(conversion), { flush: true });
  renameSync(`${journalOf(root)}.new`, journalOf(root));
}

export function renameAll(root: string, renames: Conversion["renames"]): void {
  for (const [from, to] of renames) {
    // A rename would silently overwrite what is there.
    if (isThere(root, to)) throw new BrainError(`${to} appeared in ${root} meanwhile.`);
    renameSync(join(root, from), join(root, to));
  }
}

/** Clears up after a conversion: one that did not get to its last rename is undone. It may itself be killed, and run again. */
export function settle(root: string): "finished" | "undone" {
  let outcome: "finished" | "undone" = "undone";
  if (isThere(root, `${STAGING}/journal.json`)) {
    const { subdir, renames }: Conversion = JSON.parse(readFileSync(journalOf(root), "utf8"));
    if (isThere(root, renames.at(-1)?.[0] ?? "")) undo(root, subdir, renames);
    else outcome = "finished";
    rmSync(journalOf(root));
  }
  rmSync(join(root, STAGING), { recursive: true, force: true });
  return outcome;
}

function undo(root: string, subdir: string, renames: Conversion["renames"]): void {
  for (const [from, to] of renames.toReversed()) if (isThere(root, to) && !isThere(root, from)) renameAll(root, [[to, from]]);
  try {
    rmdirSync(join(root, subdir));
  } catch (error) {
    if (hasCode(error, "ENOTEMPTY", "EEXIST"))
      throw new BrainError(
        `A conversion of ${root} was cut short, and ${subdir}/ holds files that cannot go back without replacing newer ones. Move them by hand, then run convert again.`,
      );
    if (!hasCode(error, "ENOENT")) throw error;
  }
}

/** Where a conversion keeps its lock and git's spare indexes. */
export async function conversionState(root: string): Promise<string> {
  const { gitPath } = await late(() => import("../git/repository.ts"));
  return gitPath(root, "pi-brain");
}

/** Clears up after a `convert` that was killed at or above `cwd`, and says so if that undid it. */
export async function settleKilledConversion(cwd: string, announce: ((text: string) => void) | undefined): Promise<void> {
  const root = [...ancestorsOf(cwd)].find((folder) => exists(join(folder, STAGING)) && exists(join(folder, ".git")));
  if (!root) return;
  const state = await conversionState(root);
  // A cloned repository could carry a journal that renames anything. Only a conversion that ran here has a lock in git's own folder.
  if (!isThere(state, "lock")) return;
  const { withLock } = await late(() => import("../write/lock.ts"));
  // A conversion that is still running holds the lock, so this waits for it and then finds nothing to undo.
  const isUndone = await withLock(state, () => isThere(root, STAGING) && settle(root) === "undone");
  if (isUndone) announce?.(`A conversion of ${root} was cut short, and is now undone. To start again, run convert.`);
}
