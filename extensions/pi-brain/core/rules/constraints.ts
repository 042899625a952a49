import { lineOfKey, type Page } from "../pages/frontmatter.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { fieldOf, listOf, wordOf } from "../yaml/values.ts";
import { normalizeGlob } from "./globs.ts";
import { patternFault } from "./patterns.ts";

/** What keeps a constraint from being applied as its author meant. */
export function constraintProblems(path: string, page: Page): Problem[] {
  const { fields } = page;
  const problems: Problem[] = [];
  const refuse = (key: string, message: string): void => {
    problems.push(errorAt(path, lineOfKey(page, key), `The constraint cannot be applied: ${message}`));
  };
  for (const key of ["globs", "forbid", "commands"]) {
    if ([fieldOf(fields, key) ?? []].flat().some((item) => item !== null && typeof item !== "string")) {
      refuse(key, `\`${key}\` must be a list of texts. Put each entry in single quotes.`);
    }
  }
  for (const glob of listOf(fields, "globs")) {
    if (/^(?:\.\.|~|[a-z]:)\//i.test(normalizeGlob(glob)))
      refuse("globs", `\`${glob}\` is outside the repository. Write it from the repository's root.`);
  }
  for (const key of ["forbid", "commands"]) {
    for (const pattern of listOf(fields, key)) {
      const fault = patternFault(pattern);
      if (fault) refuse(key, `${fault}. Use RE2 syntax, which has no lookaround or backreferences.`);
    }
  }
  const severity = wordOf(fields, "severity");
  if (severity && !["must", "should", "may"].includes(severity)) {
    problems.push(
      warningAt(
        path,
        lineOfKey(page, "severity"),
        `Unknown severity \`${severity}\`, so it counts as \`must\`. Use must, should or may.`,
      ),
    );
  }
  return problems;
}
