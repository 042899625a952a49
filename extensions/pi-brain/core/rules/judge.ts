import { type Approvals, isInForce } from "../approval/standing.ts";
import { isExportedRuleFile } from "../instructions/format.ts";
import type { Entry } from "../pages/entry.ts";
import { isConstraint } from "../pages/paths.ts";
import { isError } from "../problems.ts";
import { fieldOf, isFields } from "../yaml/values.ts";
import { guard } from "./kinds/all.ts";
import type { ChangedFile, Hit, RuleKind, Surroundings } from "./kinds/kind.ts";
import { matches } from "./patterns.ts";
import { appliesIn, enforcedIn, type Rule, type ScopedFile, type ScopedFolder } from "./rules.ts";
import { hasExpired, isGranted, isWaiverOf, waiverFor } from "./waivers.ts";

/** The rules as they stand. */
export interface Rulebook {
  rules: readonly Rule[];
  approvals: Approvals;
  /** As YYYY-MM-DD, for waivers. */
  today: string;
  /** Where to look for a commitment that authorizes a change, if not in `rules` alone. */
  authorities?: readonly Rule[];
}

export interface Finding extends Hit {
  rule: Rule;
  /** The waiver or the commitment that lets it through. */
  allowedBy?: Entry;
  expiredWaiver?: Entry;
}

/** A constraint may quote what it forbids, and so may what the home keeps or generates about it. */
const MAY_QUOTE =
  /^(?:(?:wiki\/(?:_state|.*\/(?:constraints|waivers))|sources|log)\/|wiki\/(?:index|[^/]+\/(?:state|roadmap|options))\.md$)/;
/** These have a gate of their own. */
const HOME_PAGES = /^(?:wiki|log)\//;

export function isExempt(kind: RuleKind, { isHome, path }: Pick<ScopedFile, "isHome" | "path">): boolean {
  if (kind.readsText && path.startsWith(".") && isExportedRuleFile(path)) return true;
  return (isHome && (kind.readsText ? MAY_QUOTE : HOME_PAGES).test(path)) || kind.canRead?.(path) === false;
}

/** Whether any rule reads what a file says. */
export function needsText(rules: readonly Rule[], file: ScopedFile): boolean {
  const reads = ({ kind }: Rule["checks"][number]): boolean => kind.readsText === true && !isExempt(kind, file);
  return rules.some((rule) => rule.binds && rule.checks.some(reads) && rule.constrains(file.path) && appliesIn(rule, file));
}

/** Holds a change in one folder to every rule that applies there. The gate, the hook and `check` all come here. */
export async function judge(
  { rules, approvals, today, authorities = rules }: Rulebook,
  folder: ScopedFolder,
  files: readonly ChangedFile[],
  surroundings: Surroundings,
): Promise<Finding[]> {
  const { isHome } = folder;
  const waivers = rules.filter((rule) => isGranted(rule.page) && appliesIn(rule, folder));
  const commitments = authorities.filter((rule) => isInForce(rule.page, approvals) && appliesIn(rule, folder));
  const code = files.filter(({ path }) => !(isHome && HOME_PAGES.test(path)));
  const findings = rules.flatMap((rule) =>
    code[0] && appliesIn(rule, folder) ? doubtsAbout(rule, code[0].path, approvals) : [],
  );

  // Many rules share their globs.
  const coverage = new Map<string, ChangedFile[]>();
  for (const rule of enforcedIn(rules, folder)) {
    const covered = coverage.get(rule.globs.join("\0")) ?? files.filter(({ path }) => rule.constrains(path));
    coverage.set(rule.globs.join("\0"), covered);
    if (covered.length === 0) continue;
    if (rule.lost.some((key) => key !== "commands")) {
      const stopped = covered.find((file) => code.includes(file));
      if (stopped) findings.push({ ...faultOf(rule, stopped.path), what: "cannot be checked", force: "stops" });
      continue;
    }
    // Files are judged together only if the same waiver holds for them, so a line does not leave a waiver by being moved.
    const ofRule = waivers.filter(({ page }) => isWaiverOf(page, rule.page));
    const byWaiver = Map.groupBy(covered, ({ path }) => waiverFor(ofRule, path, today));
    for (const [waiver, group] of byWaiver) {
      const excuse = waiver && (hasExpired(waiver, today) ? { expiredWaiver: waiver } : { allowedBy: waiver });
      for (const { kind, values } of rule.checks) {
        const own = group.filter(({ path }) => !isExempt(kind, { isHome, path }));
        for (const hit of own.length > 0 ? await kind.judge(values, own, surroundings) : []) {
          const commitment = kind === guard ? commitments.find(({ authorizes }) => authorizes(hit.path)) : undefined;
          findings.push({ ...hit, rule, ...excuse, ...(commitment && { allowedBy: commitment.page }) });
        }
      }
    }
  }
  return findings;
}

function faultOf(rule: Rule, path: string): Finding {
  const { page } = rule;
  const fault = page.problems.find(isError);
  const wayForward = fault
    ? `Mend ${page.path}:${fault.line}: ${fault.message}`
    : `The page changed after it was approved. A person restores it, or runs \`pi-brain accept ${page.path}\`.`;
  return { rule, path, line: 1, what: "is held to what the page now says", wayForward, force: "informs", isUnchecked: true };
}

/** A constraint that is damaged, or that was edited since its approval, may hold less than a person meant it to. */
function doubtsAbout(rule: Rule, path: string, approvals: Approvals): Finding[] {
  const { page, binds, lost } = rule;
  if (!isConstraint(page) || lost.some((key) => key !== "commands" && binds && rule.constrains(path))) return [];
  const lostItsSeal = page.seal === "broken" || (page.seal === "none" && isFields(fieldOf(page.fields, "approved")));
  return (binds && page.problems.some(isError)) || (lostItsSeal && approvals === "required") ? [faultOf(rule, path)] : [];
}

/** The constraints that a shell command runs into. One whose `commands` cannot be read might match any. */
export function commandGuards(rules: readonly Rule[], folders: readonly ScopedFolder[], command: string): Rule[] {
  const enforced = new Set(folders.flatMap((folder) => enforcedIn(rules, folder)));
  return [...enforced].filter(
    ({ commands, lost }) => lost.includes("commands") || commands.some((pattern) => matches(pattern, command)),
  );
}
