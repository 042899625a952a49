import { type Dirent, existsSync, readdirSync } from "node:fs";
import { relative, sep } from "node:path";
import type FastGlob from "fast-glob";
import { hasCode } from "../../core/errors.ts";
import { onDemand } from "../../core/on-demand.ts";

const fastGlob = onDemand<typeof FastGlob>("fast-glob");

/** `**` leads into every folder, but matches no name that has a line break in it. The second pattern does. */
const EVERYTHING = ["**", "+([\\s\\S])"];

/** Paths are relative to the walked folder, with `/`. A folder's path ends in `/`, and the walked folder's own is "". */
export interface WalkOptions {
  /** Called before a folder is read. */
  enter?(folder: string): void;
  /** Leaves out a file, or a folder with all that is in it. */
  skip?(path: string, entry: Dirent): boolean;
  /** Hears of a folder that there is no permission to read. */
  denied?(folder: string): void;
}

/** Everything under a folder but its folders, hidden files too, in no set order. Symlinks are listed and never followed. */
export function walk(root: string, { enter, skip, denied }: WalkOptions = {}): string[] {
  const read = (absolute: string): Dirent[] => {
    const folder = `${relative(root, absolute).replaceAll(sep, "/")}/`.replace(/^\/$/, "");
    enter?.(folder);
    try {
      const entries = readdirSync(absolute, { withFileTypes: true });
      return skip ? entries.filter((entry) => !skip(folder + entry.name + (entry.isDirectory() ? "/" : ""), entry)) : entries;
    } catch (error) {
      if (hasCode(error, "EACCES", "EPERM")) denied?.(folder);
      else if (!hasCode(error, "ENOENT", "ENOTDIR")) throw error;
      return [];
    }
  };
  // Many folders are seldom there, and the library takes longer to load than most walks.
  if (!existsSync(root) && read(root).length === 0) return [];
  // fast-glob prunes only by pattern, so `skip` is applied where it reads a folder.
  const fs = { readdirSync: read as unknown as FastGlob.FileSystemAdapter["readdirSync"] };
  return fastGlob()
    .sync(EVERYTHING, {
      cwd: root,
      fs,
      dot: true,
      onlyFiles: false,
      markDirectories: true,
      followSymbolicLinks: false,
      unique: false,
    })
    .filter((path) => !path.endsWith("/"));
}

/** Whether any file or folder under `root` fits a glob. */
export function hasMatch(root: string, glob: string): boolean {
  return (
    fastGlob().sync(glob, { cwd: root, dot: true, onlyFiles: false, followSymbolicLinks: false, suppressErrors: true }).length > 0
  );
}
