import { lineFinder } from "../text.ts";
import { entriesOf, treeOf, yaml } from "./places.ts";
import type { Value } from "./values.ts";

/** A text within a key's value, and the range of the source that holds it. */
interface Scalar {
  value: string;
  start: number;
  end: number;
}

const QUOTE_OR_COMMENT = /(?<![^\s[{,])(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|(?<!\S)(#.*))/g;

/**
 * A top-level key, which finds its place when asked. Indexing asks on most pages, so a key and texts that stand in the
 * source letter for letter are found by searching. Anything else is left to `yaml`.
 */
export class Key {
  readonly name: string;
  readonly #source: string;
  readonly #firstLine: number;
  readonly #value: Value;

  constructor(source: string, firstLine: number, name: string, value: Value) {
    this.name = name;
    this.#source = source;
    this.#firstLine = firstLine;
    this.#value = value;
  }

  /** The 1-based line in the file. */
  get line(): number {
    return this.#firstLine - 1 + lineFinder(this.#source)(this.#searchKey() ?? this.#entry()?.start ?? 0);
  }

  get scalars(): Scalar[] {
    return this.#searchScalars() ?? this.#parseScalars();
  }

  #searchKey(): number | undefined {
    const at = `\n${this.#source}`.indexOf(`\n${this.name}:`);
    return at === -1 ? undefined : at;
  }

  #searchScalars(): Scalar[] | undefined {
    const start = this.#searchKey();
    if (start === undefined) return undefined;
    const nextKey = this.#source.slice(start).search(/\n[^\s#-]|$/);
    const text = this.#source
      .slice(0, start + nextKey)
      .replace(QUOTE_OR_COMMENT, (match, comment) => (comment ? " ".repeat(match.length) : match));
    const scalars: Scalar[] = [];
    for (const value of [this.#value].flat(2)) {
      if (value === null) continue;
      const at = typeof value === "string" ? text.indexOf(value, scalars.at(-1)?.end ?? start + this.name.length + 1) : -1;
      if (at === -1) return undefined;
      scalars.push({ value: `${value}`, start: at, end: at + `${value}`.length });
    }
    return scalars;
  }

  #entry(): ReturnType<typeof entriesOf>[number] | undefined {
    return entriesOf(this.#source, treeOf(this.#source)).find(({ key }) => key === this.name);
  }

  #parseScalars(): Scalar[] {
    const scalars: Scalar[] = [];
    yaml().visit(this.#entry()?.value ?? null, {
      Scalar: (_role, { value, range }) => {
        if (range) scalars.push({ value: String(value), start: range[0], end: range[1] });
      },
    });
    return scalars.filter(({ start, end }) => !this.#source.slice(start, end).includes("\n"));
  }
}
