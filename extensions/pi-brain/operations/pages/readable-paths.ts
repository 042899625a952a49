import { join, relative } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { escapeRegExp } from "../../core/text.ts";
import { realPath } from "../../store/disk/files.ts";
import { hasFile } from "../../store/home/files.ts";
import { findPersonalHome, type Home } from "../../store/home/home.ts";
import { type Context, optionalHome } from "../context.ts";

/** The start of a path in a home. In a citation or a link it is page text, which has to stay as it is. */
const PATH_START =
  /(?<![\p{L}\p{N}_./~-]|source: `?|\]\(|\[\[)(?=((?:wiki|sources)\/(?:.{1,400}?\.(?:md|markdown)\b|[^\s:,;)`"]+)))/giu;

/** What leads from a folder to a home, such as `../brain/`. */
export function wayTo({ root }: Home, cwd: string): string {
  const way = relative(realPath(cwd), root);
  return way === "" ? "" : toPosix(join(way.length < root.length ? way : root, "/"));
}

function teamHome(context: Context): Home | undefined {
  try {
    return optionalHome(context);
  } catch (error) {
    // The text is then the message about the broken pointer.
    if (!(error instanceof BrainError)) throw error;
    return undefined;
  }
}

/**
 * Text for a model, whose tools open files from its own folder: `wiki/shop/adrs/x.md` becomes `../brain/wiki/shop/adrs/x.md`.
 * Background work is left with the home's paths, since what it writes is committed.
 */
export function forModel(context: Context, text: string, team = teamHome(context)): string {
  if (context.actor === "background") return text;
  const homes = [team, findPersonalHome(context.env)];
  return text.replace(PATH_START, (_, found: string) => {
    const paths = [found, found.replace(/[\s:,;)`"].*/, "")].map((path) => path.replace(/\.$/, ""));
    const home = homes.find((candidate) => candidate && paths.some((path) => hasFile(candidate, path)));
    return home ? wayTo(home, context.cwd) : "";
  });
}

/** The way back, for a citation, a link or a quoted header value in which a model repeats a path as it was given. */
export function withHomePaths({ cwd }: Context, home: Home, text: string): string {
  const way = wayTo(home, cwd);
  const given = new RegExp(`(source: \`?|"|\\[\\[|\\]\\(<?)${escapeRegExp(way)}(?=wiki/|sources/)`, "g");
  // A Markdown link starts from its own page, unless it starts with `/`.
  return text.replace(given, (_, before: string) => (before.startsWith("](") ? `${before}/` : before));
}
