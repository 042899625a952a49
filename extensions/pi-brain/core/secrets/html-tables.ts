import { matchesIn } from "./rule.ts";

export interface Cell {
  value: string;
  /** Where the value starts in the whole text. */
  start: number;
}

/** Its first row is the header. */
export type Table = Cell[][];

const TABLE_TAG = /<(\/?)(table|tr|td|th)\b([^<>]{0,500})>/gi;
/** The first text in a cell, inside any `<code>` or `<p>`. */
const CELL_TEXT = /(?:\s{0,200}<(?!\/?t(?:able|[rdh])\b)[^<>]{1,500}>){0,8}\s{0,200}([^<]{0,2000})/dy;
const MAX_COLUMNS = 100;
const EMPTY: Cell = { value: "", start: 0 };

interface OpenTable {
  rows: Table;
  /** For each column, how many rows the table has when the cell above stops spanning it. */
  freeAfter: number[];
}

/** The tables that are written as raw HTML. A DOM would not say where in the text a cell stands. */
export function htmlTables(text: string): Table[] {
  const tables: Table[] = [];
  const open: OpenTable[] = [];
  for (const { 0: tag, 1: closes, 2: name = "", 3: attributes = "", index } of matchesIn(text, TABLE_TAG)) {
    const element = name.toLowerCase();
    if (closes) {
      if (element === "table") open.pop();
      continue;
    }
    // A pasted piece of a table may start with a row.
    const table = (element === "table" ? undefined : open.at(-1)) ?? { rows: [], freeAfter: [] };
    if (table !== open.at(-1)) {
      open.push(table);
      tables.push(table.rows);
    }
    if (element === "tr") table.rows.push([]);
    else if (element !== "table") place(table, cellAt(text, index + tag.length), attributes);
  }
  return tables.map((rows) => (isTitle(rows[0] ?? []) ? rows.slice(1) : rows));
}

/** One cell across the whole table, above its header. */
const isTitle = (cells: readonly Cell[]): boolean => cells.length > 1 && cells.slice(1).every((cell) => cell === EMPTY);

function cellAt(text: string, from: number): Cell {
  CELL_TEXT.lastIndex = from;
  const [start, end] = CELL_TEXT.exec(text)?.indices?.[1] ?? [from, from];
  return { value: text.slice(start, end).trimEnd(), start };
}

/** A cell that spans rows or columns pushes later cells to the right. */
function place({ rows, freeAfter }: OpenTable, cell: Cell, attributes: string): void {
  const cells = rows.at(-1) ?? [];
  const [across = 1, down = 1] = [/colspan=["']?([1-9]\d*)/i, /rowspan=["']?([1-9]\d*)/i].map((span) =>
    Number(span.exec(attributes)?.[1] ?? 1),
  );
  while ((freeAfter[cells.length] ?? 0) > rows.length) cells.push(EMPTY);
  for (let column = 0; column < across && cells.length < MAX_COLUMNS; column++) {
    freeAfter[cells.length] = rows.length + down;
    cells.push(column === 0 ? cell : EMPTY);
  }
}
