import { accessSync, constants, rmSync } from "node:fs";
import { BrainError, messageOf, StaleError } from "../../core/errors.ts";
import { pathWithin, readText, realPath } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";

export interface Replacement {
  file: string;
  /** `undefined` for a new file. */
  before: string | undefined;
  /** `undefined` removes the file. */
  after: string | undefined;
}

/** Writes files of the repository at `root`: all of them or, if one fails, none. A kill leaves each one whole, old or new. */
export function replaceFiles(replacements: readonly Replacement[], root: string): void {
  for (const { file, before } of replacements) {
    if (!pathWithin(realPath(root), realPath(file)))
      throw new BrainError(
        `A symbolic link leads ${file} out of ${root}. Nothing was changed. Replace the link, and run this again.`,
      );
    if (readText(file) !== before) throw new StaleError(file);
  }
  for (const [done, { file, before, after }] of replacements.entries()) {
    try {
      // A rename would replace a read-only file too.
      if (before !== undefined) accessSync(file, constants.W_OK);
      put(file, after);
    } catch (error) {
      const stuck = replacements.slice(0, done).filter((written) => !restore(written));
      const state = stuck.length === 0 ? "Nothing was changed" : `Only ${stuck.map((each) => each.file).join(", ")} changed`;
      throw new BrainError(`Could not write ${file} (${messageOf(error)}). ${state}. Mend the cause, and run this again.`);
    }
  }
}

function put(file: string, text: string | undefined): void {
  if (text === undefined) rmSync(file);
  else writeWhole(file, text);
}

function restore({ file, before }: Replacement): boolean {
  try {
    put(file, before);
    return true;
  } catch {
    return false;
  }
}
