import { isDeepStrictEqual } from "node:util";
import { CORE_SCHEMA, dump } from "js-yaml";
import { ParseError, tryParse } from "../errors.ts";
import { appendLines, applySplices, splitLines, withLineEndsOf } from "../text.ts";
import { findKey, parseYamlMap, type YamlMap } from "./read.ts";
import type { Value } from "./values.ts";

/** Keys to set. `undefined` removes a key. */
export type FieldChanges = Readonly<Record<string, Value | undefined>>;

export function formatYaml(value: Value | FieldChanges): string {
  return dump(value, { schema: CORE_SCHEMA, lineWidth: -1, skipInvalid: true, noRefs: true });
}

/** A text as a one-line YAML scalar that is also safe inside `[a, b]`. */
export function formatScalar(text: string): string {
  return /[\n,[\]{}]/.test(text) ? JSON.stringify(text) : formatYaml(text).trimEnd();
}

/** Changes top-level keys by splicing, so that every other byte, comments included, stays as it was. */
export function setYamlKeys(source: string, changes: FieldChanges, firstLine = 1): string {
  let result = source;
  for (const [name, value] of Object.entries(changes)) {
    const before = parseYamlMap(result, firstLine);
    const key = findKey(before, name);
    const expected = { ...before.fields };
    if (value === undefined) delete expected[key?.name ?? name];
    else expected[key?.name ?? name] = value;
    if (isDeepStrictEqual(expected, before.fields)) continue;

    const spliced = spliceKey(result, before, name, value);
    // Anchors and `{a: b}` maps can make a splice mean something else, and a wrong file is worse than a refusal.
    if (
      !isDeepStrictEqual(
        tryParse(() => parseYamlMap(spliced).fields),
        expected,
      )
    ) {
      throw new ParseError(
        `Cannot change \`${name}\` in YAML of this shape. Write one \`key: value\` a line.`,
        key?.line ?? firstLine,
      );
    }
    result = spliced;
  }
  return result;
}

function spliceKey(source: string, map: YamlMap, name: string, value: Value | undefined): string {
  const key = findKey(map, name);
  const lineStart = (offset: number): number => (offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1);
  const first = map.keys[0]?.start ?? 0;
  const indent = /^ */.exec(source.slice(lineStart(first), first))?.[0] ?? "";
  const spelled = key?.name ?? name;
  // A block scalar would swallow the blank lines that follow it.
  const yaml =
    typeof value === "string" ? `${formatScalar(spelled)}: ${formatScalar(value)}\n` : formatYaml({ [spelled]: value });
  const entry = value === undefined ? "" : yaml.replace(/(?<=^|\n)(?=[^\n])/g, indent);
  if (!key) return appendLines(source, entry.slice(0, -1));
  if (key.scalar && (typeof value === "string" || typeof value === "boolean")) {
    return applySplices(source, [{ ...key.scalar, text: typeof value === "string" ? formatScalar(value) : String(value) }]);
  }

  const next = map.keys[map.keys.indexOf(key) + 1];
  const start = lineStart(key.start);
  const lines = splitLines(source.slice(start, next && lineStart(next.start)));
  // Comments and blank lines after the value belong to what follows.
  while (/^\s*(#|$)/.test(lines.at(-1) ?? "key")) lines.pop();
  return applySplices(source, [{ start, end: start + lines.join("").length, text: withLineEndsOf(source, entry) }]);
}

/** Adds an item to a top-level list, keeping the other items and any comments among them. */
export function addToYamlList(source: string, name: string, item: string): string {
  const map = parseYamlMap(source);
  const key = findKey(map, name);
  const value = key && map.fields[key.name];
  const items = value ? [value].flat() : [];
  if (items.includes(item)) return source;
  const last = key?.scalars.at(-1);
  if (!last || !Array.isArray(value) || value.some((other) => typeof other !== "string")) {
    const comment = key && /^[^#\n]*?( +#[^\r\n]*)/.exec(source.slice(key.start))?.[1];
    const changed = setYamlKeys(source, { [name]: [...items, item] });
    const keyEnd = key ? changed.indexOf(":", key.start) + 1 : 0;
    return comment ? applySplices(changed, [{ start: keyEnd, end: keyEnd, text: comment }]) : changed;
  }
  const bullet = /^ *- +$/.exec(source.slice(source.lastIndexOf("\n", last.start) + 1, last.start))?.[0];
  if (!bullet) return applySplices(source, [{ start: last.end, end: last.end, text: `, ${formatScalar(item)}` }]);
  const lineEnd = source.indexOf("\n", last.end) + 1 || source.length;
  return appendLines(source.slice(0, lineEnd), bullet + formatScalar(item)) + source.slice(lineEnd);
}
