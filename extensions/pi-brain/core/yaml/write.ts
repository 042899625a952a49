import { isDeepStrictEqual } from "node:util";
import { ParseError, tryParse } from "../errors.ts";
import { appendLines, withLineEndsOf } from "../text.ts";
import { findKey, parseYamlMap } from "./read.ts";
import { formatBlock, rewriteDocument } from "./rewrite.ts";
import { fieldOf, keyOf, type Value } from "./values.ts";

/** Keys to set. `undefined` removes a key. */
export type FieldChanges = Readonly<Record<string, Value | undefined>>;

export { formatScalar } from "./rewrite.ts";

export function formatYaml(value: Value | FieldChanges): string {
  return `${formatBlock(value)}\n`;
}

/** Changes top-level keys. Every other byte, comments included, stays as it was. */
export function setYamlKeys(source: string, changes: FieldChanges, firstLine = 1): string {
  const map = parseYamlMap(source, firstLine);
  const after = { ...map.fields };
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) delete after[keyOf(after, name)];
    else after[keyOf(after, name)] = value;
  }
  if (isDeepStrictEqual(after, map.fields)) return source;

  const isKept = map.keys.some(({ name }) => Object.hasOwn(after, name));
  const comments = source.replace(/^(?![ \t]*(?:#|\r?$)).*\r?\n?/gm, "");
  const changed = isKept
    ? rewriteDocument(source.endsWith("\n") ? source : source + withLineEndsOf(source, "\n"), map.fields, after)
    : Object.keys(after).length === 0
      ? comments
      : appendLines(comments, formatBlock(after));
  // An anchor can make an edit change other keys too, and a wrong file is worse than a refusal.
  if (
    isDeepStrictEqual(
      tryParse(() => parseYamlMap(changed).fields),
      after,
    )
  )
    return changed;
  const [name = ""] = Object.keys(changes);
  throw new ParseError(
    `Cannot change \`${name}\` in YAML of this shape. Write one \`key: value\` a line.`,
    findKey(map, name)?.line ?? firstLine,
  );
}

/** Adds an item to a top-level list, keeping the other items and any comments among them. */
export function addToYamlList(source: string, name: string, item: string): string {
  const items = [fieldOf(parseYamlMap(source).fields, name) || []].flat();
  return items.includes(item) ? source : setYamlKeys(source, { [name]: [...items, item] });
}
