import { headingOn, withoutComments, withoutEscapes, withoutLinks } from "../markdown/patterns.ts";
import { pageOf } from "../markdown/pdf-pages.ts";
import { clip, oneLine } from "../text.ts";
import type { SearchDocument } from "./document.ts";
import type { WeighedQuery } from "./rank.ts";
import { termsOf } from "./terms.ts";

const SNIPPET_LENGTH = 280;
const LEAD_LENGTH = 60;

export interface Passage {
  /** The 1-based line in the file. */
  line: number;
  /** In a snapshot of a PDF, the page to cite. */
  page?: number;
  snippet: string;
}

/** The text at a line of the body, cut to the part that matches. A short line is followed by those after it. */
export function passageAt(query: WeighedQuery, document: SearchDocument, bodyLine: number): Passage {
  const upTo = document.body.split("\n", bodyLine + 12);
  const page = pageOf(upTo.slice(0, bodyLine + 1));
  const lines = upTo.slice(bodyLine).map(readable);
  const blank = Math.max(0, lines.findIndex(Boolean));
  const [first = "", ...following] = lines.slice(blank);
  const start = first.length > SNIPPET_LENGTH ? bestStart(query, first) : 0;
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

function readable(line: string): string {
  return oneLine(withoutEscapes(withoutLinks(withoutComments(line).replace(/<a name="[^"<>]*"><\/a>/g, ""))));
}

/** Where to start in a long line, so that the snippet holds the most of the question. */
function bestStart({ weights }: WeighedQuery, line: string): number {
  const pieces = [...line.matchAll(/\S{1,40}/g)]
    .map((piece) => ({ at: piece.index, terms: termsOf(piece[0]).filter((term) => weights.has(term)) }))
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
