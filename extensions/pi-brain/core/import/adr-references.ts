import { posix } from "node:path";
import type { Resolver } from "../links/resolve.ts";

/** One way of naming another ADR: a link, a wikilink, a file's name, or a number. */
const REFERENCE = new RegExp(
  [
    /\[\[(?<wiki>[^[\]|#]+)[^[\]]*\]\]/,
    /\[(?<label>[^[\]]*)\](?:\(<?(?<target>[^()<>#"]*)[^()]*\)|\[[^[\]]*\])?/,
    /(?<name>(?:[\w.-]+\/)*(?:(?:adr[-_]?)?\d+[-_]\p{L}[\p{L}\d_-]*(?:\.md)?|[\p{L}\d_-]+\.md))/u,
    /(?<number>(?:(?:adr|decision)[-_ #]{0,2}|#)?\d{1,8})(?![-/.]?\d)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "iuy",
);
const BETWEEN = /(?:[\s,;:&*_`"'|\]-]|\b(?:and|by)\b|\([^()[\]]*\))*/iy;
/** A template leaves `[link]`, `ADR-0000` or `[xxx](yyyymmdd-xxx.md)` behind. */
const REAL = /^(?!.*xxx).*(?:[1-9]|\.md$)/i;

/** The ADRs that a text names at its start. Each comes as the spellings to try, the surest first. */
export function readReferences(text: string): string[][] {
  const references: string[][] = [];
  for (let position = 0; ; position = REFERENCE.lastIndex) {
    BETWEEN.lastIndex = position;
    BETWEEN.test(text);
    REFERENCE.lastIndex = BETWEEN.lastIndex;
    const groups = REFERENCE.exec(text)?.groups;
    if (!groups) return references;
    const spellings = [groups.target, groups.wiki, groups.name, groups.label, groups.number].flatMap(
      (name) => name?.trim() || [],
    );
    if (groups.wiki || spellings.some((name) => REAL.test(name))) references.push(spellings);
  }
}

/** `0007-use-x.md`, `ADR-7` and `7. Use X` → 7. A date is no number. */
function numberOf(name: string): number | undefined {
  const digits = /^(?:(?:adr|decision)[-_ #]{0,2}|#)?(\d{1,6})(?!\d|-\d\d-\d\d)/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Finds an ADR by its number. Subfolders often count by themselves, so one beside `from` wins, and a tie finds nothing. */
export function numberResolver(paths: readonly string[]): Resolver {
  const byNumber = Map.groupBy(paths, (path) => numberOf(posix.basename(path.replace(/\/(?:readme|index)\.md$/i, ""))));
  byNumber.delete(undefined);
  return (from, { target }) => {
    const all = byNumber.get(numberOf(posix.basename(target))) ?? [];
    const beside = all.filter((path) => posix.dirname(path) === posix.dirname(from));
    return [beside, all].find(({ length }) => length === 1)?.[0];
  };
}
