import { isDeepStrictEqual } from "node:util";
import { isRecasing } from "../edits.ts";
import { visitLinks } from "../markdown/links.ts";
import { splitPage } from "../markdown/split.ts";
import { applySplices, type Splice } from "../text.ts";
import { setYamlKeys } from "../yaml/write.ts";
import { referenceOf } from "./extract.ts";
import { linksInSource, linksInValue, mapTexts, piecesOf, type ValueLink } from "./header.ts";
import type { Relocation, Resolver } from "./resolve.ts";
import { respell } from "./spell.ts";

/** The old path of what a link on the page at `path` leads to, if after the move it would no longer lead there by itself. */
export function lostTarget(
  { moves, before, after }: Relocation,
  path: string,
  link: Parameters<Resolver>[1],
): string | undefined {
  const old = before(path, link);
  if (old === undefined) return undefined;
  const target = moves.get(old) ?? old;
  // Links ignore case here, but not on a forge's site.
  return isRecasing(old, target) || after(moves.get(path) ?? path, link) !== target ? old : undefined;
}

/** Keeps every link of a file leading where it did, in the style it was written in. Anchors and labels stay. */
export function rewriteLinks(relocation: Relocation, path: string, text: string): string {
  const splicesFor = (source: string, link: ValueLink): Splice[] => {
    const old = lostTarget(relocation, path, referenceOf(link));
    return old === undefined ? [] : [respell({ relocation, path, old, source, link })];
  };
  const rewrite = (source: string, links: readonly ValueLink[]): string =>
    applySplices(
      source,
      links.flatMap((link) => splicesFor(source, link)),
    );

  const splices: Splice[] = [];
  visitLinks(text, (link) => splices.push(...splicesFor(text, link)));
  const { header } = splitPage(text);
  if (!header) return applySplices(text, splices);

  const pieces = piecesOf(text.slice(header.start, header.end)).map(({ source, fields }) => {
    if (!fields) return rewrite(source, linksInSource(source));
    const changes = Object.entries(fields)
      .map(([key, value]) => [key, mapTexts(value, (written) => rewrite(written, linksInValue(key, written)))] as const)
      .filter(([key, value]) => !isDeepStrictEqual(value, fields[key]));
    return changes.length === 0 ? source : setYamlKeys(source, Object.fromEntries(changes), header.line);
  });
  return applySplices(text, [{ ...header, text: pieces.join("") }, ...splices]);
}
