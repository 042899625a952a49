import { blankGenerated } from "../markdown/generated.ts";
import { outlineOf } from "../markdown/outline.ts";
import type { Page } from "../pages/frontmatter.ts";
import { type Link, PAGE_KEYS } from "../pages/link.ts";
import { lineFinder, splitLines } from "../text.ts";

/** A link with the range of its target in the file, for rewriting. */
export interface PlacedLink extends Link {
  start: number;
  end: number;
}

// Every repetition is bounded or stops at the character that would start the next match, so the time is linear.
const WIKILINK = /(?<!\\)\[\[([^[\]\n]{1,500})\]\]/dg;
const INLINE =
  /(?<!\\)\]\( {0,3}(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}))(?: +(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))? {0,3}\)/dg;
const DEFINITION = /^ {0,3}\[[^^[\]\n][^[\]\n]{0,200}\]: {1,3}(?:<([^<>\n]{1,500})>|(\S{1,500}))(?= *\r?$| +["'(])/dgm;
const CITATION =
  /(?<=\(|;\s{1,8})source:\s{1,8}(?:`([^`\n]{1,500})`|([^\n,;:()`]{1,200}?\.md(?=[\s,;)#:])|[^\s,;()`]{1,500}))/dgi;
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:(?! )|\/\/)/i;

/** Every link, citation and header reference of a page. Code holds none. */
export function extractLinks(text: string, page: Page): PlacedLink[] {
  const links = [...headerLinks(text, page), ...(/\]\(|\[\[|\]: |[(\s]source:/i.test(page.body) ? bodyLinks(text, page) : [])];
  const lineAt = lineFinder(text);
  const handwritten = blankGenerated(text);
  return links
    .filter(({ target }) => target !== "")
    .sort((a, b) => a.start - b.start)
    .map((link) => ({
      ...link,
      line: lineAt(link.start),
      ...(handwritten[link.start] !== text[link.start] && { generated: true }),
    }));
}

type Found = Omit<PlacedLink, "line">;

function* headerLinks(text: string, { keys, header }: Page): Generator<Found> {
  for (const { name, scalars } of keys) {
    const kind = name.toLowerCase();
    if (kind !== "sources" && !PAGE_KEYS.includes(kind)) continue;
    for (const scalar of scalars) {
      const target = targetOf(scalar.value);
      if (EXTERNAL.test(target) || /^(?:null|~|none)$/i.test(target) || (kind === "sources" && !isCitable(target))) continue;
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
  const written = /^\[\[(.*)\]\]/.exec(value)?.[1] ?? /^.*?\.md(?=$|[\s,:])/i.exec(bare)?.[0] ?? bare;
  return written.split(/[|#]/, 1)[0]?.trim() ?? "";
}

/** A citation may also be a code path, a URL or free text. Only those into the home can be checked. */
function isCitable(target: string): boolean {
  return /^(?:sources|wiki|log)\//.test(target);
}

function* bodyLinks(text: string, page: Page): Generator<Found> {
  const prose = blankBlocks(text, page.bodyLine);
  const plain = blankInline(prose);
  for (const match of plain.matchAll(WIKILINK)) {
    const [first = "", second] = (match[1] ?? "").split(/\\?\|/);
    const target = first.split("#", 1)[0]?.trim() ?? "";
    const start = match.index + 2 + first.indexOf(target);
    const alternative = second?.split("#", 1)[0]?.trim();
    if (![target, alternative].some((side) => /^https?:/i.test(side ?? ""))) {
      yield { kind: "wiki", target, ...(alternative && { alternative }), start, end: start + target.length };
    }
  }
  for (const { written, start } of [...destinations(plain, INLINE), ...destinations(plain, DEFINITION)]) {
    const path = written.split(/[#?]/, 1)[0] ?? "";
    if (!EXTERNAL.test(path)) yield { kind: "markdown", target: decodePath(path), start, end: start + path.length };
  }
  for (const { written, start, at } of destinations(prose, CITATION)) {
    const target = written.replace(/(?:#.*|:\d[\d-]*|\.)$/, "");
    if (plain[at] === prose[at] && isCitable(target)) yield { kind: "citation", target, start, end: start + target.length };
  }
}

function* destinations(text: string, pattern: RegExp): Generator<{ written: string; start: number; at: number }> {
  for (const match of text.matchAll(pattern)) {
    const range = match.indices?.[1] ?? match.indices?.[2];
    if (range) yield { written: text.slice(...range), start: range[0], at: match.index };
  }
}

function decodePath(path: string): string {
  return path
    .replace(/\\([^\w\s])/g, "$1")
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

/** Blanks the header and the code blocks. Offsets stay as they were. */
function blankBlocks(text: string, bodyLine: number): string {
  const lines = splitLines(text);
  for (const { line, end } of [{ line: 1, end: bodyLine }, ...outlineOf(text).code]) {
    for (let index = line - 1; index < Math.min(end - 1, lines.length); index++)
      lines[index] = "\n".padStart(lines[index]?.length ?? 1);
  }
  return lines.join("");
}

/** Blanks code spans and comments. */
function blankInline(text: string): string {
  const span = /(?<![`\\])(`{1,5})(?!`)(?:[^\n]|\n(?!\r?\n)){1,1000}?(?<!`)\1(?!`)|<!--(?:(?!<!--).)*?-->/gs;
  return text.replace(span, (code) => " ".repeat(code.length));
}
