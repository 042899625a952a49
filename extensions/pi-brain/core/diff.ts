import type * as Diff from "diff";
import type { Edit } from "./edits.ts";
import { onDemand } from "./on-demand.ts";

const diff = onDemand<typeof Diff>("diff");

/** Diffing is quadratic at worst. Past this many changed lines, the whole new text is shown instead. */
const MAX_CHANGED_LINES = 5000;

/** A unified diff of one planned edit, for a dry run or an approval. */
export function formatDiff({ path, before = "", after = "" }: Edit): string {
  const patch = diff().structuredPatch(path, path, before, after, "", "", {
    stripTrailingCr: true,
    maxEditLength: MAX_CHANGED_LINES,
  });
  const lines = patch?.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart} @@`, ...hunk.lines]);
  return [`--- ${path}`, ...(lines ?? ["@@ replaced whole @@", ...after.split("\n").map((line) => `+${line}`)])].join("\n");
}
