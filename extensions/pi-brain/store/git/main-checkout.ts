import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { ancestorsOf, readBytes, realPath } from "../disk/files.ts";

/** The root of the repository that holds a folder. It does not start git, so it costs nothing at start-up. */
export function findRepositoryRoot(folder: string): string | undefined {
  return [...ancestorsOf(realPath(folder))].find((ancestor) => existsSync(join(ancestor, ".git")));
}

/** For a path in a linked git worktree, the same path in the repository's main checkout. Any other path stays as it is. */
export function inMainCheckout(path: string): string {
  const top = [...ancestorsOf(path)].find((folder) => existsSync(join(folder, ".git")));
  const link = top && readBytes(join(top, ".git"))?.toString();
  const main = link && /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/m.exec(link)?.[1];
  return top && main ? join(realPath(resolve(top, main)), relative(top, path)) : path;
}
