import { posix } from "node:path";
import type { Entry } from "../pages/entry.ts";
import { textOf } from "../yaml/values.ts";

// A citation and a page meet in a name: `ADR 0012` and `0012-use-postgres.md` both give `adr-12`.

const NUMBER = /\b(?:(?:adrs?|decisions?)[-_ /#]{0,2}|([a-z]{2,10})-)0*(\d{1,4})(?!\d|\.\d)/gi;
/** A word that is plainly a page's name, by what stands around it or by its hyphens. */
const SLUG =
  /(?<=\[\[|(?:adrs?|decisions|records)\/)[\p{L}\p{N}_-]{3,100}|(?<![\w-])(?:[\w-]{3,100}(?=\.md\b)|[a-z\d]{1,20}(?:-[a-z\d]{1,20}){2,15})/giu;
const NUMBERED_FILE = /^(?:([a-z]{2,10})[-_ ]?)?0*(\d{1,4})(?![\d]|[-_.]\d\d[-_.]\d\d)/;
const COMMON_NAME = /^(?:readme|index)$/;

/** The names by which a text may be citing pages. Most name nothing. */
export function citationsIn(text: string): Set<string> {
  const names = new Set(text.match(SLUG)?.map((slug) => slug.toLowerCase()));
  for (const [, series = "adr", number] of text.matchAll(NUMBER)) names.add(`${series.toLowerCase()}-${number}`);
  return names;
}

/** Matches every text that cites one of the names, and few others, many times faster than `citationsIn` reads it. */
export function hintOfCitation(names: Iterable<string>): RegExp {
  const hints = [...names].map((name) => {
    const series = /^([a-z]{2,10})-\d{1,4}$/.exec(name)?.[1];
    if (series) return series === "adr" ? "(?:adr|decision)s?[-_ /#]{0,2}\\d" : `${series}-\\d`;
    return name.replace(/[^\p{L}\p{N}_-]/gu, ".");
  });
  return new RegExp([...new Set(hints)].join("|"), "i");
}

/** `docs/adr/0012-use-postgres.md` → `0012-use-postgres`. A page with a folder of its own goes by the folder. */
export function fileNameOf(path: string): string {
  const { dir, name } = posix.parse(path.toLowerCase());
  return COMMON_NAME.test(name) ? posix.basename(dir) : name;
}

/** Where a page was imported from, as a path in its repository, or "". */
export const originalOf = ({ fields }: Entry): string => textOf(fields, "imported_from");

/** The names by which a page is cited. */
export function namesOf(page: Entry): string[] {
  const files = [page.path, originalOf(page)].filter(Boolean).map(fileNameOf);
  const numbers = [...files, /^adr[-_ ]?\d+/.exec(page.title.toLowerCase())?.[0] ?? ""].flatMap((name) => {
    const [, series = "adr", number] = NUMBERED_FILE.exec(name) ?? [];
    return number ? [`${series}-${number}`] : [];
  });
  return [...new Set([...files, ...numbers])];
}
