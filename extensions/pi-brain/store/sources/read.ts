import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { type Decoded, decodeText } from "../../core/sources/decode.ts";
import { type Content, MAX_INPUT_BYTES, type Pause, type Raw, tooLarge } from "../../core/sources/document.ts";
import { convert } from "./convert.ts";
import { type Skipped, UNREADABLE } from "./folder.ts";

/** The catalog reads no larger page. */
const MAX_PAGE_BYTES = 10 * 1024 * 1024;

/** A file's bytes. `file` has its symlinks resolved. Throws a `BrainError` with the cause for one that must not be read. */
export function readRaw(file: string, limit = MAX_INPUT_BYTES): Raw {
  if (isSecretFile(file)) throw new BrainError(SECRET_FILE);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new BrainError("It is not a regular file. Save its content in one.");
    if (stats.size > limit) throw new BrainError(tooLarge(limit));
    return { bytes: readFileSync(file), name: basename(file) };
  } catch (error) {
    if (hasCode(error, "EACCES", "EPERM")) throw new BrainError(UNREADABLE);
    throw hasCode(error, "ENOENT") ? new BrainError("It no longer exists, or its name is not UTF-8.") : error;
  }
}

/** What a file of any supported format says, not yet redacted. */
export async function readDocument(file: string, pause: Pause = async () => {}): Promise<Content> {
  return convert(readRaw(file), pause);
}

/** The bytes of a file in a folder, or why it is skipped. */
export function readWithin(root: string, path: string, limit?: number): Buffer | Skipped {
  try {
    return readRaw(join(root, path), limit).bytes;
  } catch (error) {
    if (error instanceof BrainError) return { path, cause: error.message };
    throw error;
  }
}

export function readPageText(root: string, path: string): Decoded | Skipped {
  const bytes = readWithin(root, path, MAX_PAGE_BYTES);
  if ("cause" in bytes) return bytes;
  return decodeText(bytes) ?? { path, cause: "It is binary, in spite of its name." };
}

/** Reads straight into a string: on a large vault, a buffer for each file would double the peak memory. */
export function rereadPageText(root: string, path: string): string {
  return readFileSync(join(root, path), "utf8");
}
