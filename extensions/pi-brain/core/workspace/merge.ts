import { diffArrays } from "diff";

/** Diffing is quadratic at worst. Past this many changed lines, a side counts as rewritten whole. */
const MAX_CHANGED_LINES = 3000;

/** Lines that both sides changed, each in its own way. */
export interface Conflict {
  mine: string[];
  theirs: string[];
}

/** A merged text, as settled lines and conflicts. */
export type Merged = (string | Conflict)[];

/** One side puts `lines` in place of the base's from `start` up to `end`. */
interface Hunk {
  side: keyof Conflict;
  start: number;
  end: number;
  lines: string[];
}

function hunksOf(base: string[], changed: string[], side: Hunk["side"]): Hunk[] {
  const changes = diffArrays(base, changed, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return [{ side, start: 0, end: base.length, lines: changed }];
  const hunks: Hunk[] = [];
  let position = 0;
  for (const { added, removed, value } of changes) {
    if ((added || removed) && hunks.at(-1)?.end !== position) hunks.push({ side, start: position, end: position, lines: [] });
    const hunk = hunks.at(-1);
    if (!added) position += value.length;
    if (hunk && added) hunk.lines = value;
    if (hunk && removed) hunk.end = position;
  }
  return hunks;
}

/** Merges two edits of one text. Unlike git, it lets edits to neighbouring lines merge. */
export function mergeEdits(baseText: string, mineText: string, theirText: string): Merged {
  const base = baseText.split("\n");
  const hunks = [...hunksOf(base, mineText.split("\n"), "mine"), ...hunksOf(base, theirText.split("\n"), "theirs")];
  const groups: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1);
    // Two insertions at one place have no order of their own.
    const collides = last && (hunk.start < last.end || hunk.end === last.start);
    if (collides) Object.assign(last, { end: Math.max(last.end, hunk.end), hunks: [...last.hunks, hunk] });
    else groups.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  const merged = groups.flatMap(({ start, end, hunks: within }, index): Merged => {
    const linesOf = (side: Hunk["side"]): string[] => {
      const own = within.filter((hunk) => hunk.side === side);
      const edited = own.flatMap((hunk, at) => [...base.slice(own[at - 1]?.end ?? start, hunk.start), ...hunk.lines]);
      return [...edited, ...base.slice(own.at(-1)?.end ?? start, end)];
    };
    const [mine, theirs] = [linesOf("mine"), linesOf("theirs")];
    const settled = within.length === 1 ? within[0]?.lines : JSON.stringify(mine) === JSON.stringify(theirs) ? mine : undefined;
    return [...base.slice(groups[index - 1]?.end ?? 0, start), ...(settled ?? [{ mine, theirs }])];
  });
  return [...merged, ...base.slice(groups.at(-1)?.end ?? 0)];
}

/** The merged text, or `undefined` if a conflict is left. */
export function cleanText(merged: Merged): string | undefined {
  return merged.every((part) => typeof part === "string") ? merged.join("\n") : undefined;
}

/** The share of a text's lines that another text also has. */
export function sharedLines(text: string, other: string): number {
  const [lines, others] = [text.split("\n").filter((line) => line.trim() !== ""), new Set(other.split("\n"))];
  return lines.filter((line) => others.has(line)).length / Math.max(1, lines.length);
}
