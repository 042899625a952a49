import { isDeepStrictEqual } from "node:util";
import { CORE_SCHEMA, dump } from "js-yaml";
import { applySplices, type Splice, withLineEndsOf } from "../text.ts";
import { type Child, type Place, placesIn } from "./places.ts";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** YAML or JSON text that held `before`, changed to hold `after`. What did not change keeps its bytes and comments. */
export function rewriteDocument(source: string, before: JsonObject, after: JsonObject): string {
  const root = placesIn(source);
  const splices = root && new Rewriter(source).inside(root, before, after);
  return splices ? applySplices(source, splices) : `${JSON.stringify(after, null, 2)}\n`;
}

class Rewriter {
  readonly #source: string;
  readonly #indent: string;

  constructor(source: string) {
    this.#source = source;
    this.#indent = /^[ \t]+(?=")/m.exec(source)?.[0] ?? "  ";
  }

  /** Changes a map or a list entry by entry. `undefined` if nothing of it stays, so that it is better written anew. */
  inside(place: Place, before: Json | undefined, after: Json): Splice[] | undefined {
    // An alias follows its anchor, which is rewritten where it stands.
    if (isDeepStrictEqual(before, after) || (place.is === "alias" && typeof after === "object")) return [];
    const plan = pair(before, after);
    if (!plan) return undefined;
    const isKept = ({ key }: Child): boolean => plan.kept.has(key) || key === "<<";
    const lastKept = place.children.findLastIndex(isKept);
    const last = place.children.at(-1);
    if (lastKept === -1 || !last) return undefined;

    const splices = place.children.flatMap((child, index): Splice[] => {
      const values = plan.kept.get(child.key);
      if (!isKept(child)) return [this.#removal(place, index, index > lastKept)];
      if (!values) return [];
      const replacement = (): Splice => ({
        start: child.start,
        end: child.place.end,
        text: this.#entry(place, child, child.key, values[1]),
      });
      return this.inside(child.place, ...values) ?? [replacement()];
    });
    const added = plan.added.map(([key, value]) => this.#lead(place, last) + this.#entry(place, last, key, value));
    const end = place.flow ? last.place.end : this.#lineEnd(last.place.end);
    return [...splices, { start: end, end, text: added.join("") }];
  }

  #removal({ children, flow, is }: Place, index: number, isTrailing: boolean): Splice {
    const [previous, child, next] = [children[index - 1], children[index], children[index + 1]];
    const { start, place } = child ?? { start: 0, place: { end: 0 } };
    if (flow && isTrailing) return { start: previous?.place.end ?? start, end: place.end, text: "" };
    // The first key of a list item shares its line with the dash, which must stay.
    if (flow || (is === "map" && this.#linePrefix(start).trim() !== ""))
      return { start, end: next?.start ?? place.end, text: "" };
    const lineStart = start - this.#linePrefix(start).length;
    const lineEnd = this.#lineEnd(place.end);
    const breakLength = withLineEndsOf(this.#source, "\n").length;
    return isTrailing
      ? { start: lineStart - breakLength, end: lineEnd, text: "" }
      : { start: lineStart, end: lineEnd + breakLength, text: "" };
  }

  /** What goes between the last entry and a new one. */
  #lead(place: Place, last: Child): string {
    if (place.flow && this.#linePrefix(last.start).trim() !== "") return ", ";
    const margin = this.#margin(last.start);
    const dash = place.is === "list" && !place.flow ? `${this.#margin(place.start)}-`.padEnd(margin.length) : margin;
    return withLineEndsOf(this.#source, `${place.flow ? "," : ""}\n${dash}`);
  }

  /** An entry in the style and at the depth of `model`. */
  #entry({ flow, is }: Place, model: Child, key: string, value: Json): string {
    const ownsLine = this.#linePrefix(model.start).trim() === "";
    const text = flow
      ? (is === "map" ? `${JSON.stringify(key)}: ` : "") + JSON.stringify(value, null, ownsLine ? this.#indent : "")
      : dump(is === "map" ? { [key]: value } : value, { schema: CORE_SCHEMA, lineWidth: -1, noRefs: true }).trimEnd();
    return withLineEndsOf(this.#source, text.replaceAll("\n", `\n${this.#margin(model.start)}`));
  }

  #linePrefix(offset: number): string {
    return this.#source.slice(this.#source.lastIndexOf("\n", offset - 1) + 1, offset).replace(/^\uFEFF/, "");
  }

  #margin(offset: number): string {
    return this.#linePrefix(offset).replace(/\S/g, " ");
  }

  #lineEnd(offset: number): number {
    const rest = /.*/y;
    rest.lastIndex = offset;
    return offset + (rest.exec(this.#source)?.[0].length ?? 0);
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
