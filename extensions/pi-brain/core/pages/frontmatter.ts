import { type Parts, splitPage } from "../markdown/split.ts";
import { applySplices, withLineEndsOf } from "../text.ts";
import { findKey, parseYamlMap, type YamlMap } from "../yaml/read.ts";
import { type FieldChanges, formatYaml, setYamlKeys } from "../yaml/write.ts";

export interface Page extends Parts, YamlMap {
  body: string;
}

/** Throws a `ParseError` for a header that is not valid YAML. A file with no header has no fields. */
export function parsePage(text: string): Page {
  const parts = splitPage(text);
  const { header } = parts;
  const map = header ? parseYamlMap(text.slice(header.start, header.end), header.line) : { fields: {}, keys: [] };
  return { ...parts, ...map, body: text.slice(parts.bodyStart) };
}

/** The line of a header key, or the first line if there is no such key. */
export function lineOfKey(page: YamlMap, name: string): number {
  return findKey(page, name)?.line ?? 1;
}

/** Sets or removes header keys, and leaves every other byte as it was. */
export function setFields(text: string, changes: FieldChanges): string {
  const { header, bodyStart } = splitPage(text);
  if (!header) {
    return applySplices(text, [{ start: bodyStart, end: bodyStart, text: withLineEndsOf(text, formatPage(changes, "")) }]);
  }
  return applySplices(text, [{ ...header, text: setYamlKeys(text.slice(header.start, header.end), changes, header.line) }]);
}

export function formatPage(fields: FieldChanges, body: string): string {
  return `---\n${formatYaml(fields)}---\n\n${body}`;
}
