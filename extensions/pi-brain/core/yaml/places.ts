import type * as Yaml from "yaml";
import { onDemand } from "../on-demand.ts";

/** It takes longer to load than a question takes to answer, so only edits and exact places use it. */
export const yaml = onDemand<typeof Yaml>("yaml");

/** An entry of a map, which starts at its key, or an item of a list, whose key is its index. */
export interface Entry {
  key: string;
  start: number;
  /** Where the value ends, before any comment. */
  end: number;
  value: Yaml.ParsedNode | null;
}

/** The syntax tree of YAML or JSON text that is known to parse. */
export function treeOf(source: string): Yaml.ParsedNode | null {
  return yaml().parseDocument(source, { schema: "failsafe", uniqueKeys: false, prettyErrors: false }).contents;
}

export function entriesOf(source: string, node: Yaml.ParsedNode | null): Entry[] {
  const { isCollection, isMap, isSeq } = yaml();
  const endOf = (value: Yaml.ParsedNode): number =>
    (isCollection(value) && !value.flow ? entriesOf(source, value).at(-1)?.end : undefined) ??
    source.slice(0, value.range[1]).trimEnd().length;
  if (isSeq(node)) return node.items.map((value, key) => ({ key: `${key}`, start: value.range[0], end: endOf(value), value }));
  if (!isMap(node)) return [];
  return node.items.map(({ key, value }) => ({ key: String(key), start: key.range[0], end: endOf(value ?? key), value }));
}

/** Finds the offset of a map or a list within `value`, which was parsed from `source`, or of one of its keys. */
export function offsetFinder(source: string, value: unknown): (holder: object, key?: string | number) => number {
  const offsets = new Map<object, Map<string | undefined, number>>();
  const visit = (held: unknown, node: Yaml.ParsedNode | null, start: number): void => {
    if (typeof held !== "object" || held === null || !yaml().isCollection(node)) return;
    const entries = entriesOf(source, node);
    offsets.set(held, new Map([[undefined, start], ...entries.map((entry) => [entry.key, entry.start] as const)]));
    for (const entry of entries) visit(Reflect.get(held, entry.key), entry.value, entry.start);
  };
  return (holder, key) => {
    if (offsets.size === 0) visit(value, treeOf(source), 0);
    const known = offsets.get(holder);
    return known?.get(key?.toString()) ?? known?.get(undefined) ?? 0;
  };
}

/** A place in a file whose line is worked out only if it is shown. */
export function placeIn(path: string, findLine: () => number): { path: string; line: number } {
  return {
    path,
    get line() {
      return findLine();
    },
  };
}
