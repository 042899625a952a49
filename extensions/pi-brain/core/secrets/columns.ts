import { type Bar, barFor, NAME_PART, tellingOf } from "./names.ts";
import { Looks, looksOf, type Span } from "./values.ts";

/** Beside a column of users, a plain word under "Password" is one. Elsewhere it may be a remark. */
const OF_LOGINS: Bar = { password: Looks.words, credential: Looks.mixed, token: Looks.mixed };
const OF_ANYTHING: Bar = { ...OF_LOGINS, password: Looks.phrase };
const LOGIN = /^(?:user|login|account|e-?mail|host)/i;

const HEADING_END = new RegExp(
  String.raw`(?:${NAME_PART})[\w ()*"\x60]{0,24}(?:[|\t]|[,;](?! )|(?<=[,;|\t][^\n,;]{1,40})\r?\n)`,
  "gi",
);
const HEADING = /^[\p{L}\d _()./#\\?-]{0,40}$/u;
const MAX_HEADER_LENGTH = 2000;
const QUOTED_ROW = /(?:[^"\n]{0,2000}"[^"]{0,10000}"){1,200}/y;
/** One cell, for each separator. */
const CELLS: Readonly<Record<string, RegExp>> = {
  "|": /(?<=^|\|)(?:\\.|[^|\\])*/g,
  "\t": /(?<=^|\t)[^\t]*/g,
  ";": /(?<=^|;)(?:"(?:[^"]|"")*"|[^;]*)/g,
  ",": /(?<=^|,)(?:"(?:[^"]|"")*"|[^,]*)/g,
};

interface Cell {
  value: string;
  start: number;
}

/** The cells under a telling heading, in a Markdown table, CSV or rows pasted from a spreadsheet. */
export function* columnSecrets(text: string): Generator<Span> {
  let covered = 0;
  for (const { index } of text.matchAll(HEADING_END)) {
    if (index < covered) continue;
    const start = text.lastIndexOf("\n", index) + 1;
    covered = lineEnd(text, index);
    if (covered - start > MAX_HEADER_LENGTH) continue;
    const line = text.slice(start, covered);
    const [separator = "", cell] = Object.entries(CELLS).find(([mark]) => line.includes(mark)) ?? [];
    const headings = cell ? cellsOf(line, cell).map(({ value }) => value) : [];
    const isHeader =
      separator === "|"
        ? isFirstRow(text, start, covered)
        : headings.filter(Boolean).length > 1 && headings.every((name) => HEADING.test(name));
    const tellings = headings.map((name) => (HEADING.test(name) ? tellingOf(name.replace(/\(.*/, "")) : undefined));
    if (!cell || !isHeader || !tellings.some(Boolean)) continue;

    const bar = headings.some((name) => LOGIN.test(name)) ? OF_LOGINS : OF_ANYTHING;
    for (let followsGap = false; covered < text.length; ) {
      const rowStart = covered + 1;
      const row = rowAt(text, rowStart, separator);
      const cells = cellsOf(row, cell);
      // Spreadsheets save empty rows too. In Markdown, one ends the table.
      const isGap = row.trim() === "" && separator !== "|";
      if (!isGap && (followsGap ? cells.length !== headings.length : cells.length < 2)) break;
      followsGap = isGap;
      covered = rowStart + row.length;
      for (const [column, { value, start: at }] of cells.entries()) {
        const telling = tellings[column];
        if (telling && !value.includes(" ") && looksOf(value) >= barFor(bar, telling))
          yield [rowStart + at, rowStart + at + value.length];
      }
    }
  }
}

const lineEnd = (text: string, from: number): number => (text.indexOf("\n", from) + 1 || text.length + 1) - 1;

/** In CSV, a quoted cell may hold line breaks. */
function rowAt(text: string, start: number, separator: string): string {
  QUOTED_ROW.lastIndex = start;
  const end = separator !== "|" && QUOTED_ROW.test(text) ? QUOTED_ROW.lastIndex : start;
  return text.slice(start, lineEnd(text, end));
}

/** A table's header stands above its rule, or just below it where a converter has left the header empty. */
function isFirstRow(text: string, start: number, end: number): boolean {
  const above = text.slice(Math.max(0, start - MAX_HEADER_LENGTH), start);
  return /^\n[ |:+]*---?/.test(text.slice(end, end + 40)) || /(?:^|\n)[ |]+\n[ |:-]+\n$/.test(above);
}

function cellsOf(line: string, cell: RegExp): Cell[] {
  return [...line.matchAll(cell)].map(({ 0: written, index }) => {
    const trimmed = written.trim();
    const value = /^(["`]|\*\*)(.+)\1$/.exec(trimmed)?.[2] ?? trimmed;
    return { value, start: index + written.indexOf(value) };
  });
}
