import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { convert, MAX_INPUT_BYTES, type Pause, type Raw, TOO_LARGE } from "../../core/sources/convert.ts";
import type { Content } from "../../core/sources/document.ts";
import { UNREADABLE } from "./folder.ts";

/** A file's bytes. `file` has its symlinks resolved. Throws a `BrainError` with the cause for one that must not be read. */
export function readRaw(file: string): Raw {
  if (isSecretFile(file)) throw new BrainError(SECRET_FILE);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new BrainError("It is not a regular file. Save its content in one.");
    if (stats.size > MAX_INPUT_BYTES) throw new BrainError(TOO_LARGE);
    return { bytes: readFileSync(file), name: basename(file) };
  } catch (error) {
    if (hasCode(error, "EACCES", "EPERM")) throw new BrainError(UNREADABLE);
    throw hasCode(error, "ENOENT") ? new BrainError("It no longer exists, or its name is not UTF-8.") : error;
  }
}

/** What a text, HTML, PDF or Word file says, not yet redacted. */
export async function readDocument(file: string, pause: Pause = async () => {}): Promise<Content> {
  return convert(readRaw(file), pause);
}
