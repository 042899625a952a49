import { existsSync } from "node:fs";
import { join } from "node:path";
import { listNames, readBytes, readText } from "../disk/files.ts";
import type { Home } from "./home.ts";

// The one reader of a home's files, from the disk or from a commit. Paths are relative to the home, with `/`.

/** What is under `.brain/` belongs to this checkout, whichever commit is read. */
const commitOf = ({ past }: Home, path: string): Home["past"] => (path.startsWith(".brain/") ? undefined : past);

export function readHomeFile(home: Home, path: string): string | undefined {
  return commitOf(home, path) ? readHomeBytes(home, path)?.toString() : readText(join(home.root, path));
}

export function readHomeBytes(home: Home, path: string): Buffer | undefined {
  const commit = commitOf(home, path);
  return commit ? commit.read(path) : readBytes(join(home.root, path));
}

export function hasFile(home: Home, path: string): boolean {
  return commitOf(home, path) ? readHomeBytes(home, path) !== undefined : existsSync(join(home.root, path));
}

/** Always the disk's names. A commit's files are listed by its catalog. */
export function listHomeFolder({ root }: Home, folder: string): string[] {
  return listNames(join(root, folder));
}
