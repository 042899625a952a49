import { ParseError, tryParse } from "../errors.ts";
import { encodeLinkPath, relativeTo } from "../markdown/write.ts";
import { parsePage } from "../pages/frontmatter.ts";
import type { Link } from "../pages/link.ts";
import { pageId } from "../pages/paths.ts";
import { applySplices, type Splice } from "../text.ts";
import { extractLinks, type PlacedLink } from "./extract.ts";
import type { Resolver } from "./resolve.ts";

/** Files on the move, and how links resolve before and after. */
export interface Relocation {
  moves: ReadonlyMap<string, string>;
  before: Resolver;
  after: Resolver;
}

/** Where a link on the page now at `path` must lead after the move, if it would no longer lead there by itself. */
export function lostTarget({ moves, before, after }: Relocation, path: string, link: Link): string | undefined {
  const old = before(path, link);
  if (old === undefined) return undefined;
  const target = moves.get(old) ?? old;
  return after(moves.get(path) ?? path, link) === target ? undefined : target;
}

/** Keeps every link of a page leading where it did, in the style it was written in. Anchors and labels stay. */
export function rewriteLinks(relocation: Relocation, path: string, text: string): string {
  const page = tryParse(() => parsePage(text));
  if (page instanceof ParseError) return text;
  const from = relocation.moves.get(path) ?? path;
  const splices = extractLinks(text, page).flatMap((link): Splice[] => {
    const target = lostTarget(relocation, path, link);
    if (target === undefined) return [];
    const side = relocation.before(path, { kind: link.kind, target: link.target }) ? link : secondSide(text, link);
    return [{ start: side.start, end: side.end, text: spell(side, from, target, relocation.after) }];
  });
  return applySplices(text, splices);
}

/** The `b` of `[[a|b]]`. */
function secondSide(text: string, link: PlacedLink): PlacedLink {
  const target = link.alternative ?? "";
  const start = text.indexOf(target, text.indexOf("|", link.end));
  return { ...link, target, start, end: start + target.length };
}

function spell({ kind, target: written }: Link, from: string, target: string, resolve: Resolver): string {
  const asWritten = (path: string): string => (/\.md$/i.test(written) ? path : path.replace(/\.md$/i, ""));
  const beside = relativeTo(from, target);
  if (kind === "markdown") return encodeLinkPath(asWritten(written.startsWith("/") ? `/${target}` : beside));
  if (written.startsWith(".")) return asWritten(beside);
  if (/^(?:wiki|sources)\//.test(written)) return asWritten(target);
  if (kind !== "wiki") return /\.md$/i.test(written) ? `${pageId(target)}.md` : pageId(target);

  const folders = asWritten(target).split("/");
  for (let length = written.split("/").length; length < folders.length; length++) {
    const ending = folders.slice(-length).join("/");
    if (resolve(from, { kind, target: ending }) === target) return ending;
  }
  return asWritten(target);
}
