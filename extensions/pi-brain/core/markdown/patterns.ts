// Syntax that is read without loading the parser, where a line by itself is enough. Property tests hold it to the parser.

export interface Wikilink {
  /** Without its anchor. Empty in `[[#Heading]]`. */
  target: string;
  anchor: string;
  /** What follows the `|`. */
  label?: string;
  /** `![[…]]` */
  isEmbed: boolean;
  /** The whole link, as it was written. */
  written: string;
}

const WIKILINK = /(!?)\[\[([^[\]\n]{1,500})\]\]/y;
const WIKILINKS = new RegExp(WIKILINK, "g");
const INLINE_LINK = /!?\[((?:\\.|[^\\[\]]){0,500})\]\(((?:\\.|[^\\()]|\([^()]{0,200}\)){0,2000})\)/g;
const HASHED_HEADING = /^ {0,3}(#{1,6})(?=[ \t]|\r?$)/;

/** The wikilink that starts at an offset. In a table its `|` is written `\|`. */
export function wikilinkAt(text: string, offset = 0): Wikilink | undefined {
  WIKILINK.lastIndex = offset;
  const [written, mark, inside = ""] = WIKILINK.exec(text) ?? [];
  if (written === undefined) return undefined;
  const [destination = "", label] = inside.split(/\\?\|/);
  const [target = "", ...anchor] = destination.split("#");
  return { target: target.trim(), anchor: anchor.join("#").trim(), label: label?.trim(), isEmbed: mark === "!", written };
}

/** The `[label](destination)` that starts at an offset, with neither its title nor its anchor. */
export function inlineLinkAt(text: string, offset: number): { label: string; target: string; written: string } | undefined {
  const [written, label = "", destination = ""] = new RegExp(`^${INLINE_LINK.source}`).exec(text.slice(offset)) ?? [];
  return written === undefined ? undefined : { label, target: /^<?([^<>#"]*)/.exec(destination)?.[1] ?? "", written };
}

/** Each `[label](destination)` of a short text, replaced: by default with its label. */
export function withoutLinks(text: string, replace?: (label: string, destination: string, written: string) => string): string {
  return text.replace(
    INLINE_LINK,
    (written, label: string, destination: string) => replace?.(label, destination, written) ?? label,
  );
}

/** Each wikilink of a short text, replaced: by default with its label, or else its destination. */
export function withoutWikilinks(text: string, replacement?: string): string {
  return text.replace(WIKILINKS, (written, _mark, inside: string) => replacement ?? wikilinkAt(written)?.label ?? inside);
}

/** The start of the fence that a line opens or closes. */
export function fenceOn(line: string): string | undefined {
  return /^\s*(```|~~~)/.exec(line)?.[1];
}

export function withoutComments(text: string): string {
  return text.replace(/<!--(?:(?!<!--).)*?-->/gs, "");
}

export function withoutEscapes(text: string): string {
  return text.replace(/\\([^\w\s])/g, "$1");
}

/** The `#` heading that a line is when it stands by itself. */
export function headingOn(line: string): { level: number; text: string } | undefined {
  const [opening, marks = ""] = HASHED_HEADING.exec(line) ?? [];
  if (opening === undefined) return undefined;
  const text = line.slice(opening.length).trimEnd();
  return { level: marks.length, text: (text.endsWith("#") ? text.replace(/[ \t]#+$/, "") : text).trim() };
}
