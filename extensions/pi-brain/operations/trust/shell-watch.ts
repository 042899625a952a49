import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CONFIG, LOG, OVERRIDES, POINTER } from "../../core/pages/paths.ts";
import { globBase } from "../../core/trust/globs.ts";
import { bansOf, breachesOf, enforcedIn, guardsOf, isAuthorized, nameRule, type Rule } from "../../core/trust/rules.ts";
import type { Approvals } from "../../core/trust/standing.ts";
import { type Facts, findTampering, isLogRewritten } from "../../core/trust/tampering.ts";
import { factsOf } from "../../store/catalog/facts.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { readConfig } from "../../store/config.ts";
import { pathWithin, readBytes } from "../../store/files.ts";
import { type Home, hasFile } from "../../store/home.ts";
import { findRepositories, type Root } from "../../store/repositories.ts";
import { changesBetween, readWorktree, type Watchlist, type WorktreeState } from "../../store/worktree.ts";
import type { Context } from "../context.ts";

export interface Finding {
  /** Absolute. */
  file: string;
  text: string;
}

/** What stood before a shell call. The shell can write anywhere, so it is not parsed: what it did is compared. */
export interface Baseline {
  home: Home;
  approvals: Approvals;
  rules: readonly Rule[];
  facts: Facts;
  settings: ReadonlyMap<string, string | undefined>;
  log: string;
  worktrees: { root: Root; watchlist: Watchlist; state: WorktreeState }[];
}

const readLog = ({ root }: Home): string => readBytes(join(root, LOG))?.toString() ?? "";

function readSettings({ root, project }: Home): Map<string, string | undefined> {
  const overrides = join(root, OVERRIDES);
  const files = [
    join(root, CONFIG),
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
    return bases.length === 0 ? [] : [{ root, watchlist, state: await readWorktree(root.folder, watchlist, known) }];
  });
  const { approvals } = readConfig(home);
  return {
    home,
    approvals,
    rules,
    facts,
    settings: readSettings(home),
    log: readLog(home),
    worktrees: (await Promise.all(worktrees)).flat(),
  };
}

/** What has changed since the baseline against the rules. Nothing is ever reverted. */
export async function compareWith(baseline: Baseline): Promise<Finding[]> {
  const { home } = baseline;
  const inHome = (file: string, message: string): Finding => ({
    file,
    text: `${pathWithin(home.root, file) ?? file}: ${message}`,
  });
  const settings = readSettings(home);
  const [facts, ...breaches] = await Promise.all([
    withCatalog(home, factsOf),
    ...baseline.worktrees.map((worktree) => brokenConstraints(baseline, worktree)),
  ]);
  return [
    ...[...new Set([...baseline.settings.keys(), ...settings.keys()])]
      .filter((file) => baseline.settings.get(file) !== settings.get(file))
      .map((file) => inHome(file, "the brain's config was changed")),
    ...findTampering(baseline.facts, facts, (path) => hasFile(home, path)).map(({ path, message }) =>
      inHome(join(home.root, path), message),
    ),
    ...(isLogRewritten(baseline.log, readLog(home)) ? [inHome(join(home.root, LOG), "the log was rewritten")] : []),
    ...breaches.flat(),
  ];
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
