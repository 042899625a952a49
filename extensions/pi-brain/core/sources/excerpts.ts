import { pageOf, splitPages } from "../markdown/pdf-pages.ts";
import type { SearchDocument } from "../search/document.ts";
import { rankDocuments } from "../search/loose.ts";
import { cutText } from "./document.ts";

/** About 3,000 tokens. */
const MAX_LENGTH = 12_000;
const PART_LENGTH = 1400;
/** A part that scores under this share of the best one only costs tokens. */
const MIN_SHARE = 0.3;

export interface FileText {
  path: string;
  text: string;
  /** It was converted, so its lines are not the file's. */
  isConverted: boolean;
}

export interface Excerpt {
  path: string;
  /** 1-based, and absent for a converted file. */
  line?: number;
  /** For a PDF. */
  page?: number;
  text: string;
}

interface Part extends SearchDocument {
  excerpt: Excerpt;
}

/** The parts that best match a question, the best first, within the cap. */
export function bestExcerpts(files: readonly FileText[], question: string): Excerpt[] {
  const ranked = rankDocuments(question, files.flatMap(partsOf), 30);
  const good = ranked.filter(({ score }) => score >= MIN_SHARE * (ranked[0]?.score ?? 0));
  return within(
    MAX_LENGTH,
    good.map(({ document }) => document.excerpt),
  );
}

/** How each file starts. They share the cap. */
export function openingExcerpts(files: readonly FileText[]): Excerpt[] {
  const share = Math.floor(MAX_LENGTH / files.length);
  return files.flatMap(({ path, text, isConverted }) => {
    const [opening = ""] = cutText(text.slice(0, share + 1), share);
    return { path, ...(!isConverted && { line: 1 }), text: opening.trimEnd() };
  });
}

function within(limit: number, excerpts: readonly Excerpt[]): Excerpt[] {
  let length = 0;
  return excerpts.filter(({ path, text }) => {
    length += path.length + text.length;
    return length <= limit;
  });
}

function partsOf({ path, text, isConverted }: FileText): Part[] {
  let line = 1;
  // A part never spans two pages of a PDF, so that it has one to cite.
  return (isConverted ? splitPages(text) : [text]).flatMap((section) => {
    const page = isConverted ? pageOf(section.split("\n", 1)) : undefined;
    return cutText(section, PART_LENGTH).map((piece) => {
      const blank = piece.search(/[^\n]|$/);
      const place = isConverted ? page && { page } : { line: line + blank };
      line += piece.split("\n").length - 1;
      const excerpt = { path, ...place, text: piece.slice(blank).trimEnd() };
      return { title: "", labels: path, body: piece, bodyLine: 1, excerpt };
    });
  });
}
