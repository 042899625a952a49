import { join } from "node:path";
import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { type Checkout, checkoutOf } from "../../core/intent/checkout.ts";
import { type Drift, type Finding, Findings, type Subject } from "../../core/intent/drift/findings.ts";
import {
  formatFindings,
  formatLeftOut,
  formatReport,
  missingPackagesNote,
  problemsOf,
  summaryOf,
} from "../../core/intent/report.ts";
import type { LeftOut } from "../../core/intent/select.ts";
import { builtPath, TARGETS, type TargetName } from "../../core/intent/targets.ts";
import type { Problem } from "../../core/problems.ts";
import type { Format } from "../../core/reports/formats.ts";
import { githubAnnotations } from "../../core/reports/github.ts";
import { markdownReport, plain, problemsSection } from "../../core/reports/markdown.ts";
import { sarifReport } from "../../core/reports/sarif.ts";
import { joinLines } from "../../core/text.ts";
import { pathWithin } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { packageVersion } from "../../store/home/resources.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { type ApprovedIntent, checkoutOfScope, codeFolderOf, openScope, readIntent, type Scope } from "./approved.ts";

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

/** A run over several targets reads the repository once, and so the pages for targets that take the same blocks. */
interface Shared {
  checkout?: Checkout;
  intents: Map<string, ApprovedIntent>;
}

export async function compare(scope: Scope, target: TargetName, shared?: Shared): Promise<Comparison> {
  const folder = codeFolderOf(scope);
  const kinds = TARGETS[target].blocks.join();
  const approved = shared?.intents.get(kinds) ?? (await readIntent(scope, TARGETS[target]));
  shared?.intents.set(kinds, approved);
  const { intent, leftOut, areaOf } = approved;
  const isEmpty = TARGETS[target].parts(intent).length === 0;
  const checkout = isEmpty
    ? checkoutOf(new Map())
    : folder
      ? (shared?.checkout ?? checkoutOfScope(scope, folder))
      : builtOutput(scope, target);
  if (shared && folder && !isEmpty) shared.checkout = checkout;
  const subject: Subject = folder
    ? { intent, areaOf, checkout, skipsTypes: shared !== undefined }
    : { intent, areaOf: () => undefined, checkout, onlyFile: builtPath(scope.name, target) };
  const findings = isEmpty ? new Findings() : TARGETS[target].compare(subject);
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
  drift: Omit<Drift, "fix" | "isUnwritten">[];
  unchecked: Finding[];
} {
  return { drift: drift.map(({ fix, isUnwritten, ...found }) => found), unchecked };
}

export interface DiffInput {
  scope: string;
  /** Every target, if absent. */
  target?: TargetName;
  format?: Format;
  allow_unchecked?: boolean;
}

export async function diff(context: Context, input: DiffInput): Promise<Outcome> {
  const scope = await openScope(context, input.scope);
  const comparisons = input.target ? [await compare(scope, input.target)] : await compareAll(context, scope);
  const findings = merged(comparisons.map((each) => each.findings));
  const leftOut = distinct(comparisons.flatMap((each) => each.leftOut));
  const folder = codeFolderOf(scope);
  const reports = comparisons.filter((each) => input.target || isWorthAReport(each)).map(reportOf);
  // CI may mount the home read-only, and still needs the answer.
  const written = await applyChanges(scope.home, reports).then(
    () =>
      reports.length > 0 &&
      `The ${reports.length > 1 ? "reports are" : "report is"} ${reports.map(({ path }) => path).join(", ")}.`,
    (error: unknown) => (error instanceof BrainError ? `The report was not written. ${error.message}` : Promise.reject(error)),
  );

  const fails = findings.unchecked.length > 0 && !input.allow_unchecked;
  const notes = [
    missingPackagesNote(findings.missingPackages),
    !folder &&
      `${scope.name} has no repository, so only its built output was compared. If it has code, run \`pi-brain link ${scope.name} <dir>\`.`,
    fails && "What is unchecked was not compared, and so does not pass. --allow-unchecked accepts that.",
  ].filter((note) => typeof note === "string");
  const drifted = comparisons
    .filter((each) => each.findings.drift.length > 0)
    .map(({ target }) => `\`sync-code ${scope.name} ${target} --apply\``);
  const problems = problemsOf(findings, !fails).map((problem) => placedInRepository(scope.home, folder, problem));
  const writers = {
    text: () =>
      joinLines(
        summaryOf(findings),
        formatFindings(findings),
        formatLeftOut(leftOut),
        notes,
        written,
        drifted.length > 0 && `${drifted.join(" or ")} changes the code; /brain:revise changes the intent.`,
      ),
    github: () => joinLines(githubAnnotations(problems, notes), summaryOf(findings)),
    sarif: () => sarifReport(problems, packageVersion()),
    markdown: () =>
      markdownReport("pi-brain diff", problems, [
        problemsSection("Drift", problems.slice(0, findings.drift.length)),
        problemsSection("Unchecked", problems.slice(findings.drift.length)),
        { heading: "Notes", items: notes.map(plain) },
      ]),
  };
  const exitCode = findings.drift.length > 0 ? 1 : fails && 2;
  return {
    text: writers[input.format ?? "text"](),
    data: {
      ...findingsData(findings),
      left_out: leftOut,
      repository: folder ?? null,
      missing_packages: findings.missingPackages,
      ...(input.target ? { report: reports[0]?.path } : { reports: reports.map(({ path }) => path) }),
    },
    ...(exitCode && { exitCode, isReport: true }),
  };
}

async function compareAll(context: Context, scope: Scope): Promise<Comparison[]> {
  const targets = Object.keys(TARGETS).filter((name): name is TargetName => name in TARGETS);
  const built = codeFolderOf(scope) ? [] : targets.filter((target) => hasFile(scope.home, builtPath(scope.name, target)));
  const shared: Shared = { intents: new Map() };
  const comparisons: Comparison[] = [];
  for (const target of built.length > 0 ? built : targets) {
    context.progress?.(`Comparing ${target}`);
    comparisons.push(await compare(scope, target, shared));
    context.signal?.throwIfAborted();
  }
  return comparisons;
}

/** A target with nothing to compare gets no report, unless an old one would go on saying otherwise. */
function isWorthAReport(comparison: Comparison): boolean {
  const { scope, findings } = comparison;
  return findings.compared + findings.unchecked.length > 0 || hasFile(scope.home, reportOf(comparison).path);
}

/** Several targets read one block, and what keeps it from being read is said once. */
const distinct = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

function merged(all: readonly Findings[]): Findings {
  const findings = all.reduce((sum, each) => sum.add(each), new Findings());
  findings.compared = all.reduce((sum, { compared }) => sum + compared, 0);
  findings.unchecked.push(...distinct(findings.unchecked.splice(0)));
  return findings;
}

/** A pull request names files from the top of its git repository, which may hold the scope's folder, the home, or both. */
function placedInRepository({ root }: Home, folder: string | undefined, problem: Problem): Problem {
  const top = findRepositoryRoot(folder ?? root) ?? folder ?? root;
  const base = problem.path === problem.rule ? root : (folder ?? root);
  return { ...problem, path: pathWithin(top, join(base, problem.path)) ?? problem.path };
}
