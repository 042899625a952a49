import { join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { isPage, isScopeName, pageId, toPosix } from "../../core/pages/paths.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { exists, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { walk } from "../../store/disk/walk.ts";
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

/** Like `locate`, and also finds a page by a unique ending of its path, such as `use-postgres` or `adrs/use-postgres.md`. */
export function locateByName(context: Context, home: Home, typed: string): string | undefined {
  const exact = locate(context, home, typed);
  if (exact) return exact;
  const plain = (path: string): string =>
    `/${path
      .normalize("NFC")
      .toLowerCase()
      .replace(/\.(?:md|markdown)$/, "")}`;
  const ending = plain(toPosix(typed.trim()).replace(/^@|^\[\[|\]\]$|:\d+$/g, ""));
  const pages = walk(join(home.root, "wiki"))
    .map((path) => `wiki/${path}`)
    .filter(isPage)
    .sort();
  const whole = pages.filter((path) => plain(path).endsWith(ending));
  // An imported ADR's number may be left off.
  const matches =
    whole.length > 0
      ? whole
      : pages.filter((path) =>
          plain(path)
            .replace(/\/(?:[a-z]+-)?\d+-(?=[^/]+$)/, "/")
            .endsWith(ending),
        );
  if (matches.length <= 1) return matches[0];
  throw new BrainError(joinLines(`"${typed}" fits ${matches.length} pages. Give more of its path:`, firstLines(matches, 10)));
}

export function readPage(context: Context, home: Home, typed: string): { path: string; text: string } {
  const path = locateByName(context, home, typed);
  const text = path && isPage(path) ? readHomeFile(home, path) : undefined;
  if (!path || text === undefined)
    throw new BrainError(
      `No page at ${typed}. Give its path in the home or a unique ending of it, such as adrs/name; \`ask\` finds it.`,
    );
  return { path, text };
}

/** The path of a page that may have been deleted, in which case it must be given whole, or as its id. */
export function pathOfPage(context: Context, home: Home, typed: string): string {
  const found = locateByName(context, home, typed);
  if (found && isPage(found)) return found;
  const given = toPosix(typed.trim());
  const path = isPage(given) ? given : `wiki/${pageId(given)}.md`;
  return !found && isPage(path) && given.includes("/") ? path : readPage(context, home, typed).path;
}
