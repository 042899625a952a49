import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { ancestorsOf, readBytes, realPath } from "../disk/files.ts";

/** For a path in a linked git worktree, the same path in the repository's main checkout. Any other path stays as it is. */
export function inMainCheckout(path: string): string {
  const top = [...ancestorsOf(path)].find((folder) => existsSync(join(folder, ".git")));
  const link = top && readBytes(join(top, ".git"))?.toString();
  const main = link && /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/m.exec(link)?.[1];
  return top && main ? join(realPath(resolve(top, main)), relative(top, path)) : path;
}
