import { formatDiff } from "../../core/diff.ts";
import type { Change } from "../../core/edits.ts";
import { logLine } from "../../core/home/log.ts";
import { type Drift, type Findings, labelOf } from "../../core/intent/drift/findings.ts";
import { formatPlace } from "../../core/intent/parts.ts";
import { type Patch, planPatch } from "../../core/intent/patch/plan.ts";
import { formatFindings, formatProposal, missingPackagesNote, proposalName, summaryOf } from "../../core/intent/report.ts";
import { TARGETS, type TargetName } from "../../core/intent/targets.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { setFields } from "../../core/pages/frontmatter.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requirePerson } from "../context.ts";
import { openScope } from "./approved.ts";
import { type Comparison, compare, findingsData, reportOf } from "./diff.ts";
import { writeCode } from "./write-code.ts";

const folderOf = ({ scope, target }: Comparison): string => `wiki/${scope.name}/ai-suggestions/sync-code/${target}/`;

export async function syncCode(
  context: Context,
  input: { scope: string; target: TargetName; apply?: boolean },
): Promise<Outcome> {
  const scope = await openScope(context, input.scope);
  const comparison = await compare(scope, input.target);
  const folder = folderOf(comparison);
  const known = await withCatalog(scope.home, (catalog) =>
    catalog.summaries({ type: "page", scope: scope.name }).filter(({ path }) => path.includes(`/sync-code/${input.target}/`)),
  );
  const proposals = new Map(known.map((page) => [page.path.replace(/.*\//, ""), page]));
  const applies = input.apply && comparison.findings.drift.length > 0;
  if (applies && context.person) return apply(context, comparison, proposals);

  const { findings } = comparison;
  const { created, closed } = await keepProposals(comparison, proposals);
  if (applies) requirePerson(context, `The proposals are in ${folder}. Patching the code`);
  const text = joinLines(
    summaryOf(findings),
    formatFindings(findings),
    missingPackagesNote(findings.missingPackages),
    findings.drift.length > 0 &&
      `${count(created.length, "new proposal")} in ${folder}, each with both ways: --apply changes the code, and /brain:revise the intent.`,
    closed > 0 && `Closed ${count(closed, "proposal")} whose drift is gone.`,
  );
  return {
    text,
    data: { ...findingsData(findings), proposals: findings.drift.map((drift) => folder + proposalName(drift)), created },
    ...(input.apply && exitOf(findings)),
  };
}

/** Leaves one proposal for each drift, and closes those whose drift is gone. What a person decided on one stays. */
async function keepProposals(
  comparison: Comparison,
  known: ReadonlyMap<string, Summary>,
): Promise<{ created: string[]; closed: number }> {
  const { scope, target } = comparison;
  const current = new Map(comparison.findings.drift.map((drift) => [proposalName(drift), drift]));
  const setStatus = ({ path }: Summary, status: string): Change => ({
    path,
    amend: (text) => text && setFields(text, { status }),
  });
  const undecided = [...known].filter(([, page]) => page.seal === "none");
  const gone = undecided.filter(([name, { status }]) => status === "draft" && !current.has(name));
  const back = undecided.filter(([name, { status }]) => status === "closed" && current.has(name));
  const created = [...current]
    .filter(([name]) => !known.has(name))
    .map(([name, drift]): Change => {
      const path = folderOf(comparison) + name;
      return { path, amend: (text) => text ?? formatProposal(path, scope.name, target, drift) };
    });
  await applyChanges(scope.home, [
    reportOf(comparison),
    ...created,
    ...gone.map(([, page]) => setStatus(page, "closed")),
    ...back.map(([, page]) => setStatus(page, "draft")),
  ]);
  return { created: created.map(({ path }) => path), closed: gone.length };
}

async function apply(context: Context, comparison: Comparison, proposals: ReadonlyMap<string, Summary>): Promise<Outcome> {
  const { scope, target, subject, findings } = comparison;
  const isRejected = (drift: Drift): boolean => proposals.get(proposalName(drift))?.status === "rejected";
  const { edits, remaining } = planPatch(subject, TARGETS[target], findings, (drift) => !isRejected(drift));
  const whyLeft = (drift: Drift): string =>
    isRejected(drift) ? "its proposal was rejected" : typeof drift.fix === "string" ? drift.fix : "patching does not remove it";
  const left =
    remaining.length === 0
      ? []
      : [
          `${count(remaining.length, "drift")} left, as proposals in ${folderOf(comparison)} for a person or the agent:`,
          ...firstLines(
            remaining.map((drift) => `  ${formatPlace(drift)}: ${labelOf(drift)}: ${whyLeft(drift)}`),
            20,
          ),
        ];

  const patched = edits.map(({ path }) => path);
  const isPatched = edits.length > 0 && (await writePatch(context, comparison, edits, left));
  if (edits.length > 0 && !isPatched) {
    await keepProposals(comparison, proposals);
    return { ...declined(), text: `The person said no, so the code is unchanged. The proposals are in ${folderOf(comparison)}.` };
  }
  const after = isPatched ? await compare(scope, target) : comparison;
  const reasons = new Map(remaining.map((drift) => [proposalName(drift), drift.fix]));
  for (const drift of after.findings.drift) drift.fix = reasons.get(proposalName(drift)) ?? drift.fix;
  await keepProposals(after, proposals);
  return {
    text: joinLines(
      patched.length > 0 ? `Patched ${firstLines(patched, 20).join(", ")}.` : "Nothing could be patched.",
      left,
      remaining.length === 0 && summaryOf(after.findings),
      formatFindings({ drift: [], unchecked: after.findings.unchecked }),
      missingPackagesNote(after.findings.missingPackages),
    ),
    data: { patched, ...findingsData(after.findings) },
    ...exitOf(after.findings),
  };
}

/** `--apply` succeeds only if the code is then known to match. */
const exitOf = ({ drift, unchecked }: Findings): Pick<Outcome, "exitCode" | "isReport"> =>
  drift.length > 0 ? { exitCode: 1 } : unchecked.length > 0 ? { exitCode: 2, isReport: true } : {};

/** Whether the person agreed. Built output is the home's own, and no constraint on code covers it. */
async function writePatch(
  context: Context,
  { scope, target, folder }: Comparison,
  edits: Patch["edits"],
  notes: readonly string[],
): Promise<boolean> {
  const title = `Patch ${count(edits.length, "file")} in ${folder ?? "the built output"} to match the intent?`;
  const log = `sync-code: ${scope.name} ${target}: patched ${count(edits.length, "file")}`;
  if (folder) return writeCode(context, scope, { folder, edits, title, notes, log });
  if (!(await requirePerson(context, "Patching").confirm(title, joinLines(notes, edits.map(formatDiff))))) return false;
  await applyChanges(scope.home, [...edits.map((edit) => ({ ...edit, verbatim: true })), logLine(context.now(), log)]);
  return true;
}
