import { join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { isPage, isScopeName, toPosix } from "../../core/pages/paths.ts";
import { exists, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context } from "../context.ts";

/** A scope as it was typed, refused if it could not be a folder's name. */
export function checkScope(scope: string): string {
  const name = scope.trim().normalize("NFC");
  if (!isScopeName(name))
    throw new BrainError(`"${scope}" cannot be a scope. Use one word of letters, digits, - and _, such as org.`);
  return name;
}

/** The path in the home of something that exists, typed from the home, from the current folder, or as a page id. */
export function locate({ cwd }: Context, { root }: Home, typed: string): string | undefined {
  const path = toPosix(typed.trim()).replace(/^@|:\d+$/g, "");
  return [resolvePath(root, path), resolvePath(cwd, path), join(root, "wiki", path)]
    .flatMap((file) => [file, `${file}.md`])
    .filter(exists)
    .map((file) => pathWithin(root, realPath(file)))
    .find(Boolean);
}

export function readPage(context: Context, home: Home, typed: string): { path: string; text: string } {
  const path = locate(context, home, typed);
  const text = path && isPage(path) ? readHomeFile(home, path) : undefined;
  if (!path || text === undefined)
    throw new BrainError(`No page at ${typed}. Give its path in the home, such as wiki/org/adrs/name.md; \`ask\` finds it.`);
  return { path, text };
}
