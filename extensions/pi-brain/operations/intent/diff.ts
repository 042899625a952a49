import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { type Checkout, checkoutOf } from "../../core/intent/checkout.ts";
import type { Drift, Finding, Findings, Subject } from "../../core/intent/drift/findings.ts";
import { formatFindings, formatLeftOut, formatReport, summaryOf } from "../../core/intent/report.ts";
import type { LeftOut } from "../../core/intent/select.ts";
import { builtPath, TARGETS, type TargetName } from "../../core/intent/targets.ts";
import { joinLines } from "../../core/text.ts";
import { readHomeFile } from "../../store/home/files.ts";
import { openCheckout } from "../../store/intent/checkout.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { codeFolderOf, openScope, readIntent, type Scope } from "./approved.ts";
import { belongsToHome } from "./write-code.ts";

/** One target of one scope, compared. */
export interface Comparison {
  scope: Scope;
  target: TargetName;
  /** The repository, or `undefined` where the built output stood in for one. */
  folder: string | undefined;
  subject: Subject;
  findings: Findings;
  leftOut: LeftOut[];
}

export async function compare(scope: Scope, target: TargetName): Promise<Comparison> {
  const folder = codeFolderOf(scope);
  const { intent, leftOut, areaOf } = await readIntent(scope, TARGETS[target]);
  const subject: Subject =
    TARGETS[target].parts(intent).length === 0
      ? { intent, areaOf, checkout: checkoutOf(new Map()) }
      : folder
        ? { intent, areaOf, checkout: openCheckout(folder, (file) => belongsToHome(scope.home, file)) }
        : { intent, areaOf: () => undefined, checkout: builtOutput(scope, target), onlyFile: builtPath(scope.name, target) };
  const findings = TARGETS[target].compare(subject);
  for (const { name, path, line, reason } of leftOut.filter(({ isBroken }) => isBroken))
    findings.about({ name, origin: { path, line } }).unchecked(null, reason);
  return { scope, target, folder, subject, findings, leftOut: leftOut.filter(({ isBroken }) => !isBroken) };
}

function builtOutput({ home, name }: Scope, target: TargetName): Checkout {
  const path = builtPath(name, target);
  const text = readHomeFile(home, path);
  if (text !== undefined) return checkoutOf(new Map([[path, text]]));
  throw new BrainError(
    `${name} has no repository and no built output to compare. Run \`pi-brain link ${name} <dir>\`, or \`pi-brain build ${name} ${target}\`.`,
  );
}

export function reportOf({ scope, target, findings, leftOut }: Comparison): Change {
  return {
    path: `wiki/${scope.name}/ai-suggestions/drift/${target}.md`,
    amend: () => formatReport(`Drift: ${scope.name} ${target}`, findings, leftOut),
  };
}

export function findingsData({ drift, unchecked }: Pick<Findings, "drift" | "unchecked">): {
  drift: Omit<Drift, "fix">[];
  unchecked: Finding[];
} {
  return { drift: drift.map(({ fix, ...found }) => found), unchecked };
}

export async function diff(context: Context, input: { scope: string; target: TargetName }): Promise<Outcome> {
  const comparison = await compare(await openScope(context, input.scope), input.target);
  const { scope, folder, findings, leftOut } = comparison;
  const report = reportOf(comparison);
  // CI may mount the home read-only, and still needs the answer.
  const written = await applyChanges(scope.home, [report]).then(
    () => `The report is ${report.path}.`,
    (error: unknown) => (error instanceof BrainError ? `The report was not written. ${error.message}` : Promise.reject(error)),
  );
  const text = joinLines(
    summaryOf(findings),
    formatFindings(findings),
    formatLeftOut(leftOut),
    !folder &&
      `${scope.name} has no repository, so only its built output was compared. If it has code, run \`pi-brain link ${scope.name} <dir>\`.`,
    written,
    findings.drift.length > 0 &&
      `\`sync-code ${scope.name} ${input.target} --apply\` changes the code; /brain:revise changes the intent.`,
  );
  return {
    text,
    data: { ...findingsData(findings), left_out: leftOut, repository: folder ?? null, report: report.path },
    ...(findings.drift.length > 0 && { exitCode: 1 }),
  };
}
