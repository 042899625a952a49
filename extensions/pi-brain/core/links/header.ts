import { ParseError, tryParse } from "../errors.ts";
import { type BodyLink, isExternal, linksIn, wikilinkIn } from "../markdown/links.ts";
import { PAGE_KEYS } from "../pages/link.ts";
import { parseYamlMap } from "../yaml/read.ts";
import { type Fields, isFields, type Value } from "../yaml/values.ts";

/** A link with its place in one of a header's texts. Its kind is the key, if that is one that names pages or sources. */
export type ValueLink = Omit<BodyLink, "kind"> & { kind: string };

/** Their globs and patterns, such as `app/[[...slug]]/**`, only look like links. */
const CODE_KEYS =
  /^(?:forbid|allow|except|exclude|frozen|changes_with|authorizes|applies|applyto|examples|(?:glob|path|file|pattern)s?$)/;
/** A file's name, up to what may follow it: a line, an anchor or a remark. */
const FILE_NAME = /^(?:[^()]|\([^()]*\))*?\.(?:md|markdown|mdx)(?=$|[\s,:#|])/i;

/** A header whole or, if it is not valid YAML, key by key. A piece that cannot be read has no fields. */
export function piecesOf(header: string): { source: string; fields?: Fields }[] {
  const read = (source: string): { source: string; fields?: Fields } => {
    const map = tryParse(() => parseYamlMap(source));
    return map instanceof ParseError ? { source } : { source, fields: map.fields };
  };
  const whole = read(header);
  return whole.fields ? [whole] : header.split(/(?<=\n)(?=[^\s#-])/).map(read);
}

/** The links in one text under a key. Any key may hold a wikilink or a Markdown link. */
export function linksInValue(key: string, value: string): ValueLink[] {
  const kind = key.toLowerCase();
  if (CODE_KEYS.test(kind)) return [];
  const isSources = kind === "sources";
  const namesPages = isSources || PAGE_KEYS.includes(kind);
  const links = value.includes("[") ? linksIn(value) : [];
  if (!namesPages) return links;
  if (links.length > 0) return links.map((link) => (isSources && !isCitable(link.target) ? link : { ...link, kind }));

  // `sources/a (1).md:7 (why)` → `sources/a (1).md`
  const target = (FILE_NAME.exec(value.slice(0, 1000))?.[0] ?? value.split(/ \(|[|#]/, 1)[0] ?? "").trim();
  const isLink = isSources ? isCitable(target) : !isExternal(target) && !/^(?:null|~|none|)$|^\[.*\]\(/i.test(target);
  return isLink ? [{ kind, target, start: value.indexOf(target), end: value.indexOf(target) + target.length }] : [];
}

/** The wikilinks in a piece of a header that is not valid YAML. */
export function linksInSource(source: string): BodyLink[] {
  return [...source.matchAll(/\[\[/g)].flatMap(({ index }) => wikilinkIn(source, index, 0) ?? []).filter(({ target }) => target);
}

/** A citation may also be a code path, a URL or free text. Only those into the home can be checked. */
const isCitable = (target: string): boolean => /^(?:sources|wiki|log)\//.test(target);

/** A value with each of its texts changed. To YAML an unquoted `[[Kiln]]` is a list in a list; here it is one text. */
export function mapTexts(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value);
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapTexts(inner, change)]));
  if (!Array.isArray(value)) return value;
  const [only] = value;
  if (value.length !== 1 || !Array.isArray(only) || only.length !== 1 || typeof only[0] !== "string")
    return value.map((item) => mapTexts(item, change));
  const changed = change(`[[${only[0]}]]`);
  return changed === `[[${only[0]}]]` ? value : changed;
}
