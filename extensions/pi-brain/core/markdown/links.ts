import type { Token } from "markdown-it";
import { type Block, visitBlocks } from "./blocks.ts";
import { type Wikilink, wikilinkAt } from "./patterns.ts";
import { readingParser } from "./syntax.ts";

/** A link that may lead to a file. Definitions, images and HTML's `href` and `src` are of the kind `markdown`. */
export interface BodyLink {
  kind: "markdown" | "wiki" | "citation";
  /** Decoded, and without its anchor. */
  target: string;
  /** The range in which the target is written. */
  start: number;
  end: number;
  /** It is written as an address, with percent signs and escapes. */
  isAddress?: true;
  /** A wikilink's parts, and the offset at which it opens. */
  wiki?: Wikilink & { from: number; isInTable?: boolean };
}

export const isExternal = (target: string): boolean => /^(?:[a-z][a-z\d+.-]*:(?! )|\/\/)/i.test(target);

/** Text without any of these is not parsed at all. */
const MAY_LINK = /\](?:\(|:\s*)(?!https?:|#|\s*$)|\[\[|source:|(?:href|src)\s*=/i;
const HTML_ADDRESS = /^<(?:a|img|source|video|audio)\b[^<>]*?\s(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/di;
/** The parser's memory grows with a paragraph, so one longer than this is read in pieces. */
const MAX_PIECE = 100_000;

/** Every link of a file's body that is neither to the web nor within the page, in order. Code and comments hold none. */
export function visitLinks(text: string, visit: (link: BodyLink) => void): void {
  if (!MAY_LINK.test(text)) return;
  visitBlocks(text, (block) => {
    const { type } = block.token;
    if (type === "fence" || type === "code_block" || !MAY_LINK.test(text.slice(block.from, block.to))) return;
    const source = block.source();
    if (type === "html_block" && /^[^<]*<(?:pre|script|style|textarea)\b/i.test(source)) return;
    const visitLocal = (link: BodyLink): void => {
      if (link.wiki && type === "tr_open") link.wiki.isInTable = true;
      if (link.target !== "" && (link.wiki ? !isWebLink(link.wiki) : !isExternal(text.slice(link.start, link.end)))) visit(link);
    };
    if (type !== "reference_definition" || !visitDefinition(source, block, visitLocal)) visitProse(source, block, visitLocal);
  });
}

/** The same as a list, for a short text. */
export function linksIn(text: string): BodyLink[] {
  const links: BodyLink[] = [];
  visitLinks(text, (link) => links.push(link));
  return links;
}

const isWebLink = ({ target, label = "" }: Wikilink): boolean => /^https?:/i.test(target) || /^https?:/i.test(label);

/** Returns false for a footnote, or `[name]: [[Page]]`, which only look like definitions. */
function visitDefinition(source: string, { from }: Block, visit: (link: BodyLink) => void): boolean {
  const start = /^[^[]*\[(?!\^)(?:\\.|[^\\\]])*\]:\s*(?!\s|\[\[)/s.exec(source)?.[0].length;
  if (start === undefined) return false;
  const { pos } = readingParser().helpers.parseLinkDestination(source, start, source.length);
  visit(addressIn(source, start, pos, from));
  return true;
}

function visitProse(source: string, { from }: Block, visit: (link: BodyLink) => void): void {
  for (let start = 0; start < source.length; ) {
    const window = source.slice(start, start + MAX_PIECE);
    const cuts = start + MAX_PIECE < source.length ? ["\n", " [", " "].map((mark) => window.lastIndexOf(mark)) : [];
    const piece = window.slice(
      0,
      cuts.find((cut) => cut > MAX_PIECE / 2),
    );
    for (const link of linksInProse(piece, from + start)) visit(link);
    start += piece.length;
  }
}

function linksInProse(source: string, offset: number): BodyLink[] {
  const parser = readingParser();
  const { helpers } = parser;
  const pushed: { token: Token; at: number; start: number; end: number }[] = [];
  // markdown-it gives no offsets, but it reads a link's destination just before it pushes the link's token.
  let [start, end] = [0, 0];
  const parseLinkDestination: typeof helpers.parseLinkDestination = (text, from, max) => {
    const result = helpers.parseLinkDestination(text, from, max);
    [start, end] = [from, result.ok ? result.pos : from];
    return result;
  };
  const watched = Object.create(parser, { helpers: { value: { ...helpers, parseLinkDestination } } });
  const state = new parser.inline.State(source, watched, {}, []);
  const push = state.push.bind(state);
  state.push = (type, tag, nesting) => {
    const token = push(type, tag, nesting);
    pushed.push({ token, at: state.pos, start, end });
    return token;
  };
  parser.inline.tokenize(state);
  const links = pushed.map(({ token: { type, markup, content }, at, start, end }) => {
    if (type === "image" || (type === "link_open" && markup === "")) return addressIn(source, start, end, offset);
    if (type === "wikilink") return wikilinkIn(source, at, offset);
    if (type === "citation") return citationOf(content, offset + at + markup.length);
    return type === "html_inline" ? attributeIn(content, offset + at) : undefined;
  });
  return links.filter((link) => link !== undefined).sort((a, b) => a.start - b.start);
}

/** The wikilink that opens at `at` of a text that starts at `offset` of its file. */
export function wikilinkIn(source: string, at: number, offset: number): BodyLink | undefined {
  const wiki = wikilinkAt(source, at);
  if (!wiki) return undefined;
  const start = offset + source.indexOf(wiki.target, at + (wiki.isEmbed ? 3 : 2));
  return { kind: "wiki", target: wiki.target, start, end: start + wiki.target.length, wiki: { ...wiki, from: offset + at } };
}

function citationOf(written: string, start: number): BodyLink {
  const target = /^.*?\.md(?=$|[#:])/i.exec(written)?.[0] ?? written.replace(/(?:#.*|:\d[\d-]*)$/, "");
  return { kind: "citation", target, start, end: start + target.length };
}

function attributeIn(tag: string, offset: number): BodyLink | undefined {
  const range = HTML_ADDRESS.exec(tag)?.indices?.findLast(Boolean);
  return range && addressIn(tag, ...range, offset);
}

function addressIn(source: string, start: number, end: number, offset: number): BodyLink {
  if (source[start] === "<" && source[end - 1] === ">") [start, end] = [start + 1, end - 1];
  const [path = ""] = source.slice(start, end).split(/\\?(?:(?<!&)#|\?)/, 1);
  const target = readingParser()
    .utils.unescapeAll(path)
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
  return { kind: "markdown", isAddress: true, target, start: offset + start, end: offset + start + path.length };
}
