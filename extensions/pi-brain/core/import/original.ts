import { posix } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import { titleOf } from "../catalog/describe.ts";
import { ParseError, tryParse } from "../errors.ts";
import { type Page, parsePage, setFields } from "../pages/frontmatter.ts";
import { splitLines, withLineEndsOf, withoutBom } from "../text.ts";
import { fieldOf, textOf } from "../yaml/values.ts";
import { type FieldChanges, formatYaml } from "../yaml/write.ts";

/** A Markdown file from outside, with a header that can be read and changed. */
export interface Original {
  /** From the imported folder. */
  path: string;
  text: string;
  page: Page;
  /** What had to be done to its header. */
  remark?: string;
  /** The YAML file beside it that holds its status, read as a header. */
  sidecar?: Original;
}

export const STANDS_FOR_FOLDER = /^(?:readme|_?index)$/i;
const MAX_REPAIRS = 10;
const HEADER = /^---.*?\n---/s;
const KEY_AND_VALUE = /^([\p{L}\w][\p{L}\w -]{0,60}:[ \t]+|[ \t]{0,8}- )(\S.*)/u;

/** Other tools forgive headers that YAML does not, such as `title: Kiln: v2`. Nothing in them is dropped. */
export function readOriginal(path: string, written: string): Original {
  const clean = withoutBom(written.includes("\n") ? written : written.replaceAll("\r", "\n"));
  const fromToml = withTomlAsYaml(clean);
  if (fromToml) return { path, text: fromToml, page: parsePage(fromToml) };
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
    const spaced = text.replace(HEADER, (header) =>
      // A template's `{{date}}` would be a map with a map for its key.
      header.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)).replace(/(?<=: )\{\{[^"\\\r\n]*\}\}$/gm, '"$&"'),
    );
    const repaired = spaced === text ? quoteLine(text, page.line) : spaced;
    if (repaired === text) break;
    text = repaired;
  }
  return withHeaderAsText(path, clean);
}

/** Hugo and Zola write a header in TOML, between `+++` lines. One that does not parse stays as text. */
function withTomlAsYaml(text: string): string | undefined {
  const [whole, toml = ""] = /^\+\+\+[ \t]*\r?\n(.*?)(?<=\n)\+\+\+[ \t]*(?:\r?\n|$)/s.exec(text) ?? [];
  if (!whole) return undefined;
  try {
    // Through JSON, dates become the text that they were written as.
    const header = formatYaml(JSON.parse(JSON.stringify(parseToml(toml))));
    return withLineEndsOf(text, `---\n${header}---\n`) + text.slice(whole.length);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

/** The files that may hold a page's status: `x.yaml` beside `x.md`, or `kep.yaml` and its like beside a README. */
export function sidecarPaths(path: string): string[] {
  const { dir, name } = posix.parse(path);
  const stems = STANDS_FOR_FOLDER.test(name) ? [name, "kep", "metadata", "meta", "adr", "proposal", "status"] : [name];
  return stems.flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`]).map((file) => posix.join(dir, file));
}

export function readSidecar(path: string, yaml: string): Original {
  return readOriginal(path, `---\n${withoutBom(yaml).replace(/^---\s*\n/, "")}\n---\n`);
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

/** A `title` key, where neither a heading nor the header gives one: from the file beside it, or else its name. */
export function titleKey({ path, page, sidecar }: Original): FieldChanges {
  const { dir, name } = posix.parse(path);
  if (textOf(page.fields, "title") || titleOf({ title: name }, page.body) !== name) return {};
  return { title: textOf(sidecar?.page.fields ?? {}, "title") || (STANDS_FOR_FOLDER.test(name) && posix.basename(dir)) || name };
}
