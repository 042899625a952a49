import { posix } from "node:path";
import { titleOf } from "../catalog/describe.ts";
import { ParseError, tryParse } from "../errors.ts";
import { type Page, parsePage, setFields } from "../pages/frontmatter.ts";
import { splitLines, withLineEndsOf, withoutBom } from "../text.ts";
import { fieldOf, textOf } from "../yaml/values.ts";
import type { FieldChanges } from "../yaml/write.ts";

/** A Markdown file from outside, with a header that can be read and changed. */
export interface Original {
  /** From the imported folder. */
  path: string;
  text: string;
  page: Page;
  /** What had to be done to its header. */
  remark?: string;
}

const MAX_REPAIRS = 10;
const HEADER = /^---.*?\n---/s;
const KEY_AND_VALUE = /^([\p{L}\w][\p{L}\w -]{0,60}:[ \t]+|[ \t]{0,8}- )(\S.*)/u;

/** Other tools forgive headers that YAML does not, such as `title: Kiln: v2`. Nothing in them is dropped. */
export function readOriginal(path: string, written: string): Original {
  const clean = withoutBom(written.includes("\n") ? written : written.replaceAll("\r", "\n"));
  let text = clean;
  for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
    const page = tryParse(() => parsePage(text));
    if (!(page instanceof ParseError)) {
      if (page.header && /^\s*\{/.test(text.slice(page.header.start, page.header.end))) break;
      return {
        path,
        text,
        page,
        ...(repairs > 0 && { remark: "Its header was not valid YAML, so values were quoted or tabs replaced." }),
      };
    }
    const spaced = text.replace(HEADER, (header) => header.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)));
    const repaired = spaced === text ? quoteLine(text, page.line) : spaced;
    if (repaired === text) break;
    text = repaired;
  }
  return withHeaderAsText(path, clean);
}

export function withHeaderAsText(path: string, written: string): Original {
  const text = withLineEndsOf(written, "---\n---\n\n") + written;
  return { path, text, page: parsePage(text), remark: "Its header is not plain YAML, so it is kept as text below a new one." };
}

/** An unclosed quote or bracket is reported on the line after it, so that is tried second. */
function quoteLine(text: string, line: number): string {
  const lines = splitLines(text);
  const at = [line - 1, line - 2].find((index) => {
    const [entry, key = ""] = KEY_AND_VALUE.exec(lines[index] ?? "") ?? [];
    return entry && tryParse(() => parsePage(`---\nkey: ${entry.slice(key.length)}\n---\n`)) instanceof ParseError;
  });
  if (at === undefined) return text;
  const quote = (_entry: string, key: string, value: string): string => key + JSON.stringify(value.trim());
  return lines.with(at, lines[at]?.replace(KEY_AND_VALUE, quote) ?? "").join("");
}

/** Sets our keys. A value of the file's own that one of them replaces is kept under `original_<key>`. */
export function withOurKeys(text: string, { page }: Original, ours: FieldChanges): string {
  const replaced = Object.entries(ours).flatMap(([key, value]) => {
    const own = fieldOf(page.fields, key);
    return own && String(own).toLowerCase() !== String(value).toLowerCase() ? [[`original_${key}`, own]] : [];
  });
  return setFields(text, { ...ours, ...Object.fromEntries(replaced) });
}

/** The file's name, as a `title` key, where neither a heading nor the header gives one. */
export function titleKey({ path, page }: Original): FieldChanges {
  const name = posix.parse(path).name;
  return textOf(page.fields, "title") || titleOf({ title: name }, page.body) !== name ? {} : { title: name };
}
