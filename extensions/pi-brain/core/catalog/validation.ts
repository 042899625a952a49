import { blockProblems } from "../intent/blocks.ts";
import { codeBlocksOf } from "../markdown/blocks.ts";
import { lineOfKey, type Page } from "../pages/frontmatter.ts";
import { CONFIDENCES, findKind, KINDS, LIFECYCLE } from "../pages/kinds.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { constraintProblems } from "../rules/constraints.ts";
import { waiverProblems } from "../rules/waivers.ts";
import { lineFinder } from "../text.ts";
import { fieldOf, wordOf } from "../yaml/values.ts";

const EXAMPLES = { kind: "note", status: "draft", confidence: "low" };

/** What is wrong with one page, judged alone. Links and seals need the whole home: see `core/health.ts`. */
export function pageProblems(path: string, page: Page, text: string, title: string): Problem[] {
  if (!page.header) {
    return [errorAt(path, 1, "No header. Start the file with `---`, then `kind`, `status` and `confidence`, then `---`.")];
  }
  const problems: Problem[] = [];
  const report = (problem: typeof errorAt, key: string, message: string): void => {
    problems.push(problem(path, lineOfKey(page, key), message));
  };
  const checkChoice = (problem: typeof errorAt, key: string, known: readonly string[], suggested = known): void => {
    const value = wordOf(page.fields, key);
    if (value && !known.includes(value))
      report(problem, key, `Unknown ${key} \`${value}\`. Use one of: ${suggested.join(", ")}.`);
  };

  for (const [key, example] of Object.entries(EXAMPLES)) {
    if (wordOf(page.fields, key) !== "") continue;
    report(
      errorAt,
      key,
      `${fieldOf(page.fields, key) ? `\`${key}\` is not one word` : `Missing \`${key}\``}. Write, for example, \`${key}: ${example}\`.`,
    );
  }
  checkChoice(errorAt, "confidence", CONFIDENCES);
  const kind = findKind(wordOf(page.fields, "kind"));
  if (!kind)
    checkChoice(
      warningAt,
      "kind",
      KINDS.map(({ name }) => name),
    );
  // A note from another tool keeps the status that it had there.
  if (kind?.name !== "note" || !fieldOf(page.fields, "imported_from"))
    checkChoice(warningAt, "status", [...LIFECYCLE, ...KINDS.flatMap(({ statuses }) => statuses)], kind?.statuses ?? LIFECYCLE);
  for (const [key, known] of Object.entries(kind?.choices ?? {})) {
    if (key !== "severity") checkChoice(warningAt, key, known);
  }
  if (!title) problems.push(warningAt(path, page.bodyLine, "No title. Start the body with `# Title`."));
  if (kind?.name === "constraint") problems.push(...constraintProblems(path, page));
  if (kind?.name === "waiver") problems.push(...waiverProblems(path, page));
  return [...problems, ...blockProblems(path, page, text)];
}

/** Markers that a merge left behind, outside code examples. */
export function conflictProblems(path: string, text: string): Problem[] {
  if (!text.includes("<<<<<<< ")) return [];
  const code = codeBlocksOf(text);
  const lineAt = lineFinder(text);
  let block = 0;
  return [...text.matchAll(/^<{7} /gm)]
    .map((marker) => lineAt(marker.index))
    .filter((line) => {
      while ((code[block]?.end ?? Infinity) <= line) block++;
      return line < (code[block]?.line ?? Infinity);
    })
    .map((line) => warningAt(path, line, "Merge conflict markers. Keep the right side, and delete the markers."));
}
