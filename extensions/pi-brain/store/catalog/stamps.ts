import { lstatSync, readdirSync, type Stats } from "node:fs";
import { hasCode } from "../../core/errors.ts";
import { INBOX } from "../../core/pages/paths.ts";

export const TOP_FOLDERS = ["wiki", "sources"];

/** For each file's path, a number that changes whenever the file does. */
export type Stamps = Map<string, number>;

/** The change time is in it because no program can set that back, as one can the size and the modification time. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): number {
  return Math.round(ctimeMs * 1000) + (Math.round(mtimeMs * 3000) % 1e15) + (size % 1e9) * 7919 + (ino % 1e9) * 104_729;
}

export function isCatalogued(path: string): boolean {
  return !path.includes("/.") && (path === INBOX || !path.startsWith("wiki/_state/"));
}

export interface WalkObserver {
  /** Called before the folder is read. */
  folder(path: string): void;
  file(path: string, stats: Stats): void;
}

/** Stats every file of the wiki and the sources. Symlinks are not followed, so there are no loops and no way out of the home. */
export function stampFiles(root: string, observer?: WalkObserver): Stamps {
  const stamps: Stamps = new Map();
  const visit = (folder: string): void => {
    observer?.folder(folder);
    for (const name of namesIn(`${root}/${folder}`)) {
      const path = `${folder}/${name}`;
      const stats = isCatalogued(path) ? lstatSync(`${root}/${path}`, { throwIfNoEntry: false }) : undefined;
      if (stats?.isDirectory()) visit(path);
      else if (stats) {
        stamps.set(path, stampOf(stats));
        observer?.file(path, stats);
      }
    }
  };
  for (const folder of TOP_FOLDERS) visit(folder);
  return stamps;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) return [];
    throw error;
  }
}
