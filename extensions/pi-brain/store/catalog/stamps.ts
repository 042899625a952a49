import { lstatSync, type Stats, statSync } from "node:fs";
import { isInbox } from "../../core/pages/paths.ts";
import { walk } from "../disk/walk.ts";

export const TOP_FOLDERS = ["wiki", "sources"];
/** File times tick coarsely. What is read this soon after a change may change again unseen, so it is read again next time. */
const UNSETTLED_MS = 25;
export const UNSETTLED = 0;
const OR_UNDEFINED = { throwIfNoEntry: false } as const;

/** For each path, a number that changes whenever the file or folder does. */
export type Stamps = Map<string, number>;

/** The change time is in it because no program can set that back, as one can the size and the modification time. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): number {
  return Math.round(ctimeMs * 1000) + (Math.round(mtimeMs * 3000) % 1e15) + (size % 1e9) * 7919 + (ino % 1e9) * 104_729;
}

export function settledStampOf(stats: Stats): number {
  return Math.abs(Date.now() - stats.ctimeMs) > UNSETTLED_MS ? stampOf(stats) : UNSETTLED;
}

export function isCatalogued(path: string): boolean {
  return !path.includes("/.") && (isInbox(path) || path === "wiki/_state/" || !path.startsWith("wiki/_state/"));
}

/** The files of the wiki and the sources. `enter` hears of each folder before it is read. */
export function listFiles(root: string, enter: (folder: string) => void): string[] {
  return TOP_FOLDERS.flatMap((top) =>
    walk(`${root}/${top}`, {
      enter: (folder) => enter(`${top}/${folder}`.slice(0, -1)),
      skip: (path) => !isCatalogued(`${top}/${path}`),
    }).map((path) => `${top}/${path}`),
  );
}

export function stampFiles(root: string, paths: Iterable<string>, visit?: (path: string, stats: Stats) => void): Stamps {
  const stamps: Stamps = new Map();
  for (const path of paths) {
    const stats = lstatSync(`${root}/${path}`, OR_UNDEFINED);
    if (stats) stamps.set(path, stampOf(stats));
    if (stats) visit?.(path, stats);
  }
  return stamps;
}

/** The stamps that a catalog holds. Most commands only ask whether all still hold, so the map is made when it is needed. */
export class KnownStamps {
  #held: Stamps | [paths: string[], stamps: number[]];

  constructor(paths: string[] = [], stamps: number[] = []) {
    this.#held = [paths, stamps];
  }

  get byPath(): Stamps {
    if (this.#held instanceof Map) return this.#held;
    const [paths, stamps] = this.#held;
    this.#held = new Map();
    for (let index = 0; index < paths.length; index++) this.#held.set(paths[index] ?? "", stamps[index] ?? UNSETTLED);
    return this.#held;
  }

  /** Whether no file has changed, which is the usual case, and quicker to tell than what has. */
  areCurrent(root: string): boolean {
    const [paths, stamps] = this.#held instanceof Map ? [[...this.#held.keys()], [...this.#held.values()]] : this.#held;
    return paths.every((path, index) => {
      const stats = lstatSync(`${root}/${path}`, OR_UNDEFINED);
      return stats !== undefined && stampOf(stats) === stamps[index];
    });
  }
}

/** A folder's stamp changes when a name in it comes or goes. One that does not exist has a stamp too. */
export function folderStamp(root: string, folder: string): number {
  const stats = statSync(`${root}/${folder}`, OR_UNDEFINED);
  return stats ? settledStampOf(stats) : -1;
}
