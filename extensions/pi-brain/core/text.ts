/** Text on one line, without the control characters that could steer a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Makes control and direction characters visible, so that text cannot hide or repaint part of a screen. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

/** At most `limit` characters, ending in an ellipsis when cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Like `clip`, for a limit in UTF-8 bytes. */
export function clipBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const room = limit - Buffer.byteLength("…");
  return room < 0 ? "" : `${text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read)}…`;
}

/** `count(2, "page")` → "2 pages" */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;
}

/** The first `limit` lines, then one that says how many are left. */
export function firstLines(lines: readonly string[], limit: number, hint = ""): string[] {
  if (lines.length <= limit) return [...lines];
  return [...lines.slice(0, limit), `… and ${lines.length - limit} more${hint && ` (${hint})`}`];
}

/** Joins the parts that are present, one a line. */
export function joinLines(...parts: (string | false | undefined | readonly string[])[]): string {
  return parts.flat().filter(Boolean).join("\n");
}

/** Splits text into lines that keep their line ends, so that joining them gives the same bytes. */
export function splitLines(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

/** Maps offsets to 1-based lines, in any order. The text is scanned once, and only as far as it is asked about. */
export function lineFinder(text: string): (offset: number) => number {
  const ends: number[] = [];
  let next = text.indexOf("\n");
  return (offset) => {
    for (; next !== -1 && next < offset; next = text.indexOf("\n", next + 1)) ends.push(next);
    let [low, high] = [(ends.at(-1) ?? 0) < offset ? ends.length : 0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** The byte order mark that Windows programs put before a text, or "". */
export const bomOf = (text: string): string => (text.startsWith("\uFEFF") ? "\uFEFF" : "");

export const withoutBom = (text: string): string => text.slice(bomOf(text).length);

/** A file's text for reading, the same on whichever system it was saved: no BOM, and no CRLF. */
export function plainText(text: string): string {
  return withoutBom(text).replaceAll("\r\n", "\n");
}

/** Gives new text the line ends of the file that it joins. */
export function withLineEndsOf(file: string, addition: string): string {
  return file[file.indexOf("\n") - 1] === "\r" ? addition.replace(/\r?\n/g, "\r\n") : addition;
}

/** Adds whole lines to the end of a file. */
export function appendLines(file: string, lines: string): string {
  return file + withLineEndsOf(file, `${file === "" || file.endsWith("\n") ? "" : "\n"}${lines}\n`);
}

/** A replacement of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start >= position) result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}

/** A readable file name in any script: "Печь: v2" → "печь-v2". Empty when the text has no letters or digits. */
export function slugify(text: string, limit = 64): string {
  const words = text.slice(0, 1000).normalize("NFC").toLowerCase();
  const characters = [...words.replace(/[^\p{L}\p{N}\p{M}]+/gu, "-").replace(/^-/, "")].slice(0, limit);
  // File names hold 255 bytes, and need room for a date and a suffix.
  while (Buffer.byteLength(characters.join("")) > 200) characters.pop();
  return characters.join("").replace(/-$/, "");
}

/** The day on the user's own calendar, as YYYY-MM-DD. */
export function localDate(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Fills `{NAME}` placeholders in one pass, so that values are never read as placeholders themselves. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{([A-Z_]+)\}/g, (whole, name: string) => values[name] ?? whole);
}

/** Orders text the same way on every machine, whatever its locale. */
export function byCodePoint(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** A pattern that matches this very text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
