import { parseInbox, removeItem, type StoredItem } from "../inbox/items.ts";
import { wordsOf } from "../search/terms.ts";
import { oneLine, splitLines } from "../text.ts";

export type TextTest = (text: string) => boolean;

const QUOTE_WORDS = 6;
const FORGOTTEN = "[forgotten]";
const JSON_STRING = /"[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-f]{4})[^"\\\n]*)*"/gi;

/** Whether a text has one of these paths or ids whole: `sources/a.md` is not in `sources/a.md.bak`. */
export function naming(names: readonly string[]): TextTest {
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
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
  const isNamed = naming(items.flatMap(({ id }) => (/-[a-z\d]{6}$/.test(id) ? [id, `(${id.slice(-6)})`] : [])));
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

/** The inbox without the items that `goes` picks. Those that `stays` picks lose only their lines that are traces. */
export function purgeInbox(inbox: string, goes: ReadonlySet<string>, stays: ReadonlySet<string>, isTrace: TextTest): string {
  // From the last item up, so that the lines of the others stay where they are.
  return parseInbox(inbox).reduceRight((text, item) => {
    if (goes.has(item.id)) return removeItem(text, item);
    if (!stays.has(item.id)) return text;
    const lines = splitLines(text);
    const own = lines
      .slice(item.start + 1, item.end)
      .map((line) =>
        isTrace(line) ? line.replace(/^(- \*\*summary:\*\* ).*|.*\r?\n?/, (_, lead) => (lead ? lead + FORGOTTEN : "")) : line,
      );
    return [...lines.slice(0, item.start + 1), ...own, ...lines.slice(item.end)].join("");
  }, inbox);
}
