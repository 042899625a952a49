import type { StoredItem } from "../inbox/items.ts";
import { wordsOf } from "../search/terms.ts";
import { escapeRegExp, oneLine, splitLines } from "../text.ts";
import { FORGOTTEN } from "./marks.ts";

export type TextTest = (text: string) => boolean;

const QUOTE_WORDS = 6;
const JSON_STRING = /"[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-f]{4})[^"\\\n]*)*"/gi;

/** Whether a text has one of these paths or ids whole: `sources/a.md` is not in `sources/a.md.bak`. */
export function naming(names: readonly string[]): TextTest {
  const escaped = names.map(escapeRegExp);
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_-])(?:${escaped.join("|")})(?![./]?[\\p{L}\\p{N}_-])`, "u");
  return (text) => names.length > 0 && pattern.test(text);
}

/** Whether a text repeats six words in a row of `original`, or one of its words that could be a key. */
export function quoting(original: string): TextTest {
  const marksOf = (words: readonly string[], length: number): string[] => [
    ...words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(" ")),
    ...words.filter((word) => word.length >= 16 && /\d/.test(word)),
  ];
  const words = wordsOf(original.toLowerCase());
  // A short note is quoted only whole, and two words are no quote.
  const length = Math.max(3, Math.min(QUOTE_WORDS, words.length));
  const marks = new Set(marksOf(words, length));
  return (text) => marksOf(wordsOf(text.toLowerCase()), length).some((mark) => marks.has(mark));
}

/** Whether a line of the log is about one of these items: by its tag or, in an older home, by the start of its text. */
export function loggingOf(items: readonly StoredItem[]): TextTest {
  const isNamed = naming(items.flatMap(({ id, tag }) => (tag ? [id, `(${tag})`] : [])));
  const starts = new Set(items.map(({ summary }) => oneLine(summary).slice(0, 100).trim()));
  return (line) => isNamed(line) || starts.has(/: capture: (.{1,100})/.exec(line)?.[1]?.trim() ?? "");
}

export function withoutLines(text: string, isTrace: TextTest): string {
  return splitLines(text)
    .filter((line) => !isTrace(line))
    .join("");
}

/** JSON, or lines of it, with each string that is a trace blanked. Ids, times and costs stay. */
export function withoutStrings(json: string, isTrace: TextTest): string {
  return json.replace(JSON_STRING, (literal) => (isTrace(literal.replace(/\\[bfnrt]/g, " ")) ? `"${FORGOTTEN}"` : literal));
}

/** Whether an ingest's item also lists other snapshots, which still wait to be digested. */
export function listsOthers({ kind, summary }: StoredItem, isTrace: TextTest): boolean {
  return kind.endsWith("ingest") && /^\s*sources\//m.test(withoutLines(summary, isTrace));
}
