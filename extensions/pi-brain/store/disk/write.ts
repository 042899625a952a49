import { mkdirSync, rmSync } from "node:fs";
import { writeFileSync } from "atomically";

// For files outside a home, such as a project's pointer or a hook. A home's own go through `applyChanges`.

export function makeFolder(folder: string, mode?: number): void {
  mkdirSync(folder, { recursive: true, mode });
}

/** Replaces a file in one step, and makes its folders. */
export function writeWhole(file: string, content: string | Buffer, options: { mode?: number; fsync?: boolean } = {}): void {
  writeFileSync(file, content, options);
}

export function removeFile(file: string): void {
  rmSync(file, { force: true });
}
