import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { hasCode } from "../../core/errors.ts";
import { forgetAgain } from "../../core/forgetting/marks.ts";
import { readInbox, readLog } from "../branches/read.ts";
import type { Home } from "../home/home.ts";

/** The changes that remove forgotten text which a merge brought back. Nearly always there are none. */
export function forgottenAgain(home: Home, log = readLog(home)): Amendment[] {
  return log.includes(": forget: ") ? forgetAgain(readInbox(home), log) : [];
}

/** An index keeps deleted words in its free pages, and a snapshot of the past keeps whole files. The next read builds anew. */
export function dropCache({ root }: Home): void {
  try {
    rmSync(join(root, ".brain/cache"), { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    // Windows keeps a file that is open. No search finds the words in it.
    if (!hasCode(error, "EBUSY", "EPERM")) throw error;
  }
}
