import { accessSync, constants, rmSync } from "node:fs";
import { writeFileSync } from "atomically";
import { BrainError, messageOf } from "../../core/errors.ts";

export interface Replacement {
  file: string;
  /** `undefined` for a new file. */
  before: string | undefined;
  after: string;
}

/** Writes files outside a home: all of them or, if one fails, none. A kill leaves each one whole, old or new. */
export function replaceFiles(replacements: readonly Replacement[]): void {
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
  else writeFileSync(file, text, { timeout: 500 });
}

function restore({ file, before }: Replacement): boolean {
  try {
    put(file, before);
    return true;
  } catch {
    return false;
  }
}
