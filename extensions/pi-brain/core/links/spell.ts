import { posix } from "node:path";
import { linksIn } from "../markdown/links.ts";
import type { Wikilink } from "../markdown/patterns.ts";
import { encodeLinkPath, escapeMarkdown, relativeTo } from "../markdown/write.ts";
import { isMarkdown, pageId, withoutEnding } from "../pages/paths.ts";
import type { Splice } from "../text.ts";
import { linksInValue, type ValueLink } from "./header.ts";
import { foldName, type Relocation } from "./resolve.ts";

/** A link in `source`, on the page at `path`, that led to `old` and would go astray. Both paths are those before the move. */
interface Stray {
  relocation: Relocation;
  path: string;
  old: string;
  source: string;
  link: ValueLink;
}

/** A wikilink has no escapes, so a name with one of these needs a Markdown link. */
const NOT_IN_WIKILINK = /[[\]|#^`<\\\n]|%%|^\s|\s$/;

/** The edit that makes a link lead to its target's new path. */
export function respell(stray: Stray): Splice {
  const { relocation, path, old, source, link } = stray;
  const { kind, target: written, start, end, wiki } = link;
  const [from, to] = [relocation.moves.get(path) ?? path, relocation.moves.get(old) ?? old];
  if (wiki) return respellWikilink(stray, wiki, from, to);
  if (link.isAddress) {
    const address = written.startsWith("/") ? `/${to}` : relativeTo(from, to);
    const spellings = [withEndingOf(written, address), address];
    const spelled = spellings.find((target) => relocation.after(from, { kind, target }) === to) ?? address;
    return { start, end, text: encodeLinkPath(spelled) };
  }
  // Each spelling is read back, so that no name can make a link mean something else.
  const leadsThere = ([read]: readonly ValueLink[]): boolean => read !== undefined && relocation.after(from, read) === to;
  if (kind !== "citation") {
    const reads = (target: string): boolean =>
      leadsThere(linksInValue(kind, source.slice(0, start) + target + source.slice(end)));
    return { start, end, text: spellingsOf(written, from, to).find(reads) ?? markdownLink(pageId(to), from, to) };
  }
  const isQuoted = source[start - 1] === "`";
  const cited = /^[\p{L}\p{N}/_-]+\.\w+$/u.test(to) ? withEndingOf(written, to) : `\`${to}\``;
  if (leadsThere(linksIn(`(source: ${cited})`))) return { start, end, text: isQuoted ? cited.replaceAll("`", "") : cited };
  const stop = isQuoted ? source.indexOf("`", end) + 1 : end;
  return { start: start - Number(isQuoted), end: stop, text: markdownLink(to, from, to) };
}

function respellWikilink(
  { relocation, path, old, link }: Stray,
  wiki: NonNullable<ValueLink["wiki"]>,
  from: string,
  to: string,
): Splice {
  const { kind } = link;
  // Older homes put the target last.
  const isReversed = relocation.before(path, { kind, target: wiki.target }) === undefined;
  const [written = "", ...heading] = isReversed ? (wiki.label ?? "").split("#") : [wiki.target, wiki.anchor];
  const anchor = heading.join("#") && `#${heading.join("#")}`;
  const label = isReversed ? wiki.target : (wiki.label ?? ownWords(wiki, old, relocation.names?.get(old) ?? []));
  const target = spellingsOf(written.trim(), from, to, true).find(
    (spelled) => !NOT_IN_WIKILINK.test(spelled) && relocation.after(from, { kind, target: spelled }) === to,
  );
  const whole = { start: wiki.from, end: wiki.from + wiki.written.length };
  const mark = wiki.isEmbed ? "!" : "";
  if (target === undefined) return { ...whole, text: mark + markdownLink(label ?? nameOf(to), from, to, anchor) };
  if (wiki.label !== undefined && !isReversed) return { start: link.start, end: link.end, text: target };
  const bar = wiki.isInTable ? "\\|" : "|";
  const keepsOrder = isReversed && relocation.after(from, { kind, target: wiki.target }) === undefined;
  const sides = keepsOrder
    ? [label, target + anchor]
    : [target + anchor, ...(label === undefined || label === target ? [] : [label])];
  return { ...whole, text: `${mark}[[${sides.join(bar)}]]` };
}

/** The words of a link that is written as a title or an alias. They are prose, unlike a file's name, and must stay. */
function ownWords({ target, isEmbed }: Wikilink, old: string, names: readonly string[]): string | undefined {
  if (isEmbed || nameOf(target) === nameOf(old)) return undefined;
  return names.includes(target) || foldName(nameOf(target)) !== foldName(nameOf(old)) ? target : undefined;
}

/** The ways to name a path in a wikilink or a header, those most like the old one first. */
function spellingsOf(written: string, from: string, to: string, isWiki = false): string[] {
  const folders = to.split("/");
  const endings = folders.map((_, index) => folders.slice(-index - 1).join("/")).slice(written.split("/").length - 1);
  const inStyle = /^(?:wiki|sources)\//.test(written) ? [to] : isWiki ? endings : [to.replace(/^wiki\//, "")];
  const paths = [...(written.startsWith(".") ? [relativeTo(from, to)] : inStyle), to, `/${to}`];
  return paths.flatMap((spelled) => [withEndingOf(written, spelled), spelled]);
}

const nameOf = (path: string): string => withoutEnding(posix.basename(path));

const withEndingOf = (written: string, path: string): string => (isMarkdown(written) ? path : withoutEnding(path));

function markdownLink(label: string, from: string, to: string, anchor = ""): string {
  return `[${escapeMarkdown(label)}](${encodeLinkPath(relativeTo(from, to))}${anchor && `#${encodeLinkPath(anchor.slice(1))}`})`;
}
