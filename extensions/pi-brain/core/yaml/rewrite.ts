import { isDeepStrictEqual } from "node:util";
import type { ParsedNode } from "yaml";
import { applySplices, type Splice, withLineEndsOf, withoutBom } from "../text.ts";
import { type Entry, entriesOf, treeOf, yaml } from "./places.ts";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** No text is folded or written as a block, which would swallow the blank lines that follow it. */
const ONE_LINE = {
  lineWidth: 0,
  blockQuote: false,
  doubleQuotedAsJSON: true,
  singleQuote: true,
  flowCollectionPadding: false,
  aliasDuplicateObjects: false,
} as const;

export function formatBlock(value: unknown): string {
  const document = new (yaml().Document)(value, ONE_LINE);
  yaml().visit(document, {
    Scalar(_role, scalar) {
      if (/[\p{Cc}\uFEFF\uFFFE\uFFFF]/u.test(`${scalar.value}`)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString(ONE_LINE).slice(0, -1);
}

/** A text as a one-line YAML scalar that is also safe inside `[a, b]`. */
export function formatScalar(text: string): string {
  return /[,[\]{}]/.test(text) ? JSON.stringify(text) : formatBlock(text);
}

/** YAML or JSON text that held `before`, changed to hold `after`. What did not change keeps its bytes and comments. */
export function rewriteDocument(source: string, before: JsonObject, after: JsonObject): string {
  const splices = new Rewriter(source).inside(treeOf(source), before, after);
  return splices ? applySplices(source, splices) : `${JSON.stringify(after, null, 2)}\n`;
}

/** A map or a list in the source. `flow` is set where it stands in braces or brackets, as all JSON does. */
interface Holder {
  isMap: boolean;
  flow: boolean;
  start: number;
  entries: Entry[];
}

class Rewriter {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  /** Changes a map or a list entry by entry. `undefined` if nothing of it stays, so that it is better written anew. */
  inside(node: ParsedNode | null, before: Json | undefined, after: Json): Splice[] | undefined {
    const { isAlias, isCollection, isMap } = yaml();
    // An alias follows its anchor, which is rewritten where it stands.
    if (isDeepStrictEqual(before, after) || (isAlias(node) && typeof after === "object")) return [];
    const plan = pair(before, after);
    if (!plan || !isCollection(node)) return undefined;
    const entries = entriesOf(this.#source, node);
    const holder = { isMap: isMap(node), flow: node.flow === true, start: node.range[0], entries };
    const isKept = ({ key }: Entry): boolean => plan.kept.has(key) || key === "<<";
    const lastKept = entries.findLastIndex(isKept);
    const last = entries.at(-1);
    if (lastKept === -1 || !last) return undefined;

    const splices = entries.flatMap((entry, index): Splice[] => {
      if (!isKept(entry)) return [this.#removal(holder, entry, index, index > lastKept)];
      const values = plan.kept.get(entry.key);
      return values ? (this.inside(entry.value, ...values) ?? this.#replacement(holder, entry, values[1])) : [];
    });
    const added = plan.added.map(([key, value]) => this.#lead(holder, last) + this.#format(holder, last, key, value));
    const end = holder.flow ? last.end : this.#lineEnd(last.end);
    return [...splices, { start: end, end, text: added.join("") }];
  }

  #replacement(holder: Holder, entry: Entry, value: Json): Splice[] {
    const text = this.#format(holder, entry, entry.key, value);
    // A comment stays on the key's line, also when the value grows past it.
    const comment = holder.flow ? "" : this.#source.slice(entry.end, this.#lineEnd(entry.end));
    return [{ start: entry.start, end: entry.end + comment.length, text: text.replace(/(?=\r?\n)|$/, () => comment) }];
  }

  #removal({ entries, flow, isMap }: Holder, { start, end }: Entry, index: number, isTrailing: boolean): Splice {
    if (flow && isTrailing) return { start: entries[index - 1]?.end ?? start, end, text: "" };
    // The first key of a list item shares its line with the dash, which must stay.
    if (flow || (isMap && !this.#ownsLine(start))) return { start, end: entries[index + 1]?.start ?? end, text: "" };
    const lineStart = start - this.#linePrefix(start).length;
    const breakLength = withLineEndsOf(this.#source, "\n").length;
    return isTrailing
      ? { start: lineStart - breakLength, end: this.#lineEnd(end), text: "" }
      : { start: lineStart, end: this.#lineEnd(end) + breakLength, text: "" };
  }

  /** What goes between the last entry and a new one. */
  #lead({ flow, isMap, start }: Holder, last: Entry): string {
    if (flow && !this.#ownsLine(last.start)) return ", ";
    const margin = this.#margin(last.start);
    const dash = isMap || flow ? margin : `${this.#margin(start)}-`.padEnd(margin.length);
    return withLineEndsOf(this.#source, `${flow ? "," : ""}\n${dash}`);
  }

  /** An entry in the style and at the depth of `model`. */
  #format({ flow, isMap }: Holder, model: Entry, key: string, value: Json): string {
    const indent = this.#ownsLine(model.start) ? (/^[ \t]+(?=")/m.exec(this.#source)?.[0] ?? "  ") : "";
    const inFlow = (part: Json): string =>
      typeof part === "string" && !/^\s*\{\s*"/.test(this.#source) ? formatScalar(part) : JSON.stringify(part, null, indent);
    const text = flow ? (isMap ? `${inFlow(key)}: ` : "") + inFlow(value) : formatBlock(isMap ? { [key]: value } : value);
    return withLineEndsOf(this.#source, text.replaceAll("\n", `\n${this.#margin(model.start)}`));
  }

  #linePrefix(offset: number): string {
    return withoutBom(this.#source.slice(this.#source.lastIndexOf("\n", offset - 1) + 1, offset));
  }

  #ownsLine(offset: number): boolean {
    return this.#linePrefix(offset).trim() === "";
  }

  #margin(offset: number): string {
    return this.#linePrefix(offset).replace(/\S/g, " ");
  }

  #lineEnd(offset: number): number {
    return offset + this.#source.slice(offset).search(/\r?\n|$/);
  }
}

interface Pairing {
  /** The old and the new value, by old key. */
  kept: Map<string, [Json | undefined, Json]>;
  added: [string, Json][];
}

function pair(before: Json | undefined, after: Json): Pairing | undefined {
  const pairing: Pairing = { kept: new Map(), added: [] };
  if (Array.isArray(before) && Array.isArray(after)) {
    let from = 0;
    for (const [index, item] of after.entries()) {
      const old =
        before.length === after.length ? index : before.findIndex((known, at) => at >= from && isDeepStrictEqual(known, item));
      if (old === -1) pairing.added.push(["", item]);
      else pairing.kept.set(String(old), [before[old], item]);
      // New items go at the end, so nothing after one can stay in its place.
      from = old === -1 ? before.length : old + 1;
    }
    return pairing;
  }
  if (!isJsonObject(before) || !isJsonObject(after)) return undefined;
  for (const [key, value] of Object.entries(after)) {
    if (Object.hasOwn(before, key)) pairing.kept.set(key, [before[key], value]);
    else pairing.added.push([key, value]);
  }
  return pairing;
}
