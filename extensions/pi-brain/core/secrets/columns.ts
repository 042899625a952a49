import { type Cell, htmlTables, type Table } from "./html-tables.ts";
import { type Bar, barFor, type Telling, tellingOf } from "./names.ts";
import { matchesIn } from "./rule.ts";
import { Looks, looksOf, type Span } from "./values.ts";

/** Beside a column of users, a plain word under "Password" is one. Elsewhere it may be a remark. */
const OF_LOGINS: Bar = { password: Looks.words, credential: Looks.mixed, token: Looks.mixed };
const OF_ANYTHING: Bar = { ...OF_LOGINS, password: Looks.phrase };

/** What follows a name that is a column's heading. */
const HEADING_END = /[\w ()*"`]{0,24}(?:[|\t]|[,;](?! )| {2}\w|(?<=(?:[,;|\t]|\w {2})[^\n,;]{1,40})\r?\n)/y;
const HEADING = /^[\p{L}\d _()./#\\?-]{0,40}$/u;
const MAX_HEADER_LENGTH = 2000;
const QUOTED_ROW = /(?:[^"\n]{0,2000}"[^"]{0,10000}"){1,200}/y;
/** One cell, for each separator. */
const CELLS: Readonly<Record<string, RegExp>> = {
  "|": /(?<=^|\|)(?:\\.|[^|\\])*/g,
  "\t": /(?<=^|\t)[^\t]*/g,
  ";": /(?<=^|;)(?:"(?:[^"]|"")*"|[^;]*)/g,
  ",": /(?<=^|,)(?:"(?:[^"]|"")*"|[^,]*)/g,
  "  ": /\S+(?: \S+)*/g,
};
const INSERT = /INSERT INTO [^\s(]{1,100}\s{0,40}\(([^()]{1,2000})\)\s{0,40}VALUES/gi;
const SQL_ROW = /,?\s{0,40}\(((?:'[^']{0,2000}'|\([^()]{0,200}\)|[^'()]){1,2000})\)/y;
const SQL_VALUE = /(?:'[^']*'|\([^()]*\)|[^,])+/g;

/** The cells under a telling heading, in any kind of table. */
export function* columnSecrets(text: string, nameEnds: readonly number[]): Generator<Span> {
  if (nameEnds.length === 0) return;
  for (const [header = [], ...rows] of [...textTables(text, nameEnds), ...htmlTables(text), ...sqlInserts(text)]) {
    const tellings = header.map(tellingOfHeading);
    const bar = header.some(isLogin) ? OF_LOGINS : OF_ANYTHING;
    for (const cells of rows) {
      for (const [column, { value: written, start }] of cells.entries()) {
        const telling = tellings[column];
        const value = telling && /^\S+(?=$| \()/.exec(written)?.[0];
        if (value && looksOf(value) >= barFor(bar, telling)) yield [start, start + value.length];
      }
    }
  }
}

const tellingOfHeading = ({ value }: Cell): Telling | undefined =>
  HEADING.test(value) ? tellingOf(value.replace(/\(.*/, "")) : undefined;
const isLogin = ({ value }: Cell): boolean => /^(?:user|login|account|e-?mail|host)/i.test(value);

/** Markdown, CSV, rows pasted from a spreadsheet, and columns that a program lined up. Only those with a telling heading are read. */
function* textTables(text: string, nameEnds: readonly number[]): Generator<Table> {
  let covered = 0;
  for (const index of nameEnds) {
    HEADING_END.lastIndex = index;
    if (index <= covered || !HEADING_END.test(text)) continue;
    const start = text.lastIndexOf("\n", index - 1) + 1;
    covered = lineEnd(text, index);
    if (covered - start > MAX_HEADER_LENGTH) continue;
    const line = text.slice(start, covered);
    const [separator = "", cell] = Object.entries(CELLS).find(([mark]) => line.includes(mark)) ?? [];
    if (!cell) continue;
    // Jira and Confluence double the bars of a header.
    const isJira = /^\|\|[^|]+\|\|/.test(line);
    const header = cellsOf(isJira ? line.replaceAll("||", "|") : line, cell, start);
    const isHeader =
      separator === "|"
        ? isJira || isFirstRow(text, start, covered)
        : header.filter(({ value }) => value).length > 1 &&
          header.every(({ value }) => HEADING.test(value)) &&
          (separator !== "  " || header.some(isLogin));
    if (!isHeader || !header.some(tellingOfHeading)) continue;

    const table = [header];
    for (let followsGap = false; covered < text.length; ) {
      const row = rowAt(text, covered + 1, separator);
      const cells = cellsOf(row, cell, covered + 1);
      // Spreadsheets save empty rows too. In Markdown, one ends the table.
      const isGap = (row.trim() === "" && /[\t;,]/.test(separator)) || /^[+-]{3,}\s*$/.test(row);
      if (!isGap && (followsGap ? cells.length !== header.length : cells.length < 2)) break;
      followsGap = isGap;
      covered += 1 + row.length;
      table.push(cells);
    }
    yield table;
  }
}

function* sqlInserts(text: string): Generator<Table> {
  for (const { 0: head, 1: names = "", index } of matchesIn(text, INSERT)) {
    const table = [cellsOf(names, SQL_VALUE, 0)];
    SQL_ROW.lastIndex = index + head.length;
    for (let row = SQL_ROW.exec(text); row; row = SQL_ROW.exec(text))
      table.push(cellsOf(row[1] ?? "", SQL_VALUE, row.index + row[0].indexOf("(") + 1));
    yield table;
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
  return /^\n[ >|:+]*(?:--|-[ :]*\|)/.test(text.slice(end, end + 40)) || /(?:^|\n)[ |]+\n[ |:-]+\n$/.test(above);
}

function cellsOf(line: string, cell: RegExp, start: number): Cell[] {
  return [...line.matchAll(cell)].map(({ 0: written, index }) => {
    const trimmed = written.trim();
    const value = /^(["'`]|\*\*|<code>)(.+)(?:\1|<\/code>)$/.exec(trimmed)?.[2] ?? trimmed;
    return { value, start: start + index + written.indexOf(value) };
  });
}
