import { posix } from "node:path";
import { titleOf } from "../catalog/describe.ts";
import { MEMORY_FILES } from "../notes/memory.ts";
import { textOf, wordOf } from "../yaml/values.ts";
import { adrOf } from "./adr.ts";
import type { Original } from "./original.ts";

export type Format = "adrs" | "obsidian" | "markdown" | "pi-weave" | "pi-pai-lite";

export const FORMAT_NAMES: Readonly<Record<Format, string>> = {
  adrs: "ADR folder",
  obsidian: "Obsidian vault",
  markdown: "Markdown folder",
  "pi-weave": "pi-weave vault",
  "pi-pai-lite": "pi-pai-lite memory",
};

export const ADR_FOLDER =
  /(?:^|\/)[._]?(?:m?adrs?|(?:(?:architectur(?:e|al)|design|tech(?:nical)?)[-_ ]?)?decisions?(?:[-_ ]?(?:records?|logs?))?)(?:\.d)?$/i;
const NUMBERED = /^(?:adr[-_ ]?\d|\d{3,}|[a-z]{2,8}-(?:adr-)?\d{3,})/i;
const INDEX =
  /^(?:0+[-_ ])?(?:_?index|readme|toc|summary|_sidebar|contributing|changelog|license|agents|claude)(?:\.[\w-]{2,5})?$/;
const TEMPLATE = /^(?:[\W_\dnxy]|m?adr|decision|record|mm|dd)*template(?:[\W_]|m?adr|bare|minimal|short|long|full|nygard|v?\d)*$/;
/** `template-for-spikes` is one, but `template-engine` may be a decision. */
const MAYBE_TEMPLATE = /^(?:[\W_0]|m?adr|decision|record)*template[\W_]/;
const TEMPLATE_FOLDER = /(?:^|\/)(?:[0nx]+-)[\w-]*template$/;
/** A name that still has the blanks for its number or date. */
const BLANK_NAME = /^(?:adr[-_ ]?)?(?:n{3,4}|x{3,4}|yyyy-?mm-?dd)(?:[-_ ]|$)/;
const PLACEHOLDER_TITLE = /^(?:adr[\w -]{0,6}[:.]? )?(?:[{[<]+(?:short )?title\b|number\. title$)/i;

/** Whether a file of an ADR folder is its template, index or README. */
export function isFurniture(original: Original): boolean {
  const { path, page, sidecar } = original;
  const { dir, name } = posix.parse(path.toLowerCase());
  // Some give each decision a folder of its own.
  if (INDEX.test(name)) return TEMPLATE_FOLDER.test(dir) || !(sidecar || NUMBERED.test(posix.basename(dir)));
  return (
    TEMPLATE.test(name) ||
    BLANK_NAME.test(name) ||
    /(?<!\d)0+-template$/.test(name) ||
    (MAYBE_TEMPLATE.test(name) && adrOf(original).status === undefined) ||
    (/(?:^|\/)_?templates?$/.test(dir) && !NUMBERED.test(name)) ||
    PLACEHOLDER_TITLE.test(titleOf({}, page.body))
  );
}

export const isNumbered = (path: string): boolean =>
  path
    .split("/")
    .slice(-2)
    .some((name) => NUMBERED.test(name));

export function looksLikeAdr(original: Original): boolean {
  const { path, page, sidecar } = original;
  const { isShaped, status } = adrOf(original);
  // Numbered notes with `status: draft` or `active` are common in vaults too.
  const isDecided = status !== undefined && !/^(?:draft|active|archived)$/.test(wordOf(page.fields, "status"));
  return isShaped || (isDecided && (isNumbered(path) || sidecar !== undefined));
}

/** The subfolders that are named as ADR folders are. */
export function adrFoldersIn(paths: readonly string[]): string[] {
  return [...new Set(paths.map(posix.dirname))].filter((folder) => ADR_FOLDER.test(folder));
}

/** What a folder is, by its absolute path (with `/`) and a sample of its Markdown files. */
export function recognise(folder: string, sample: readonly Original[], isObsidian: boolean): Format {
  const isMemory = ({ path }: Original): boolean => MEMORY_FILES.some((file) => path === `${file}.md`);
  const isWoven = ({ page: { fields } }: Original): boolean =>
    /^(?:human|agent|generated)$/.test(textOf(fields, "source")) && ["title", "updated"].every((key) => textOf(fields, key));
  const most = (files: readonly Original[], test: (file: Original) => boolean): boolean =>
    files.filter(test).length * 2 > files.length;

  if (folder.endsWith("/.pi/pai") || (sample.every(isMemory) && (sample.length > 1 || folder.endsWith("/pai"))))
    return "pi-pai-lite";
  if (/\/\.okf(?:\/|$)/.test(folder) || most(sample, isWoven)) return "pi-weave";
  const records = sample.filter((file) => !isFurniture(file));
  if (ADR_FOLDER.test(folder) || (isObsidian ? records.length > 0 && records.every(looksLikeAdr) : most(records, looksLikeAdr)))
    return "adrs";
  return isObsidian ? "obsidian" : "markdown";
}
