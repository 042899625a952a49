import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { realPath } from "./files.ts";

// For files outside a home, such as a project's pointer or a hook. A home's own go through `applyChanges`.

export function makeFolder(folder: string, mode?: number): void {
  mkdirSync(folder, { recursive: true, mode });
}

/** Replaces a file in one step, and makes its folders. It keeps its mode unless one is given, and a full disk leaves it as it was. */
export function writeWhole(path: string, content: string | Buffer, options: { mode?: number; fsync?: boolean } = {}): void {
  const file = realPath(path);
  const temporary = join(dirname(file), `.${crypto.randomUUID()}.tmp`);
  const { mode = statSync(file, { throwIfNoEntry: false })?.mode, fsync = true } = options;
  makeFolder(dirname(file));
  try {
    writeFileSync(temporary, content, { mode, flush: fsync });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, file);
  } finally {
    removeFile(temporary);
  }
}

export function removeFile(file: string): void {
  rmSync(file, { force: true });
}
