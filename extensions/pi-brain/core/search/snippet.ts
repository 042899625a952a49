import { fenceOn, headingOn } from "../markdown/patterns.ts";
import { pageOf } from "../markdown/pdf-pages.ts";
import { clip } from "../text.ts";
import type { SearchDocument } from "./document.ts";
import type { Language } from "./languages.ts";
import { isLinkList, readable } from "./prose.ts";
import { scannerOf, termsOf } from "./terms.ts";
import type { WeighedQuery } from "./weigh.ts";

export const SNIPPET_LENGTH = 280;
const LEAD_LENGTH = 60;
const LINES_AHEAD = 40;
const MAX_LINE_LENGTH = 50_000;

export interface Passage {
  /** The 1-based line in the file. */
  line: number;
  /** In a snapshot of a PDF, the page to cite. */
  page?: number;
  snippet: string;
}

/** The text at a line of the body, cut to the part that matches. A short line is followed by those after it. */
export function passageAt(query: WeighedQuery, document: SearchDocument, matchLine: number): Passage {
  const all = document.body.split("\n", matchLine + LINES_AHEAD).map((line) => nearMatch(query, line, document.language));
  const isProse = (line: string): boolean => !isLinkList(line) && !headingOn(line) && /\p{L}/u.test(readable(line));
  const hasProse = all.some(isProse);
  // Where the match is in a list of links, the text before the list says more about the page.
  const before = hasProse && isLinkList(all[matchLine] ?? "") ? all.slice(0, matchLine).findLastIndex(isProse) : -1;
  const bodyLine = before === -1 ? matchLine : paragraphStart(all, before);
  const page = pageOf(all.slice(0, bodyLine + 1));
  // Code that follows is no part of the sentence before it.
  const fence = all.findIndex((line, index) => index > bodyLine && fenceOn(line));
  const end = fence !== -1 && all.slice(bodyLine, fence).some(isProse) ? fence : undefined;
  const lines = firstLines(all.slice(bodyLine, end), (line) =>
    hasProse && isLinkList(line) && !headingOn(line) ? "" : readable(line),
  );
  const blank = Math.max(0, lines.findIndex(Boolean));
  const [first = "", ...following] = lines.slice(blank);
  const start = first.length > SNIPPET_LENGTH ? bestStart(query, first, document.language) : 0;
  // A heading says little by itself, so the passage runs on to the end of the first section that has text.
  const firstText = headingOn(first) ? following.findIndex((line) => line !== "" && !headingOn(line)) : -1;
  const nextSection = following.findIndex((line, index) => index > firstText && headingOn(line));
  const text = [first.slice(start), ...following.slice(0, nextSection === -1 ? undefined : nextSection)]
    .filter(Boolean)
    .map((line) => (headingOn(line) ? `${headingOn(line)?.text}:` : line))
    .join(" ");
  return {
    line: document.bodyLine + bodyLine + blank,
    ...(page && { page }),
    snippet: clip(`${page ? `(p. ${page}) ` : ""}${start > 0 ? "…" : ""}${text}`, SNIPPET_LENGTH).toWellFormed(),
  };
}

/** Lines as `read` gives them, up to where those after the first fill a snippet. */
function firstLines(lines: readonly string[], read: (line: string) => string): string[] {
  const texts: string[] = [];
  let length: number | undefined;
  for (const line of lines) {
    const text = read(line);
    texts.push(text);
    if (text) length = length === undefined ? 0 : length + text.length;
    if (length && length > 2 * SNIPPET_LENGTH) break;
  }
  return texts;
}

/** Of a huge line, only the part around its first match is looked at. */
function nearMatch({ weights }: WeighedQuery, line: string, language?: Language): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  let first: number | undefined;
  scannerOf(language).scan(line, (term, offset) => {
    if (weights.has(term)) first ??= offset;
  });
  const start = Math.max(0, (first ?? 0) - SNIPPET_LENGTH);
  return line.slice(start, start + MAX_LINE_LENGTH);
}

function paragraphStart(lines: readonly string[], line: number): number {
  return Math.max(line - 2, lines.slice(0, line).findLastIndex((earlier) => earlier.trim() === "" || headingOn(earlier)) + 1);
}

/** Where to start in a long line, so that the snippet holds the most of the question. */
function bestStart({ weights }: WeighedQuery, line: string, language?: Language): number {
  const pieces = [...line.matchAll(/\S{1,40}/g)]
    .map((piece) => ({ at: piece.index, terms: termsOf(piece[0], language).filter((term) => weights.has(term)) }))
    .filter(({ terms }) => terms.length > 0);
  let best = { at: 0, score: 0 };
  for (const [index, { at }] of pieces.entries()) {
    const near = pieces.slice(index, index + 40).filter((piece) => piece.at < at + SNIPPET_LENGTH - LEAD_LENGTH - 20);
    const score = [...new Set(near.flatMap(({ terms }) => terms))].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    if (score > best.score) best = { at, score };
  }
  if (best.at <= LEAD_LENGTH) return 0;
  return Math.min(best.at, line.indexOf(" ", best.at - LEAD_LENGTH) + 1 || best.at);
}
