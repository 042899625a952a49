import { ParseError, tryParse } from "../errors.ts";
import { headingsOf, splitTitle } from "../markdown/headings.ts";
import { bodyOf, splitPage } from "../markdown/split.ts";
import { escapeMarkdown, fenced } from "../markdown/write.ts";
import { parsePage } from "../pages/frontmatter.ts";
import { clip, oneLine } from "../text.ts";
import { textOf } from "../yaml/values.ts";

export const MAX_INPUT_BYTES = 50 * 1024 * 1024;
export const tooLarge = (limit = MAX_INPUT_BYTES): string =>
  `It is over the limit of ${limit / 2 ** 20} MB. Split it, or ingest the part that matters.`;

/** The bytes of a file or a response, and what is known about them. */
export interface Raw {
  bytes: Buffer;
  /** The last part of its path. */
  name: string;
  url?: string;
  /** The Content-Type that a server gave. */
  type?: string;
}

/** Called between the steps of a long conversion. It may throw, to cancel. */
export type Pause = (progress: string) => Promise<void>;

/** What a file or a web page says. */
export interface Content {
  /** Used unless the text has a title of its own. */
  title: string;
  text: string;
  /** Present when the text is not Markdown: the info string of the fence that will hold it. */
  language?: string;
  /** The text was made from another format, so its lines are not the file's. */
  isConverted?: true;
  /** What the conversion could not carry over. */
  warning?: string;
}

/** The catalog leaves files over 10 MB out of the index. */
const MAX_WHOLE_BYTES = 9_500_000;
/** A character takes at most three bytes. */
const PART_LENGTH = 3_000_000;

/** The content as one Markdown body that opens with its title, or as several where one would be too large to search. */
export function bodiesOf({ title, text, language }: Content): string[] {
  const pieces = Buffer.byteLength(text) > MAX_WHOLE_BYTES ? cutText(text, PART_LENGTH) : [text];
  const name = (): string => (language === undefined && ownTitle(text)) || title;
  return pieces.map((piece, index) => {
    const heading = (): string => `# ${escapeMarkdown(clip(oneLine(name()), 200))}${index > 0 ? ` (part ${index + 1})` : ""}`;
    if (language !== undefined) return `${heading()}\n\n${fenced(piece, language)}\n`;
    return index > 0 ? `${heading()}\n\n${piece.trim()}\n` : underTitle(piece, heading);
  });
}

/**
 * Pieces of at most `limit` characters that join up to the text, each cut in its second half,
 * after the first character of the best of `marks`.
 */
export function cutText(text: string, limit: number, marks = ["\n#", "\n\n", "\n", " "]): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + limit);
    const breaks = start + limit < text.length ? marks : [];
    const end = breaks.map((mark) => window.lastIndexOf(mark) + 1).find((at) => at > limit / 2);
    const piece = end ? window.slice(0, end) : window.replace(/(?<=.)[\uD800-\uDBFF]$/s, "");
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}

/** The `title` of a Markdown file's own header, else its first top-level heading in either style. */
function ownTitle(text: string): string {
  const page = tryParse(() => parsePage(text));
  const stated = page instanceof ParseError ? "" : textOf(page.fields, "title");
  return stated || (headingsOf(bodyOf(text).slice(0, 2000)).find(({ level }) => level === 1)?.text ?? "");
}

/** A file's own header goes into a fence, where it stays searchable and cannot pass for the snapshot's. */
function underTitle(text: string, heading: () => string): string {
  const { header, bodyStart } = splitPage(text);
  const { title, rest } = splitTitle(text.slice(bodyStart).replace(/^\n+/, "").trimEnd());
  const fields = header && text.slice(header.start, header.end).trim() && fenced(text.slice(header.start, header.end), "yaml");
  return `${[title ? `# ${oneLine(title)}` : heading(), fields, rest].filter(Boolean).join("\n\n")}\n`;
}
