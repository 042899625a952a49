import { blankGenerated } from "../markdown/generated.ts";
import { headingsOf } from "../markdown/headings.ts";
import { splitPage } from "../markdown/split.ts";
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

export function searchDocument(title: string, labels: string, text: string): SearchDocument {
  const { bodyStart, bodyLine } = splitPage(text);
  return { title, labels, body: blankGenerated(text.slice(bodyStart)), bodyLine };
}

export function headingWords(body: string): string {
  return headingsOf(body)
    .map(({ text }) => text)
    .join("\n");
}
