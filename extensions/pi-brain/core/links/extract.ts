import { blankGenerated } from "../markdown/generated.ts";
import { type BodyLink, isExternal, visitLinks } from "../markdown/links.ts";
import { wikilinkAt } from "../markdown/patterns.ts";
import type { Page } from "../pages/frontmatter.ts";
import { type Link, PAGE_KEYS } from "../pages/link.ts";
import { lineFinder } from "../text.ts";

/** A link with the range of its target in the file, for rewriting. */
export type PlacedLink = Link & Pick<BodyLink, "start" | "end" | "wiki">;

/** Every link, citation and header reference of a page, in order. */
export function extractLinks(text: string, page: Pick<Page, "keys" | "header">): PlacedLink[] {
  const links: PlacedLink[] = [];
  const lineAt = lineFinder(text);
  const handwritten = blankGenerated(text);
  const add = (link: Omit<PlacedLink, "line">): void => {
    const alternative = link.wiki?.label?.split("#", 1)[0]?.trim();
    const isGenerated = handwritten[link.start] !== text[link.start];
    links.push({
      ...link,
      ...(alternative && { alternative }),
      line: lineAt(link.start),
      ...(isGenerated && { generated: true }),
    });
  };
  for (const link of headerLinks(text, page)) if (link.target !== "") add(link);
  visitLinks(text, add);
  return links;
}

function* headerLinks(text: string, { keys, header }: Pick<Page, "keys" | "header">): Generator<Omit<PlacedLink, "line">> {
  for (const key of keys) {
    const kind = key.name.toLowerCase();
    if (kind !== "sources" && !PAGE_KEYS.includes(kind)) continue;
    for (const scalar of key.scalars) {
      const target = targetOf(scalar.value);
      if (isExternal(target) || /^(?:null|~|none)$/i.test(target) || (kind === "sources" && !isCitable(target))) continue;
      const offset = (header?.start ?? 0) + scalar.start;
      const start = offset + Math.max(0, text.slice(offset, offset + scalar.end - scalar.start).indexOf(target));
      yield { kind, target, start, end: start + target.length };
    }
  }
}

/** A header's value without its wikilink brackets, label, anchor, line or remark: `sources/a (1).md:7 (why)` → `sources/a (1).md` */
function targetOf(value: string): string {
  // Brackets that the name goes on after, as in `a (1).md`, are no remark.
  const bare = value.split(/ \((?![^()]{0,100}\)\.\w)/, 1)[0] ?? "";
  const written = wikilinkAt(value)?.target ?? /^.*?\.md(?=$|[\s,:])/i.exec(bare)?.[0] ?? bare;
  return written.split(/[|#]/, 1)[0]?.trim() ?? "";
}

/** A citation may also be a code path, a URL or free text. Only those into the home can be checked. */
function isCitable(target: string): boolean {
  return /^(?:sources|wiki|log)\//.test(target);
}
