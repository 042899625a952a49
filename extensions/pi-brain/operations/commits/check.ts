import { join } from "node:path";
import { sharedFileOf } from "../../core/branches/pending.ts";
import { approverProblems } from "../../core/commits/approvers.ts";
import { type Difference, homeCommitProblems, isCheckedPage } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { parseConfig } from "../../core/home/config.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { CONFIG, isConstraint } from "../../core/pages/paths.ts";
import type { Problem } from "../../core/problems.ts";
import { remembered } from "../../core/remembered.ts";
import { type Strictness, severityOf, toProblem, withoutRepeats } from "../../core/rules/findings.ts";
import { type Finding, needsText } from "../../core/rules/judge.ts";
import { count, joinLines } from "../../core/text.ts";
import { grantsInEffect } from "../../store/approval/grants.ts";
import { readLog } from "../../store/branches/read.ts";
import { type DiffRange, readChanges } from "../../store/commits/changes.ts";
import { pathWithin } from "../../store/disk/files.ts";
import { readObjects } from "../../store/git/history.ts";
import { sparseFiles } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { listCode } from "../../store/repositories/code-index.ts";
import { scopedFilesOf } from "../../store/repositories/links.ts";
import { committedInBranch } from "../../store/rules/repository.ts";
import type { Context } from "../context.ts";
import { type FileFinding, type History, judgeEdits, rulebookOf } from "../rules/judge.ts";
import { asActive, presentViolations } from "../rules/present.ts";
import { type Checkout, readCheckout, rulesInGit } from "./checkout.ts";
import { rulesAtTimeOf, rulesBefore } from "./earlier-rules.ts";

export interface CheckInput extends DiffRange {
  strict?: boolean;
  /** Which scope's code this is, where that cannot be told, as in CI. */
  scope?: string;
  /** Every file as it is, in place of a change. */
  all?: boolean;
  /** Also by the constraints that are not approved yet. */
  drafts?: boolean;
}

/** What a check found. Paths are from the repository's root. */
export interface Checked extends Checkout {
  /** What a waiver or a commitment let through. */
  allowed: Finding[];
  changed: string[];
  /** The changes to the home's own files, by their paths in the home. */
  ofHome: Difference[];
}

async function rulesIn(context: Context, home: Home, top: string, input: CheckInput): Promise<Checkout> {
  const checkout = await readCheckout(context, home, top, input, async (current) => {
    const found = await rulesInGit(home, top, current, input.base);
    // Only a home elsewhere can have a git that fails while the diff can still be read.
    if (found.failure && pathWithin(top, home.root) !== undefined) throw found.failure;
    return found;
  });
  const tried = checkout.rules.map((rule) =>
    isConstraint(rule.page) && classOf(rule.page.status) === "unapproved" ? asActive(rule) : rule,
  );
  return input.drafts ? { ...checkout, rules: tried } : checkout;
}

/** Findings as problems of the repository at `top`, and those that a waiver or a commitment let through. */
function sortOut(findings: readonly FileFinding[], top: string, strictness: Strictness): Pick<Checked, "problems" | "allowed"> {
  const placed = findings.map((finding) => ({ ...finding, path: pathWithin(top, finding.file) ?? finding.path }));
  const problems = withoutRepeats(placed).flatMap((finding) => {
    const severity = severityOf(finding, strictness);
    return severity ? toProblem(finding, severity) : [];
  });
  return { problems, allowed: placed.filter(({ allowedBy }) => allowedBy) };
}

/** The violations that the files of the repository at `top` hold today. */
export async function checkAll(context: Context, home: Home, top: string, input: CheckInput): Promise<Checked> {
  const [checkout, paths, absent] = await Promise.all([rulesIn(context, home, top, input), listCode(top), sparseFiles(top)]);
  const unread = absent.find((path) =>
    scopedFilesOf(checkout, join(top, path)).some((place) => needsText(checkout.rules, place)),
  );
  if (unread) throw new BrainError(`A sparse checkout leaves out ${unread}, which a rule covers. Run this in a full checkout.`);
  const files = paths.map((path) => join(top, path)).map((file) => ({ file, places: scopedFilesOf(checkout, file) }));
  const findings = await presentViolations(rulebookOf(context, home, checkout.rules), files);
  const { problems, allowed } = sortOut(findings, top, { asks: false, reminds: false });
  // These violations are there already, so no change adds them.
  const present = problems.map((problem) => ({
    ...problem,
    message: problem.message.replace(/^The change (?:adds|leaves)/, "This is"),
  }));
  return { ...checkout, problems: [...checkout.problems, ...present], allowed, changed: [], ofHome: [] };
}

/** The problems in a diff of the repository at `top`: by the constraints and, for the home's own files, by its rules. */
export async function checkChanges(context: Context, home: Home, top: string, input: CheckInput): Promise<Checked> {
  const checkout = await rulesIn(context, home, top, input);
  const { rules } = checkout;
  const holdsHome = pathWithin(top, home.root) !== undefined;
  const inHome = (path: string): string | undefined => (holdsHome ? pathWithin(home.root, join(top, path)) : undefined);
  const placesOf = remembered((path) => scopedFilesOf(checkout, join(top, path)));
  const isRead = (path: string): boolean =>
    inHome(path) === CONFIG ||
    sharedFileOf(inHome(path) ?? "") !== undefined ||
    isCheckedPage(inHome(path) ?? "") ||
    placesOf(path).some((place) => needsText(rules, place));

  const { base, differences, untracked } = await readChanges(top, input, isRead);
  const changed = differences.map(({ path }) => path);
  const ofHome = differences.flatMap((difference) => {
    const path = inHome(difference.path);
    return path === undefined ? [] : [{ ...difference, path }];
  });
  const grants = await grantsInEffect(home, top, base, changed);
  const earlier =
    ofHome.length > 0 || input.base === undefined ? rulesBefore(ofHome) : await rulesAtTimeOf(home, rules, top, base);
  const book = { ...rulebookOf(context, home, rules), authorities: [...rules, ...earlier] };
  const edits = differences.map(({ path, ...texts }) => ({ ...texts, file: join(top, path), places: placesOf(path) }));
  const findings = await judgeEdits(book, edits, historyOf(top, differences, input));

  const isAgent = context.actor !== "person";
  const { problems, allowed } = sortOut(
    findings.filter(({ force, file }) => force !== "asks" || !grants.has(file)),
    top,
    { asks: isAgent || input.strict === true, reminds: input.strict === true || input.base !== undefined },
  );
  const committer = { isAgent, agreedTo: (path: string) => grants.get(join(home.root, path))?.digest };
  const inPages = [
    ...homeCommitProblems(ofHome, book.approvals, committer, readLog(home)),
    ...(await sealsOfOthers(home, ofHome, input.base ?? base)),
  ];
  const fromTop = inPages.map((problem) => ({
    ...problem,
    path: pathWithin(top, join(home.root, problem.path)) ?? problem.path,
  }));
  const skipped = untracked.filter(isRead);
  const note = joinLines(
    checkout.note,
    skipped.length > 0 &&
      `Not checked, since git does not track them: ${count(skipped.length, "file")}, such as ${skipped[0]}. \`git add\` brings them in.`,
  );
  return {
    ...checkout,
    note: note || undefined,
    problems: [...checkout.problems, ...problems, ...fromTop],
    allowed,
    changed,
    ofHome,
  };
}

/** By the approvers at the base revision, so that a change cannot add its own. */
async function sealsOfOthers(home: Home, ofHome: readonly Difference[], base: string | undefined): Promise<Problem[]> {
  if (base === undefined || !ofHome.some(({ path }) => isCheckedPage(path))) return [];
  const config = (await readObjects(home.root, [`${base}:./${CONFIG}`]))[0]?.toString() ?? "";
  return /approvers/i.test(config) ? approverProblems(ofHome, parseConfig(config, "").fields) : [];
}

function historyOf(top: string, differences: readonly Difference[], { base }: DiffRange): History {
  const pathsIn = (folder: string, except: Difference["status"]): string[] =>
    differences.flatMap(({ path, status }) => (status !== except && pathWithin(folder, join(top, path))) || []);
  // With a base, the differences are the whole branch.
  const inBranch = remembered(async (folder) => [
    ...pathsIn(folder, "deleted"),
    ...(base === undefined ? await committedInBranch(folder) : []),
  ]);
  const altered = remembered((folder) => new Set(pathsIn(folder, "added")));
  return (folder) => ({
    changedInBranch: () => inBranch(folder),
    alteredCommitted: async (paths) => paths.filter((path) => altered(folder).has(path)),
  });
}
