import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Approvals } from "../../core/approval/standing.ts";
import { type Facts, findTampering, isLogRewritten } from "../../core/gates/tampering.ts";
import { CONFIG, isShared, LOG, OVERRIDES, POINTER } from "../../core/pages/paths.ts";
import { globBase } from "../../core/rules/globs.ts";
import { bansOf, breachesOf, enforcedIn, guardsOf, isAuthorized, nameRule, type Rule } from "../../core/rules/rules.ts";
import { grantsFile } from "../../store/approval/grants.ts";
import { factsOf } from "../../store/catalog/facts.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { pathWithin, readBytes } from "../../store/disk/files.ts";
import { changesBetween, readWorktree, type Watchlist, type WorktreeState } from "../../store/gates/worktree.ts";
import { broughtIn } from "../../store/git/history.ts";
import { headCommit } from "../../store/git/run.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, type Root } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";

export interface Finding {
  /** Absolute. */
  file: string;
  text: string;
}

/** What stood before a shell call. The shell can write anywhere, so it is not parsed: what it did is compared. */
export interface Baseline {
  home: Home;
  /** The commit that the home was at. */
  head: string | undefined;
  roots: readonly Root[];
  approvals: Approvals;
  rules: readonly Rule[];
  facts: Facts;
  settings: ReadonlyMap<string, string | undefined>;
  log: string;
  worktrees: { root: Root; watchlist: Watchlist; state: WorktreeState }[];
}

const readLog = ({ root }: Home): string => readBytes(join(root, LOG))?.toString() ?? "";

function readSettings(home: Home): Map<string, string | undefined> {
  const { root, project } = home;
  const overrides = join(root, OVERRIDES);
  const files = [
    join(root, CONFIG),
    grantsFile(home),
    join(project ?? root, POINTER),
    ...(existsSync(overrides)
      ? readdirSync(overrides, { recursive: true, encoding: "utf8" }).map((path) => join(overrides, path))
      : []),
  ];
  return new Map(files.map((file) => [file, readBytes(file)?.toString()]));
}

export async function takeBaseline(context: Context, home: Home, earlier?: Baseline): Promise<Baseline> {
  const { roots } = await findRepositories(home, context.cwd, context.env);
  const { rules, facts } = await withCatalog(home, (catalog) => ({ rules: rulesOf(catalog), facts: factsOf(catalog) }));
  const worktrees = roots.map(async (root) => {
    const enforced = enforcedIn(rules, root).filter(({ globs }) => globs.length > 0);
    const bases = [...new Set(enforced.flatMap(({ globs }) => globs.filter((glob) => !glob.startsWith("!")).map(globBase)))];
    const watchlist = { bases, has: (path: string) => enforced.some((rule) => rule.constrains(path)) };
    const known = earlier?.worktrees.find((worktree) => worktree.root.folder === root.folder)?.state;
    // Before the call, no git command of the agent's can be running, so the index's lock is in nobody's way.
    return bases.length === 0 ? [] : [{ root, watchlist, state: await readWorktree(root.folder, watchlist, known, true) }];
  });
  const [head, ...watched] = await Promise.all([headCommit(home.root), ...worktrees]);
  const { approvals } = readConfig(home);
  return {
    home,
    head,
    roots,
    approvals,
    rules,
    facts,
    settings: readSettings(home),
    log: readLog(home),
    worktrees: watched.flat(),
  };
}

/** What has changed since the baseline against the rules. Nothing is ever reverted. */
export async function compareWith(context: Context, baseline: Baseline): Promise<Finding[]> {
  const { home } = baseline;
  const inHome = (file: string, message: string): Finding => ({
    file,
    text: `${pathWithin(home.root, file) ?? file}: ${message}`,
  });
  const settings = readSettings(home);
  const [facts, { roots }, ...breaches] = await Promise.all([
    withCatalog(home, factsOf),
    findRepositories(home, context.cwd, context.env),
    ...baseline.worktrees.map((worktree) => brokenConstraints(baseline, worktree)),
  ]);
  const findings = [
    ...[...new Set([...baseline.settings.keys(), ...settings.keys()])]
      .filter((file) => baseline.settings.get(file) !== settings.get(file))
      .map((file) =>
        inHome(
          file,
          file === grantsFile(home) ? "the record of the person's yeses was changed" : "the brain's config was changed",
        ),
      ),
    ...findTampering(baseline.facts, facts, (path) => hasFile(home, path)).map(({ path, message }) =>
      inHome(join(home.root, path), message),
    ),
    ...(isLogRewritten(baseline.log, readLog(home)) ? [inHome(join(home.root, LOG), "the log was rewritten")] : []),
    ...liftedScopes(baseline, roots),
  ];
  // A teammate's approvals arrive with a pull, and are no news to report.
  const arrived = findings.length > 0 && baseline.head ? await broughtIn(home.root, baseline.head) : new Set<string>();
  return [...findings.filter(({ file }) => !arrived.has(pathWithin(home.root, file) ?? "")), ...breaches.flat()];
}

/** A scope's constraints are lifted from a folder when its project page or a link puts its code elsewhere. */
function liftedScopes({ home, rules, roots: before }: Baseline, after: readonly Root[]): Finding[] {
  return before.flatMap((root) => {
    const scopes = new Set(enforcedIn(rules, root).map(({ scope }) => scope));
    const now = after.find(({ folder }) => folder === root.folder);
    return [...scopes]
      .filter((scope) => !isShared(scope) && !now?.hasScope(scope) && existsSync(root.folder))
      .map((scope) => ({
        file: join(home.root, `wiki/${scope}/index.md`),
        text: `The constraints of ${scope} no longer apply in ${root.folder}: its project page or its link was changed`,
      }));
  });
}

async function brokenConstraints(
  { rules, approvals }: Baseline,
  { root, watchlist, state }: Baseline["worktrees"][number],
): Promise<Finding[]> {
  const changes = await changesBetween(state, await readWorktree(root.folder, watchlist, state), watchlist);
  return changes.flatMap(({ path, before = "", after = "" }) => {
    const site = { ...root, path };
    const guards = isAuthorized(rules, site, approvals) ? [] : guardsOf(rules, site);
    return [
      ...breachesOf(bansOf(rules, site), before, after).map(({ line, message }) => `${path}:${line}: ${message}`),
      ...guards.map((rule) => `${path}: changed with no commitment that authorizes it, against the constraint ${nameRule(rule)}`),
    ].map((text) => ({ file: join(root.folder, path), text }));
  });
}
