import { MAX_FOUND } from "../markdown/blocks.ts";
import { blankGenerated } from "../markdown/generated.ts";
import { type BodyLink, visitLinks } from "../markdown/links.ts";
import { splitPage } from "../markdown/split.ts";
import type { Link } from "../pages/link.ts";
import { lineFinder } from "../text.ts";
import type { Fields } from "../yaml/values.ts";
import { linksInSource, linksInValue, mapTexts, piecesOf, type ValueLink } from "./header.ts";

/** A link with the range of its target in the file. */
export type PlacedLink = Link & Pick<BodyLink, "start" | "end" | "wiki">;

/** A link as the resolver takes it. */
export function referenceOf({ kind, target, wiki }: ValueLink): Pick<Link, "kind" | "target" | "alternative"> {
  const alternative = wiki?.label?.split("#", 1)[0]?.trim();
  return alternative ? { kind, target, alternative } : { kind, target };
}

/** Every link, citation and header reference of a page, in order. Give the header's `fields` if they were read already. */
export function extractLinks(text: string, page?: { fields: Fields }): PlacedLink[] {
  const links: PlacedLink[] = [];
  visitPlaced(text, page?.fields, (link, { start, end, wiki }) => links.push({ ...link, start, end, wiki }));
  return links;
}

/** The first of each of a page's different links, which is all that the catalog keeps. */
export function distinctLinks(text: string, fields?: Fields): Link[] {
  const links = new Map<string, Link>();
  visitPlaced(text, fields, (link) => {
    const key = `${link.kind} ${link.generated ?? ""} ${link.target} ${link.alternative ?? ""}`;
    if (links.size < MAX_FOUND && !links.has(key)) links.set(key, link);
  });
  return [...links.values()];
}

function visitPlaced(text: string, fields: Fields | undefined, visit: (link: Link, place: ValueLink) => void): void {
  const lineAt = lineFinder(text);
  for (const found of headerLinks(text, fields))
    visit({ ...referenceOf(found), line: lineAt(found.start), inHeader: true }, found);
  const handwritten = blankGenerated(text);
  visitLinks(text, (found) => {
    const link: Link = Object.assign(referenceOf(found), { line: lineAt(found.start) });
    if (handwritten[found.start] !== text[found.start]) link.generated = true;
    visit(link, found);
  });
}

function headerLinks(text: string, known: Fields | undefined): ValueLink[] {
  const { header } = splitPage(text);
  if (!header) return [];
  const whole = text.slice(header.start, header.end);
  const links: ValueLink[] = [];
  let offset = header.start;
  for (const { source, fields } of known ? [{ source: whole, fields: known }] : piecesOf(whole)) {
    let from = 0;
    // A target that YAML escapes or folds is not there letter for letter, and takes the place of what precedes it.
    const add = (link: ValueLink): void => {
      from = Math.max(from, source.indexOf(link.target, from + 1));
      links.push({ ...link, start: offset + from, end: offset + from + link.target.length });
    };
    for (const [key, value] of Object.entries(fields ?? {})) {
      from = Math.max(0, `\n${source}`.indexOf(`\n${key}:`)) + key.length;
      mapTexts(value, (written) => {
        linksInValue(key, written).forEach(add);
        return written;
      });
    }
    if (!fields) linksInSource(source).forEach(add);
    offset += source.length;
  }
  return links;
}
