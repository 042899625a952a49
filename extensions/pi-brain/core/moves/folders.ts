import { posix } from "node:path";

/** The files and folders that a move leaves where they are. */
export function staying(paths: readonly string[], moves: ReadonlyMap<string, string>): Set<string> {
  const kept = new Set<string>();
  for (let path of paths) {
    if (!moves.has(path)) for (; path !== "." && !kept.has(path); path = posix.dirname(path)) kept.add(path);
  }
  return kept;
}

/** Moves of files, and those of the folders that they empty, since links lead to folders too. */
export function withFolders(files: ReadonlyMap<string, string>, paths: readonly string[]): Map<string, string> {
  const kept = staying(paths, files);
  const moves = new Map(files);
  for (let [from, to] of files) {
    for (;;) {
      [from, to] = [posix.dirname(from), posix.dirname(to)];
      if (from === to || kept.has(from) || moves.has(from) || !from.includes("/") || to === ".") break;
      moves.set(from, to).set(`${from}/`, `${to}/`);
    }
  }
  return moves;
}
