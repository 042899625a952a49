import { SHARED_FILES } from "../../core/branches/pending.ts";
import type { Config } from "../../core/home/config.ts";
import { late } from "../../core/late.ts";
import { INDEX } from "../../core/pages/paths.ts";
import { formatProblems, isError, type Problem, sortProblems, warningAt } from "../../core/problems.ts";
import { deadLinkProblem, sealProblems } from "../../core/sync/health.ts";
import { formatIndex } from "../../core/sync/index-page.ts";
import { joinLines } from "../../core/text.ts";
import { pendingFiles, readLog } from "../../store/branches/read.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readBytes } from "../../store/disk/files.ts";
import { pulledForgettings } from "../../store/forgetting/copies.ts";
import { forgottenAgain } from "../../store/forgetting/marks.ts";
import { privatePages } from "../../store/git/ignored.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { LOCAL } from "../../store/home/local.ts";
import { deadLinksOf } from "../../store/moves/relocation.ts";
import { hasUnfinishedChange, interruptedChanges } from "../../store/write/journal.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { refreshExports } from "../instructions/refresh.ts";

const writing = (): Promise<typeof import("../../store/write/apply.ts")> => late(() => import("../../store/write/apply.ts"));

export function problemsOutcome(found: readonly Problem[], note?: string): Outcome<{ problems: Problem[] }> {
  const problems = sortProblems(found);
  return { text: joinLines(formatProblems(problems), note), data: { problems }, ...(problems.some(isError) && { exitCode: 1 }) };
}

function homeProblems(catalog: Catalog, config: Config): Problem[] {
  return [
    ...config.problems,
    ...catalog.problems(),
    ...sealProblems(catalog.summaries({ type: "page", seal: ["missing", "broken"] }), config.approvals),
    ...deadLinksOf(catalog).map(deadLinkProblem),
    ...interruptedChanges(catalog.home.root).map((notice) => warningAt(LOCAL, 1, notice)),
    ...forgottenAgain(catalog.home).map(({ path }) =>
      warningAt(path, 1, "A merge brought back text that was forgotten. Run `pi-brain sync`."),
    ),
  ];
}

function indexOf(catalog: Catalog, { org }: Config, hidden: ReadonlySet<string>): string {
  const inputs = JSON.stringify([org, ...hidden]);
  return catalog.keep(
    "index",
    () => ({
      inputs,
      text: formatIndex(
        org,
        catalog.pageSummaries().filter(({ path }) => !hidden.has(path)),
      ),
    }),
    (kept) => kept.inputs === inputs,
  ).text;
}

/** The index is regenerated, so problems in the old one, such as conflict markers, are not reported. */
const outsideIndex = (problems: readonly Problem[]): Problem[] => problems.filter(({ path }) => path !== INDEX);

function isCurrent({ root }: Home, index: string): boolean {
  return readBytes(`${root}/${INDEX}`)?.toString().replaceAll("\r\n", "\n") === index;
}

/** Two branches that each list a new page would conflict, so the index is written only on the default one. */
export async function branchOfIndex(home: Home): Promise<string | undefined> {
  return (await late(() => import("../../store/branches/side-branch.ts"))).branchToMergeInto(home);
}

export async function writeIndex(home: Home, index: string): Promise<string> {
  if (isCurrent(home, index)) return `${INDEX} is up to date.`;
  const branch = await branchOfIndex(home);
  if (branch) return `${INDEX} is left to \`sync\` on ${branch}, so that this branch merges cleanly.`;
  await (await writing()).applyChanges(home, [{ path: INDEX, amend: () => index, verbatim: true }]);
  return `Wrote ${INDEX}.`;
}

export async function sync(
  context: Context,
  { check }: { check?: boolean },
  foundElsewhere: readonly Problem[] = [],
): Promise<Outcome<{ problems: Problem[] }>> {
  const home = requireHome(context);
  const log = readLog(home);
  const isBack = !check && forgottenAgain(home, log).length > 0;
  const isPulled = !check && pulledForgettings(home, log).length > 0;
  // Any write first completes the last one and removes what was forgotten. On the default branch it folds pending files in.
  const folds = SHARED_FILES.filter((file) => pendingFiles(home, file).length > 0).map(({ path }) => ({
    path,
    amend: (text?: string) => text,
  }));
  const mends = !check && (isBack || isPulled || folds.length > 0 || hasUnfinishedChange(home.root));
  const folded = mends && (await (await writing()).applyChanges(home, folds)).written.length > 0 && folds.length > 0;
  const config = readConfig(home);
  const [hidden, hasRules] = await Promise.all([
    privatePages(home.root),
    withCatalog(home, (catalog) => catalog.governingPages().length > 0),
  ]);
  const ofRules = !hasRules ? [] : await (await late(() => import("../rules/vet.ts"))).ruleProblems(context, home);
  const { problems, index } = await withCatalog(home, (catalog) => ({
    problems: [...outsideIndex(homeProblems(catalog, config)), ...ofRules, ...foundElsewhere],
    index: indexOf(catalog, config, hidden),
  }));
  if (!check)
    return problemsOutcome(
      problems,
      joinLines(
        await writeIndex(home, index),
        await refreshExports(context, home),
        folded && "Folded what branches added into the inbox and the log.",
        isBack && "Removed forgotten text that a merge had brought back.",
      ),
    );
  return problemsOutcome(
    isCurrent(home, index) || (await branchOfIndex(home))
      ? problems
      : [...problems, warningAt(INDEX, 1, "The index is out of date. Run `pi-brain sync`.")],
  );
}

export async function views(context: Context): Promise<Outcome<{ path: string }>> {
  const home = requireHome(context);
  const hidden = await privatePages(home.root);
  const index = await withCatalog(home, (catalog) => indexOf(catalog, readConfig(home), hidden));
  return { text: await writeIndex(home, index), data: { path: INDEX } };
}
