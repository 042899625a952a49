import { applySplices, type Splice } from "../text.ts";
import { Source } from "./source.ts";

/** Below this, parsing the whole file costs no more than finding its changed parts. */
const MIN_LENGTH = 3000;

const known = new WeakMap<Source, { before: Source; after: Source }>();

/**
 * Two versions of a script without the top-level statements that they share, each line where it was. Searching for syntax is the
 * dearest part of a check, and most edits touch one function of many. Any other file comes back whole.
 */
export function changedParts(before: Source, after: Source): { before: Source; after: Source } {
  const isWorthIt = after.language?.family === "javascript" && after.text.length > MIN_LENGTH;
  if (!isWorthIt || before.faultLine !== undefined || after.faultLine !== undefined) return { before, after };
  const parts = known.get(after) ?? withoutShared(before, after);
  known.set(after, parts);
  return parts;
}

function withoutShared(before: Source, after: Source): { before: Source; after: Source } {
  const statementsOf = ({ script, text }: Source): Splice[] =>
    script.program.body.map(({ start, end }) => ({ start, end, text: text.slice(start, end) }));
  const old = Map.groupBy(statementsOf(before), ({ text }) => text);
  const pairs = statementsOf(after).flatMap((statement) => {
    const twin = old.get(statement.text)?.shift();
    return twin ? [{ before: twin, after: statement }] : [];
  });
  const without = (source: Source, side: "before" | "after"): Source => {
    // The semicolon keeps the statements on either side from running together.
    const blanks = pairs.map((pair) => ({ ...pair[side], text: `;${pair[side].text.replace(/[^\n]+/g, "")}` }));
    return new Source(source.path, applySplices(source.text, blanks));
  };
  return { before: without(before, "before"), after: without(after, "after") };
}
