import { posix } from "node:path";
import type { Resolver } from "../links/resolve.ts";
import { inlineLinkAt, wikilinkAt } from "../markdown/patterns.ts";

/** One way of naming another ADR besides a link: a label in brackets, a file's name, or a number. */
const REFERENCE = new RegExp(
  [
    /\[([^[\]]*)\](?:\[[^[\]]*\])?/,
    /(\/?(?:[\w.-]+\/)*(?:(?:adr[-_]?)?\d+[-_]\p{L}[\p{L}\d_-]*(?:\.md)?|[\p{L}\d_-]+\.md))/u,
    /((?:(?:adr|decision)[-_ #]{0,2}|#)?\d{1,8})(?![-/.]?\d)/,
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
  for (let position = 0; ; ) {
    BETWEEN.lastIndex = position;
    BETWEEN.test(text);
    const start = BETWEEN.lastIndex;
    REFERENCE.lastIndex = start;
    const [wiki, link, other] = [wikilinkAt(text, start), inlineLinkAt(text, start), REFERENCE.exec(text)];
    const written = (wiki ?? link)?.written ?? other?.[0];
    if (written === undefined) return references;
    const names = wiki ? [wiki.target] : link ? [link.target, link.label] : (other?.slice(1) ?? []);
    const spellings = names.flatMap((name) => name?.trim() || []);
    if (wiki?.target || spellings.some((name) => REAL.test(name))) references.push(spellings);
    position = start + written.length;
  }
}

/** `0007-use-x.md`, `ADR-7` and `7. Use X` → 7. A date is no number. */
function numberOf(name: string): number | undefined {
  const digits = /^(?:(?:adr|decision)[-_ #]{0,2}|#)?(\d{1,6})(?!\d|-\d\d-\d\d)/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Finds an ADR by its number. Subfolders often count by themselves, so one beside `from` wins, and a tie finds nothing. */
export function numberResolver(paths: readonly string[]): Resolver {
  const byNumber = Map.groupBy(paths, (path) => numberOf(posix.basename(path.replace(/\/(?:readme|_?index)\.\w+$/i, ""))));
  byNumber.delete(undefined);
  return (from, { target }) => {
    const all = byNumber.get(numberOf(posix.basename(target))) ?? [];
    const beside = all.filter((path) => posix.dirname(path) === posix.dirname(from));
    return [beside, all].find(({ length }) => length === 1)?.[0];
  };
}
