import { lineFinder } from "../text.ts";
import { type Entry, entriesOf, treeOf, yaml } from "./places.ts";
import type { Value } from "./values.ts";

/** A text within a key's value, and the range of the source that holds it. */
interface Scalar {
  value: string;
  start: number;
  end: number;
}

const QUOTE_OR_COMMENT = /(?<![^\s[{,])(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|(?<!\S)(#.*))/g;

export interface Key {
  name: string;
  /** The 1-based line in the file. */
  readonly line: number;
  readonly scalars: Scalar[];
}

/**
 * A top-level key, which finds its place when asked. Indexing asks on most pages, so a key and texts that stand in the
 * source letter for letter are found by searching. Anything else is left to `yaml`.
 */
export function keyIn(source: string, firstLine: number, name: string, value: Value): Key {
  const search = (): number => `\n${source}`.indexOf(`\n${name}:`);
  const parse = (): Entry | undefined => entriesOf(source, treeOf(source)).find(({ key }) => key === name);
  return {
    name,
    get line() {
      return firstLine - 1 + lineFinder(source)(search() === -1 ? (parse()?.start ?? 0) : search());
    },
    get scalars() {
      return (search() !== -1 && searchScalars(source, search() + name.length + 1, value)) || parseScalars(source, parse());
    },
  };
}

function searchScalars(source: string, start: number, whole: Value): Scalar[] | undefined {
  const text = source
    .slice(0, start + source.slice(start).search(/\n[^\s#-]|$/))
    .replace(QUOTE_OR_COMMENT, (match, comment) => (comment ? " ".repeat(match.length) : match));
  const scalars: Scalar[] = [];
  for (const value of [whole].flat(2).filter((item) => item !== null)) {
    const at = text.indexOf(`${value}`, scalars.at(-1)?.end ?? start);
    if (at === -1 || typeof value !== "string") return undefined;
    scalars.push({ value, start: at, end: at + value.length });
  }
  return scalars;
}

function parseScalars(source: string, entry: Entry | undefined): Scalar[] {
  const scalars: Scalar[] = [];
  yaml().visit(entry?.value ?? null, {
    Scalar(_role, { value, range }) {
      if (range && !source.slice(range[0], range[1]).includes("\n"))
        scalars.push({ value: `${value}`, start: range[0], end: range[1] });
    },
  });
  return scalars;
}
