import { applySplices, lineFinder } from "../text.ts";
import { MAX_FOUND, type Place, visitBlocks } from "./blocks.ts";
import { headingOn } from "./patterns.ts";
import { splitPage } from "./split.ts";

export interface Heading extends Place {
  level: number;
  text: string;
}

export interface Section {
  heading: Heading;
  /** Everything up to the next heading of the same or a higher level. */
  text: string;
}

/** A line that opens a heading or a fence, or else may change what such a line means: HTML, or an underline. */
const TELLING_LINE =
  /(?<![^\n])( {0,3})(?:(#)|(`{3,}(?![^\n]*`)|~{3,})|<(?!a name="[^"\n]*"><\/a>)|(?:=+|-+)[ \t\r]*(?![^\n]))[^\n]*/g;

/** The gist, the sections and the index all ask about one page in a row. */
let last: { text: string; headings: readonly Heading[] } | undefined;

/** The headings of a file that are in no quote or list, by CommonMark's rules. */
export function headingsOf(text: string): readonly Heading[] {
  // Short texts, such as a section of that page, would only push it out.
  if (text.length < 100_000) return scanHeadings(text) ?? parseHeadings(text);
  if (last?.text !== text) last = { text, headings: scanHeadings(text) ?? parseHeadings(text) };
  return last.headings;
}

export function parseHeadings(text: string): Heading[] {
  const headings: Heading[] = [];
  visitBlocks(
    text,
    ({ token, line, end, from, to }, opening) => {
      if (opening?.type !== "heading_open" || opening.level > 0) return;
      headings.push({ level: Number(opening.tag[1]), text: token.content.trim(), line, end, from, to });
    },
    () => headings.length > MAX_FOUND,
  );
  return headings;
}

/** Several times faster than the parser, for the plain pages that most are. Gives up where only the parser can tell. */
export function scanHeadings(text: string): Heading[] | undefined {
  const { bodyStart } = splitPage(text);
  const body = text.slice(bodyStart);
  const lineAt = lineFinder(text);
  const headings: Heading[] = [];
  let fence: { indent: string; marks: string; from: number } | undefined;
  for (const { 0: written, 1: indent = "", 2: hash, 3: marks, index } of body.matchAll(TELLING_LINE)) {
    if (headings.length > MAX_FOUND) break;
    if (fence) {
      if (!marks?.startsWith(fence.marks) || written.trim() !== marks) continue;
      if (fence.indent && (indent !== fence.indent || !staysIndented(body.slice(fence.from, index), indent))) return undefined;
      fence = undefined;
    } else if (written.includes("|") || /\r./.test(written) || (!marks && (!hash || indent))) {
      return undefined;
    } else if (marks) {
      fence = { indent, marks, from: index + written.length };
    } else {
      const heading = headingOn(written);
      const from = bodyStart + index;
      const [line, to] = [lineAt(from), Math.min(text.length, from + written.length + 1)];
      if (heading) headings.push({ level: heading.level, text: heading.text, line, end: line + 1, from, to });
    }
  }
  return fence?.indent ? undefined : headings;
}

/** Such a fence ends at the same line whether or not it is in a list. */
function staysIndented(code: string, indent: string): boolean {
  return !new RegExp(String.raw`\n(?!${indent}|[ \r]*(?:\n|$))|\n[ \t]*(?:\x60{3}|~{3})`).test(code);
}

/** The first section below the title whose heading matches. */
export function findSection(text: string, name: RegExp): Section | undefined {
  const headings = headingsOf(text);
  const matching = headings.filter((heading) => name.test(heading.text.replace(/^[\d.*_\s]+|[*_:\s]{1,5}$/g, "")));
  const heading = matching.find(({ level }) => level > 1) ?? matching.find((other) => other !== headings[0]);
  const next = heading && headings.find((other) => other.line > heading.line && other.level <= heading.level);
  return heading && { heading, text: text.slice(heading.to, next?.from) };
}

/** Puts a block first in a section, if the text has that section. */
export function addUnder(text: string, name: RegExp, block: string): string {
  const at = findSection(text, name)?.heading.to;
  return at === undefined ? text : `${text.slice(0, at)}\n${block}\n${text.slice(at)}`;
}

/** A text cut before each of the given headings. The first piece is what precedes them. */
export function splitAt(text: string, headings: readonly Heading[]): string[] {
  return [0, ...headings.map(({ from }) => from)].map((from, index) => text.slice(from, headings[index]?.from));
}

/** A file's body without its headings. */
export function withoutHeadings(text: string): string {
  const places = [{ from: 0, to: splitPage(text).bodyStart }, ...headingsOf(text)];
  return applySplices(
    text,
    places.map(({ from, to }) => ({ start: from, end: to, text: "" })),
  );
}

/** The top-level heading that a body opens with, if any, and what follows it. */
export function splitTitle(body: string): { title?: string; rest: string } {
  // A title ends before the first blank line after it.
  const [first] = headingsOf(/^\s*.*?(?:\n\s*\n|$)/s.exec(body)?.[0] ?? "");
  const isTitle = first?.level === 1 && body.slice(0, first.from).trim() === "";
  return isTitle ? { title: first.text, rest: body.slice(first.to).replace(/^\s*\n/, "") } : { rest: body };
}
