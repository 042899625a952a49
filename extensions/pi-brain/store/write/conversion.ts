import { lstatSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";

/** Where a conversion builds the home and keeps its journal, in the repository's root. */
export const WORKSHOP = ".pi-brain-convert";

/** A conversion is nothing but renames, so each can be taken back. The last makes the folder a home. */
export interface Conversion {
  /** The new folder that the code moves to. */
  subdir: string;
  /** From and to, from the repository's root. */
  renames: [string, string][];
}

const journalOf = (root: string): string => join(root, WORKSHOP, "journal.json");

/** A link counts, even one that leads nowhere. */
export const isThere = (root: string, path: string): boolean =>
  lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;

export function writeJournal(root: string, conversion: Conversion): void {
  writeFileSync(`${journalOf(root)}.new`, JSON.stringify(conversion), { flush: true });
  renameSync(`${journalOf(root)}.new`, journalOf(root));
}

export function renameAll(root: string, renames: Conversion["renames"]): void {
  for (const [from, to] of renames) {
    // A rename would replace it without a word.
    if (isThere(root, to)) throw new BrainError(`${to} appeared in ${root} meanwhile.`);
    renameSync(join(root, from), join(root, to));
  }
}

/** Clears up after a conversion: one that did not get to its last rename is undone. It may itself be killed, and run again. */
export function settle(root: string): "finished" | "undone" {
  let outcome: "finished" | "undone" = "undone";
  if (isThere(root, `${WORKSHOP}/journal.json`)) {
    const { subdir, renames }: Conversion = JSON.parse(readFileSync(journalOf(root), "utf8"));
    if (isThere(root, renames.at(-1)?.[0] ?? "")) undo(root, subdir, renames);
    else outcome = "finished";
    rmSync(journalOf(root));
  }
  rmSync(join(root, WORKSHOP), { recursive: true, force: true });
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
