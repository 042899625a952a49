import { blankGenerated, generatedText } from "../markdown/generated.ts";
import { headingOn } from "../markdown/patterns.ts";
import { lineFinder } from "../text.ts";
import { type Fields, listOf } from "../yaml/values.ts";
import type { Language } from "./languages.ts";

/** A file as search sees it. */
export interface SearchDocument {
  title: string;
  /** Other things that the file is called: its path, aliases, tags and summary. */
  labels: string;
  body: string;
  /** The 1-based line of the file on which the body starts. */
  bodyLine: number;
  /** English if absent. */
  language?: Language;
}

const LABEL_KEYS = ["title", "aliases", "tags", "description", "summary"];

export function labelsOf(path: string, fields: Fields): string {
  return [path.replace(/^\w+\/|\.md$/g, ""), ...LABEL_KEYS.flatMap((key) => listOf(fields, key))].join(" ").slice(0, 2000);
}

/** The catalog keeps `bodyStart`, so that a question need not load the library that splits a page. */
export function searchDocument(title: string, labels: string, text: string, bodyStart: number): SearchDocument {
  return { title, labels, body: blankGenerated(text.slice(bodyStart)), bodyLine: lineFinder(text)(bodyStart) };
}

/** The 0-based line of a document's body at an offset. */
export const bodyLineAt = ({ body }: SearchDocument, offset: number): number => lineFinder(body)(offset) - 1;

/** Whether a page is only headings around generated lists, as a new home's state pages are. */
export function isSkeleton({ body }: SearchDocument, text: string): boolean {
  return !/^ *[^#\s]/m.test(body) && generatedText(text) !== "";
}

/** Line by line, as ranking reads headings too. */
export function headingWords(body: string): string {
  return (body.match(/^#.*/gm) ?? []).flatMap((line) => headingOn(line)?.text ?? []).join("\n");
}
