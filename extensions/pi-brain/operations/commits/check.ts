import { join } from "node:path";
import { homeCommitProblems, isCheckedPage } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { CONFIG, INBOX, LOG } from "../../core/pages/paths.ts";
import { errorAt, type Problem, warningAt } from "../../core/problems.ts";
import { bansAt, breachesOf, guardsAt, nameRule, type Rule } from "../../core/rules/rules.ts";
import { grantsInEffect } from "../../store/approval/grants.ts";
import { type DiffRange, readChanges } from "../../store/commits/changes.ts";
import { pathWithin } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { scopedFilesOf } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { problemsOutcome } from "../sync/sync.ts";
import { type Checkout, readCheckout, repositoryToCheck } from "./checkout.ts";
import { rulesAtTimeOf, rulesBefore } from "./earlier-rules.ts";

export interface CheckInput extends DiffRange {
  strict?: boolean;
  /** Which scope's code this is, where that cannot be told, as in CI. */
  scope?: string;
}

export async function check(context: Context, input: CheckInput): Promise<Outcome<{ problems: Problem[] }>> {
  if (input.staged && input.base !== undefined) throw new BrainError("Give --staged or --base, not both.");
  const home = requireHome(context);
  const { problems, note } = await checkChanges(context, home, await repositoryToCheck(context, home, input), input);
  return problemsOutcome(problems, note);
}

/** The problems in a diff of the repository at `top`: by the constraints and, for the home's own files, by its rules. */
export async function checkChanges(
  context: Context,
  home: Home,
  top: string,
  input: CheckInput,
): Promise<Pick<Checkout, "problems" | "note">> {
  const repositories = await readCheckout(context, home, top, input);
  const { rules, note } = repositories;
  const { approvals } = readConfig(home);
  const inHome = (path: string): string | undefined =>
    pathWithin(top, home.root) === undefined ? undefined : pathWithin(home.root, join(top, path));
  const bansFor = (path: string): Rule[] => bansAt(rules, scopedFilesOf(repositories, join(top, path)));
  const needsText = (path: string): boolean =>
    [CONFIG, INBOX, LOG].includes(inHome(path) ?? "") || isCheckedPage(inHome(path) ?? "") || bansFor(path).length > 0;

  const { base, differences } = await readChanges(top, input, needsText);
  const ofHome = differences.flatMap((difference) => {
    const path = inHome(difference.path);
    return path === undefined ? [] : [{ ...difference, path }];
  });
  const grants = await grantsInEffect(
    home,
    top,
    base,
    differences.map(({ path }) => path),
  );
  const authorities = [
    ...rules,
    ...(ofHome.length > 0 || input.base === undefined ? rulesBefore(ofHome) : await rulesAtTimeOf(home, rules, top, base)),
  ];
  const isAgent = context.actor !== "person";

  const uncovered = isAgent || input.strict ? errorAt : warningAt;
  const problems = differences.flatMap(({ path, before = "", theirs = "", after = "" }) => {
    const file = join(top, path);
    const guards = grants.has(file) ? [] : guardsAt(rules, scopedFilesOf(repositories, file), approvals, authorities);
    return [
      ...breachesOf(bansFor(path), `${before}\n${theirs}`, after).map(({ line, message }) =>
        errorAt(path, line, `The change ${message}. Remove it.`),
      ),
      ...guards.map((rule) =>
        uncovered(
          path,
          1,
          `Changed under the constraint ${nameRule(rule)} with no commitment in force. Approve one whose \`authorizes\` covers this path.`,
        ),
      ),
    ];
  });
  const committer = { isAgent, agreedTo: (path: string) => grants.get(join(home.root, path))?.digest };
  return {
    problems: [
      ...repositories.problems,
      ...problems,
      ...homeCommitProblems(ofHome, approvals, committer, readHomeBytes(home, LOG)?.toString()),
    ],
    note,
  };
}
