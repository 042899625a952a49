import { ANY_DATE, readDate } from "../dates.ts";
import { codeBlocksOf } from "../markdown/blocks.ts";
import { type Heading, headingsOf } from "../markdown/headings.ts";
import { withoutComments, withoutLinks } from "../markdown/patterns.ts";
import { splitPage } from "../markdown/split.ts";
import { oneLine } from "../text.ts";
import { type Fields, fieldOf, isFields, listOf } from "../yaml/values.ts";
import { readReferences } from "./adr-references.ts";
import { isMenu, readStatus } from "./adr-status.ts";
import type { Original } from "./original.ts";

/** What an ADR says about itself, whichever tool wrote it. */
export interface Adr {
  /** Its status in its own words, or "". */
  stated: string;
  /** Ours for that, if we know it. */
  status: string | undefined;
  /** Its date as it is written, or "". */
  date: string;
  /** Those who decided, where its text names them and its header does not. */
  deciders: string[];
  /** Other ADRs, each as the spellings to try. */
  supersedes: string[][];
  supersededBy: string[][];
  /** It has the sections of a decision. */
  isShaped: boolean;
}

/** A heading and the lines up to the next one, without code and comments. The title's has the name "". */
interface Part {
  name: string;
  level: number;
  lines: string[];
}

/** Statuses, dates and references are short. The cap keeps the patterns linear on any input. */
const MAX_LINE = 400;
const STATUS = /^(?:(?:adr|decision|current) )?(?:status|state)$/;
const DATE = /^(?:(?:decision |creation |start )?date(?: decided| created)?|decided(?: on)?|created(?: on| at)?)$/;
const DECIDERS = /^(?:deciders?|decision[ -]makers?|decided by)$/;
const METADATA = /^(?:meta ?(?:data|information)?|(?:document )?info(?:rmation)?|details|)$/;
const LINKS = /^(?:links?|related.*|references|more information|notes?|see also)$/;
const SUPERSEDES = /^(?:super[sc]ee?des|replaces)$/;
const SUPERSEDED_BY = /^(?:super[sc]ee?ded|replaced)[ _-]?by$/;
const SUBJECT = "this (?:adr|decision|record) (?:is |was |has been )?";
const SAYS_SUPERSEDES = new RegExp(String.raw`^\P{L}*(?:${SUBJECT})?(?:super[sc]ee?des|replaces)\b(.*)`, "iu");
const SAYS_SUPERSEDED = new RegExp(
  String.raw`^\P{L}*(?:${SUBJECT})?(?:super[sc]ee?ded|replaced|obsoleted|deprecated)[ *_]*(?:(?:on |in |\()[\d-]+\)? )?by\b(.*)`,
  "iu",
);
/** In a status, those words may also start a clause: "Accepted; superseded by ADR-7". */
const CLAUSE = /(?<=[,;.:(|>→—–-][ *_]{0,4})(?=super[sc]|replace|obsolete|deprecated|this )/i;

/** Reads adr-tools, MADR 2 to 4, log4brains, and the ways in which people vary them. Never throws. */
export function readAdr(text: string, header: Fields): Adr {
  // Static sites want a page's own keys under `extra` or `params`.
  const fields: Fields = Object.assign({}, ...[header.extra, header.params].filter(isFields), header);
  const parts = partsOf(text);
  const top = parts.filter(({ name, level }) => level <= 2 && (METADATA.test(name) || STATUS.test(name)));
  const labels = top.flatMap(({ lines }) => labelsIn(lines));
  /** What the header holds under a name, or else the section and the first label that have it. */
  const valuesOf = (name: RegExp): string[] => {
    const inHeader = Object.keys(fields).flatMap((key) =>
      name.test(key.toLowerCase().replace(/[-_]/g, " ")) ? valuesIn(fields, key).map(capped) : [],
    );
    const section = parts.find((part) => part.level <= 2 && name.test(part.name))?.lines ?? [];
    const labelled = labels.find(([label, value]) => value && name.test(label))?.slice(1) ?? [];
    return inHeader.length > 0 ? inHeader : [...section, ...labelled];
  };

  const badge = parts[0]?.lines.filter((line) => line.includes("/badge/status-")) ?? [];
  const stated = [valuesOf(STATUS), badge].find(({ length }) => length > 0)?.filter((line) => !isEmptyLabel(line)) ?? [];
  const linking = [
    ...unwrap(stated).flatMap((line) => (isMenu(line) ? [] : [line, ...line.split(CLAUSE).slice(1)])),
    ...[...top, ...parts.filter(({ name }) => LINKS.test(name))].flatMap(({ lines }) => unwrap(lines)),
  ];
  const referencesBy = (label: RegExp, sentence: RegExp): string[][] =>
    [...valuesOf(label), ...linking.map((line) => sentence.exec(line)?.[1] ?? "")].flatMap(readReferences);
  const status = readStatus(stated);
  const named = referencesBy(SUPERSEDED_BY, SAYS_SUPERSEDED);
  const supersededBy = named.length === 0 && status === "superseded" ? firstLinkIn(stated) : named;
  const names = parts.map(({ name }) => name);
  return {
    stated: oneLine(stated[0] ?? ""),
    status: supersededBy.length > 0 && status !== "rejected" ? "superseded" : status,
    date:
      valuesOf(DATE)[0] ??
      stated.find((line) => readDate(line.replace(/\[.*|\bby\b.*/, ""))) ??
      parts[0]?.lines.find(isOnlyDate) ??
      parts
        .find(({ name }) => name === "changelog")
        ?.lines.find((line) => readDate(line.slice(0, 30)))
        ?.slice(0, 30) ??
      "",
    deciders: ["deciders", "decision-makers"].some((key) => fieldOf(header, key) !== undefined)
      ? []
      : valuesOf(DECIDERS).flatMap(namesIn),
    supersedes: referencesBy(SUPERSEDES, SAYS_SUPERSEDES),
    supersededBy,
    isShaped:
      names.includes("decision outcome") ||
      (names.some((name) => /^decisions?$/.test(name)) &&
        (stated.length > 0 || names.some((name) => /^(?:context|consequences)\b/.test(name)))),
  };
}

/** What a file says as an ADR. The YAML file beside it, if it has one, has the last word. */
export function adrOf({ text, page, sidecar }: Original): Adr {
  const own = readAdr(text, page.fields);
  if (!sidecar) return own;
  const { stated, status, date, supersedes, supersededBy } = adrOf(sidecar);
  return {
    ...own,
    // One that cannot be read is not the same as none.
    stated: stated || sidecar.path,
    status,
    date: date || own.date,
    supersedes: [...own.supersedes, ...supersedes],
    supersededBy: [...own.supersededBy, ...supersededBy],
  };
}

/** `Ada, [Bo](https://…) and Cy` → three names. A template's placeholder is none. */
function namesIn(line: string): string[] {
  const names = withoutLinks(line).replace(/<!--.*|^\s*[-*+] /g, "");
  return /^\s*[[{<]/.test(names) ? [] : names.split(/[,;&]| and /).flatMap((name) => oneLine(name) || []);
}

/** People fill in MADR's `status: {…}` and leave the braces, which YAML reads as a map without values. */
function valuesIn(fields: Fields, key: string): string[] {
  const value = fieldOf(fields, key);
  return isFields(value) && !Object.values(value).some(Boolean) ? Object.keys(value) : listOf(fields, key);
}

/** However "Superseded, see [ADR 7](…)" is worded, its link leads to the successor. */
function firstLinkIn(stated: readonly string[]): string[][] {
  const line = stated.find((each) => each.includes("[") && /^\P{L}*(?:super[sc]ee?ded|replaced|see)\b/iu.test(each)) ?? "";
  return readReferences(/\[.*/.exec(line)?.[0] ?? "").slice(0, 1);
}

/** Joins a line that ends in "by" or "supersedes" to the next, where the reference is. */
const unwrap = (lines: readonly string[]): string[] =>
  lines.map((line, index) => (/(?:\bby|des)[*_:]{0,4}$/i.test(line) ? `${line} ${lines[index + 1] ?? ""}` : line));
const capped = (line: string): string => line.slice(0, MAX_LINE).trim();
const isOnlyDate = (line: string): boolean => /\d/.test(line) && /^[\s*_]*$/.test(line.replace(ANY_DATE, ""));
const isEmptyLabel = (line: string): boolean => /\bby[*_ ]*:[*_ ]*(?:n\/?a|none|nothing|[-—–]|)\W*$/i.test(line);
/** `**2. Status:**` → `status` */
const nameOf = (text: string): string => /\p{L}(?:.*\p{L})?/u.exec(capped(text).toLowerCase())?.[0] ?? "";

function partsOf(text: string): Part[] {
  const headings = headingsOf(text);
  const lines = text.split("\n");
  // A status that someone indented is no example, so only fences and nested code are left out.
  const examples = codeBlocksOf(text).filter(({ line, nested }) => nested || /^ {0,3}[`~]/.test(lines[line - 1] ?? ""));
  for (const { line, end } of [{ line: 1, end: splitPage(text).bodyLine }, ...examples]) lines.fill("", line - 1, end - 1);
  const linesOf = (from: number, next: Heading | undefined): string[] =>
    withoutComments(lines.slice(from - 1, next && next.line - 1).join("\n"))
      .split("\n")
      .map(capped)
      .filter(Boolean);

  const title = headings[0] && !STATUS.test(nameOf(headings[0].text)) ? headings[0] : undefined;
  const sections = headings.filter((heading) => heading !== title);
  // Some write every section as `#` or `###`, so the highest level in use counts as the second.
  const highest = sections.reduce((least, { level }) => Math.min(least, level), 6);
  return [
    { name: "", level: 1, lines: linesOf(1, sections[0]) },
    ...sections.map(({ text: heading, level, end }, index) => {
      const [, label = "", value = ""] = /^([^:]*):?(.*)/s.exec(capped(heading)) ?? [];
      return {
        name: nameOf(label),
        level: level === highest || index === 0 ? 2 : level,
        lines: [...(value.trim() ? [value.trim()] : []), ...linesOf(end, sections[index + 1])],
      };
    }),
  ];
}

/** `* Status: accepted`, `**Date**: …`, several of those on a line, and tables that run either way. */
function labelsIn(lines: readonly string[]): [string, string][] {
  const cellsOf = (line = ""): string[] => (line.startsWith("|") ? line.slice(1).split("|") : []).map((cell) => cell.trim());
  return lines.flatMap((line, index): [string, string][] => {
    const cells = cellsOf(line);
    if (cells.length === 0) {
      return line.split(/ [|·•] (?=[*_]*\p{L}[\p{L} ]{0,20}[*_]*:)|<br ?\/?>/u).map((piece) => {
        const [, label = "", value = ""] = /^([^:：=]{1,40})[:：=][*_ ]*(.*)/.exec(piece) ?? [];
        return [nameOf(label), value];
      });
    }
    const isHead = /^\|[ :]*-/.test(lines[index + 1] ?? "");
    const below = cellsOf(lines[index + 2]);
    const runsDown = isHead && (cells.filter(Boolean).length !== 2 || cells.every((cell) => isLabel(nameOf(cell))));
    return runsDown
      ? cells.map((cell, column) => [nameOf(cell), below[column] ?? ""])
      : [[nameOf(cells[0] ?? ""), cells[1] ?? ""]];
  });
}

const isLabel = (name: string): boolean => STATUS.test(name) || DATE.test(name) || /^(?:authors?|deciders?|owner|)$/.test(name);
