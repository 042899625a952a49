import { readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { insideHome } from "../write/journal.ts";

/** The size of a plain file. `undefined` for anything else, such as a folder or a pipe, on which a read would hang. */
export function plainFileSize(file: string): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}

/** Removes a file under `root`, and the folders that this leaves empty. */
export function removeWithEmptyFolders({ root }: { root: string }, path: string): void {
  const file = join(root, insideHome(root, path));
  if (plainFileSize(file) === undefined) return;
  rmSync(file);
  for (let folder = dirname(file); folder !== root && readdirSync(folder).length === 0; folder = dirname(folder))
    rmdirSync(folder);
}
