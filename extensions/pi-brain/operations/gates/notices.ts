import { formatAllowance, formatFindings, withoutRepeats } from "../../core/rules/findings.ts";
import type { Finding } from "../../core/rules/judge.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import type { SeenPages } from "./seen.ts";

const MAX_ALLOWANCES = 3;

/** Whether the agent may not do this, or not without the person. */
export const isForbidden = ({ force, rule, allowedBy }: Finding): boolean =>
  rule.must && !allowedBy && (force === "stops" || force === "asks");

/** What the agent should know about a change that may stand: warnings, reminders, and what let it through. None is said twice. */
export function noticesOf(findings: readonly Finding[], seen: SeenPages): string {
  const news = findings.filter((finding) => {
    const { rule, path, what, identity, allowedBy, isUnchecked } = finding;
    const subject = allowedBy?.path ?? (isUnchecked && !identity ? rule.page.digest : `${path} ${identity}`);
    return !isForbidden(finding) && seen.isNews(`${rule.page.path} ${what} ${subject}`);
  });
  const warnings = withoutRepeats(news.filter(({ allowedBy }) => !allowedBy));
  return joinLines(
    formatFindings(
      warnings,
      ({ force, path, line }) => `${force === "reminds" ? "Reminder" : "Warning"}: ${path}:${line}: the change`,
    ),
    firstLines(news.filter(({ allowedBy }) => allowedBy).map(formatAllowance), MAX_ALLOWANCES),
  );
}
