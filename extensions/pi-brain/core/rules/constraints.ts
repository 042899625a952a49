import { lineOfKey, type Page } from "../pages/frontmatter.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { isFields, wordOf } from "../yaml/values.ts";
import { globFault } from "./globs.ts";
import { RULE_KINDS } from "./kinds/all.ts";
import { patternDoubt, patternFault } from "./patterns.ts";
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

  for (const [written, value] of Object.entries(page.fields)) {
    const meant = keyMeantBy(written);
    if (meant && meant !== written.toLowerCase()) refuse(written, `\`${written}\` is not a key. Write \`${meant}\`.`);
    if (/^(?:excludes?|except|ignores?)$/i.test(written))
      refuse(written, `\`${written}\` is not a key. List those paths under \`globs\`, each after a \`!\`.`);
    if (meant) continue;
    const nested = [value].flat().flatMap((item) => (isFields(item) ? Object.keys(item) : []));
    const buried = nested.find((key) => RULE_KEYS.includes(key));
    if (buried)
      refuse(
        written,
        `\`${buried}\` is not read under \`${written}\`. Put it at the top of the header, with one rule to a page.`,
      );
    else if (/^(?:forbid|prohibit)/i.test(written))
      refuse(written, `\`${written}\` is not a key. Write \`forbid\`, \`forbid_code\` or \`forbid_imports\`.`);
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
  for (const key of ["forbid_imports", "changes_with"]) {
    const entries = settings.list(key);
    if (entries.length > 0 && entries.every((entry) => entry.startsWith("!")))
      refuse(key, `\`${key}\` has only exceptions. Add what they are exceptions from, such as \`'**'\`.`);
  }
  for (const key of ["forbid", "commands"]) {
    for (const pattern of settings.list(key)) {
      refuse(key, patternFault(pattern));
      const doubt = patternDoubt(pattern);
      if (doubt) warn(key, `\`${pattern}\` ${doubt}.`);
    }
  }
  const severity = wordOf(page.fields, "severity");
  if (severity && !["must", "should", "may"].includes(severity))
    warn("severity", `Unknown severity \`${severity}\`, so it counts as \`must\`. Use must, should or may.`);
  return problems;
}
