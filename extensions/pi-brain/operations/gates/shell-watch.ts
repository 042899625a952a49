import { join } from "node:path";
import type { Approvals } from "../../core/approval/standing.ts";
import { type Facts, findTampering, isLogRewritten } from "../../core/gates/tampering.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { CONFIG, isShared, LOG, OVERRIDES, POINTER } from "../../core/pages/paths.ts";
import { type Problem, warningAt } from "../../core/problems.ts";
import { globBase } from "../../core/rules/globs.ts";
import { enforcedIn, type Rule, toRule } from "../../core/rules/rules.ts";
import { localDate } from "../../core/text.ts";
import { grantsFile } from "../../store/approval/grants.ts";
import { readLog } from "../../store/branches/read.ts";
import { factsOf } from "../../store/catalog/facts.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { exists, pathWithin, readBytes } from "../../store/disk/files.ts";
import { walk } from "../../store/disk/walk.ts";
import { changesBetween, readWorktree, type Watchlist, type WorktreeState } from "../../store/gates/worktree.ts";
import { broughtIn } from "../../store/git/history.ts";
import { headCommit } from "../../store/git/repository.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, isHomeFile, type Root } from "../../store/repositories/links.ts";
import type { Checkout } from "../commits/checkout.ts";
import type { Context } from "../context.ts";
import type { FileFinding } from "../rules/judge.ts";
import { judgeStep } from "../rules/unfinished.ts";

export interface Tampering {
  /** Absolute. */
  file: string;
  text: string;
}

/** The state before a shell call, as plain data. A shell can write anywhere, so its effect is compared and its command is not parsed. */
export interface Baseline {
  home: Home;
  /** The commit that the home was at. */
  head: string | undefined;
  approvals: Approvals;
  rulePages: readonly Entry[];
  facts: Facts;
  settings: ReadonlyMap<string, string | undefined>;
  log: string;
  folders: WatchedFolder[];
  /** Where the links and the project pages on disk put the code of each scope that has constraints. */
  links: Link[];
}

interface Link {
  scope: string;
  folder: string;
}

interface WatchedFolder {
  folder: string;
  isHome: boolean;
  isInsideCode?: boolean | undefined;
  homePath?: string | undefined;
  /** The scopes whose rules apply in it. */
  scopes: string[];
  /** Absent if no rule is about its files. */
  state: WorktreeState | undefined;
}

const asScoped = ({ scopes, ...folder }: WatchedFolder): Root => ({ ...folder, hasScope: (scope) => scopes.includes(scope) });

function watchlistOf(rules: readonly Rule[], folder: Root): Watchlist {
  const enforced = enforcedIn(rules, folder);
  const bases = new Set(enforced.flatMap(({ globs }) => globs.filter((glob) => !glob.startsWith("!")).map(globBase)));
  return { bases: [...bases], has: (path) => !isHomeFile(folder, path) && enforced.some((rule) => rule.constrains(path)) };
}

function readSettings(home: Home): Map<string, string | undefined> {
  const { root, project } = home;
  const overrides = join(root, OVERRIDES);
  const files = [
    join(root, CONFIG),
    grantsFile(home),
    join(project ?? root, POINTER),
    ...walk(overrides).map((path) => join(overrides, path)),
  ];
  return new Map(files.map((file) => [file, readBytes(file)?.toString()]));
}

async function linksOf({ cwd, env }: Context, home: Home, rules: readonly Rule[]): Promise<Link[]> {
  const { roots } = await findRepositories(home, cwd, env);
  return roots.flatMap((root) => {
    const scopes = new Set(enforcedIn(rules, root).map(({ scope }) => scope));
    return [...scopes].filter((scope) => !isShared(scope)).map((scope) => ({ scope, folder: root.folder }));
  });
}

export async function takeBaseline(
  context: Context,
  home: Home,
  { roots, rules }: Checkout,
  earlier?: Baseline,
): Promise<Baseline> {
  const links = await linksOf(context, home, rules);
  const facts = await withCatalog(home, factsOf);
  const scopes = [...new Set(rules.map(({ scope }) => scope))];
  const watching = roots.map(async (root): Promise<WatchedFolder> => {
    const { hasScope, ...place } = root;
    const { folder } = place;
    const watchlist = watchlistOf(rules, root);
    const known = earlier?.folders.find((watched) => watched.folder === folder)?.state;
    // Refreshing git's index takes its lock, which is safe only now, before the agent's command starts.
    const state = watchlist.bases.length === 0 ? undefined : await readWorktree(folder, watchlist, known, true);
    return { ...place, scopes: scopes.filter(hasScope), state };
  });
  const [head, ...folders] = await Promise.all([headCommit(home.root), ...watching]);
  const { approvals } = readConfig(home);
  const rulePages = rules.map(({ page }) => page);
  return { home, head, approvals, rulePages, facts, settings: readSettings(home), log: readLog(home), folders, links };
}

/** The folders in which a change could go unseen. */
export function blindSpotsOf({ folders }: Baseline): Problem[] {
  return folders.flatMap(({ folder, state }) =>
    state?.isPartial
      ? warningAt(
          folder,
          1,
          "git lists no files here, and they are too many to watch without it, so shell calls are checked only in part. `git status` says why.",
        )
      : [],
  );
}

/** What has changed since the baseline against the rules. Nothing is ever reverted. */
export async function compareWith(
  context: Context,
  baseline: Baseline,
): Promise<{ tampering: Tampering[]; findings: FileFinding[] }> {
  const { home } = baseline;
  const inHome = (file: string, message: string): Tampering => ({
    file,
    text: `${pathWithin(home.root, file) ?? file}: ${message}`,
  });
  const settings = readSettings(home);
  const [facts, links, ...breaches] = await Promise.all([
    withCatalog(home, factsOf),
    linksOf(context, home, baseline.rulePages.map(toRule)),
    ...baseline.folders.map((watched) => brokenConstraints(context, baseline, watched)),
  ]);
  const tampering = [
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
    ...liftedScopes(baseline, links),
  ];
  // Approvals that a pull brought in are a teammate's, so they are not reported as tampering.
  const arrived = tampering.length > 0 && baseline.head ? await broughtIn(home.root, baseline.head) : new Set<string>();
  return {
    tampering: tampering.filter(({ file }) => !arrived.has(pathWithin(home.root, file) ?? "")),
    findings: breaches.flat(),
  };
}

/** A scope's constraints are lifted from a folder when its project page or a link puts its code elsewhere. */
function liftedScopes({ home, links }: Baseline, after: readonly Link[]): Tampering[] {
  return links
    .filter(({ scope, folder }) => exists(folder) && !after.some((link) => link.scope === scope && link.folder === folder))
    .map(({ scope, folder }) => ({
      file: join(home.root, `wiki/${scope}/index.md`),
      text: `The constraints of ${scope} no longer apply in ${folder}: its project page or its link was changed`,
    }));
}

async function brokenConstraints(
  { now }: Context,
  { rulePages, approvals }: Baseline,
  watched: WatchedFolder,
): Promise<FileFinding[]> {
  const { state, folder } = watched;
  if (!state) return [];
  const [rules, root] = [rulePages.map(toRule), asScoped(watched)];
  const watchlist = watchlistOf(rules, root);
  const changes = await changesBetween(state, await readWorktree(folder, watchlist, state), watchlist);
  const edits = changes.map(({ path, ...texts }) => ({ file: join(folder, path), places: [{ ...root, path }], ...texts }));
  return judgeStep({ rules, approvals, today: localDate(now()) }, edits, { planned: new Map(), head: state.head });
}
