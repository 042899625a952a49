import { pageId } from "../pages/paths.ts";
import type { Problem } from "../problems.ts";
import { count, joinLines } from "../text.ts";
import { textOf } from "../yaml/values.ts";
import type { Finding } from "./judge.ts";
import { nameRule } from "./rules.ts";

/** Which findings, beside those that always stop, an enforcer counts as errors. */
export interface Strictness {
  asks: boolean;
  reminds: boolean;
}

export const isStopping = ({ force, rule, allowedBy }: Finding): boolean => force === "stops" && rule.must && !allowedBy;

/** `should` gives a warning where `must` gives an error. `undefined` if there is nothing to say. */
export function severityOf({ force, rule, allowedBy }: Finding, strictness: Strictness): Problem["severity"] | undefined {
  const isError = force === "stops" || (force !== "informs" && strictness[force]);
  if (allowedBy || (force === "asks" && !isError && !rule.must)) return undefined;
  return isError && rule.must ? "error" : "warning";
}

/** Of what is the same for every file, such as a missing changelog or a file that no rule can parse, only the first. */
export function withoutRepeats<Found extends Finding>(findings: readonly Found[]): Found[] {
  const keyOf = ({ force, rule, what, path, line, isUnchecked, identity, allowedBy }: Finding, index: number): unknown => {
    if (isUnchecked && identity && !allowedBy) return `${path}\0${line}\0${force}\0${rule.must}`;
    return force === "reminds" ? `${rule.page.path}\0${what}\0${allowedBy?.path}` : index;
  };
  return [...Map.groupBy(findings, keyOf).values()].flatMap(([first, ...others]) => {
    const more =
      first?.force === "reminds" && others.length > 0
        ? `, nor ${others.length === 1 ? "has" : "have"} ${count(others.length, "other file")}`
        : "";
    return first ? { ...first, what: first.what + more } : [];
  });
}

/** "adds text matching /eval/, which is forbidden by "No eval" (wiki/…)" */
export function whatAndRule({ what, rule, identity, isUnchecked }: Finding): string {
  const relation = isUnchecked ? "under the constraint" : identity ? "which is forbidden by" : "against the constraint";
  return `${what}, ${relation} ${nameRule(rule)}`;
}

/** The rule's statement, and the way forward. */
export function adviceFor({ rule, wayForward, force, isUnchecked, expiredWaiver }: Finding): string {
  const { gist, path } = rule.page;
  const exception = expiredWaiver
    ? `The waiver ${expiredWaiver.path} ended on ${textOf(expiredWaiver.fields, "until")}.`
    : force === "stops" && rule.must && !isUnchecked && `For an exception: \`pi-brain waive ${pageId(path)} <glob> <reason>\`.`;
  return [gist && (/[.!?…]$/.test(gist) ? gist : `${gist}.`), wayForward, exception].filter(Boolean).join(" ");
}

export function toProblem(finding: Finding, severity: Problem["severity"]): Problem {
  const { path, line, rule } = finding;
  return { path, line, severity, message: `The change ${whatAndRule(finding)}. ${adviceFor(finding)}`, rule: rule.page.path };
}

/** Names the waiver or the commitment that lets a change through. */
export function formatAllowance({ path, rule, allowedBy }: Finding): string {
  const verb = allowedBy?.kind === "waiver" ? "waived" : "authorized";
  return `${path} is under the constraint ${nameRule(rule)}, and ${verb} by "${allowedBy?.title}" (${allowedBy?.path}).`;
}

const MAX_PLACES = 30;

/** For a model: every place, and each rule's advice once. */
export function formatFindings(findings: readonly Finding[], placeOf: (finding: Finding) => string): string {
  const groups = Map.groupBy(findings.slice(0, MAX_PLACES), (finding) => `${finding.rule.page.path}\0${adviceFor(finding)}`);
  return joinLines(
    [...groups.values()].flatMap((group) =>
      group.map(
        (finding, index) =>
          `${placeOf(finding)} ${whatAndRule(finding)}.${index === group.length - 1 ? ` ${adviceFor(finding)}` : ""}`,
      ),
    ),
    findings.length > MAX_PLACES && `… and ${findings.length - MAX_PLACES} more (\`pi-brain check\` lists all)`,
  );
}
