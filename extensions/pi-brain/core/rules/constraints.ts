import { lineOfKey, type Page } from "../pages/frontmatter.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { wordOf } from "../yaml/values.ts";
import { globFault } from "./globs.ts";
import { RULE_KINDS } from "./kinds/all.ts";
import { patternFault } from "./patterns.ts";
import { isSwitch, keyMeantBy, RULE_KEYS, Settings } from "./settings.ts";

export const cannotApply = (path: string, line: number, message: string): Problem =>
  errorAt(path, line, `The constraint cannot be applied: ${message}`);

/** What keeps a constraint from being applied as its author meant, as far as its header alone shows without a parser. */
export function constraintProblems(path: string, page: Page): Problem[] {
  const settings = new Settings(page.fields);
  const problems: Problem[] = [];
  const refuse = (key: string, message: string | undefined): void => {
    if (message) problems.push(cannotApply(path, lineOfKey(page, key), message));
  };
  const warn = (key: string, message: string): void => {
    problems.push(warningAt(path, lineOfKey(page, key), message));
  };

  for (const written of Object.keys(page.fields)) {
    const meant = keyMeantBy(written);
    if (meant && meant !== written.toLowerCase()) refuse(written, `\`${written}\` is not a key. Write \`${meant}\`.`);
    if (/^(?:excludes?|except|ignores?)$/i.test(written))
      refuse(written, `\`${written}\` is not a key. List those paths under \`globs\`, each after a \`!\`.`);
  }
  for (const key of RULE_KEYS) {
    if (isSwitch(key))
      refuse(key, settings.isLost(key) ? `\`${key}\` is \`true\` or \`false\`. The paths go under \`globs\`.` : undefined);
    else if (settings.raw(key).some((item) => typeof item !== "string"))
      refuse(key, `\`${key}\` must be a list of texts. Put each entry in single quotes.`);
  }
  if (settings.raw("scope").length > 1)
    refuse("scope", "`scope` names one scope. For several, use `org`, or a constraint in each.");
  for (const glob of settings.list("globs")) refuse("globs", globFault(glob));
  for (const { key, readsText } of RULE_KINDS) {
    if (!readsText && settings.list(key).length > 0 && settings.list("globs").length === 0)
      refuse(key, `\`${key}\` needs \`globs\`, which say what it is about. For every path, write \`globs: ['**']\`.`);
  }
  for (const key of ["forbid", "commands"]) {
    for (const pattern of settings.list(key)) {
      refuse(key, patternFault(pattern));
      if (/^\/.+\/[gimsu]+$/.test(pattern) || /^\/.*[\\^$].*\/$/.test(pattern))
        warn(key, `\`${pattern}\` matches its slashes too. Leave them out, and start with \`(?i)\` to ignore case.`);
      if (/^[\w.]+(?:, [\w.]+)+$/.test(pattern)) warn(key, `\`${pattern}\` is one pattern. For several, write \`[${pattern}]\`.`);
    }
  }
  const severity = wordOf(page.fields, "severity");
  if (severity && !["must", "should", "may"].includes(severity))
    warn("severity", `Unknown severity \`${severity}\`, so it counts as \`must\`. Use must, should or may.`);
  return problems;
}
