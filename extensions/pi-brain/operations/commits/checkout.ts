import { relative } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { isCheckedPage } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { FORMAT_VERSION, NEWER_FORMAT } from "../../core/home/format.ts";
import { CONFIG, isShared, POINTER, toPosix } from "../../core/pages/paths.ts";
import { errorAt, type Problem, warningAt } from "../../core/problems.ts";
import type { Rule } from "../../core/rules/rules.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { pathWithin, realPath } from "../../store/disk/files.ts";
import { incomingFiles, readObjects } from "../../store/git/history.ts";
import { repositoryRoot, sparseFiles } from "../../store/git/repository.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import {
  findRepositories,
  type ProjectPage,
  projectsOf,
  type Repositories,
  type Root,
  requireKnownScope,
  unappliedConstraints,
} from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import { heldAtBase } from "./earlier-rules.ts";

/** What holds in a checkout. */
export interface Checkout {
  roots: Root[];
  /** The project that pi or the command stands in, unless that is the home. */
  project: string | undefined;
  /** The home's rules, and those of the base revision that no person has retired or amended since. */
  rules: readonly Rule[];
  /** Why a pass here would not mean that all the rules were applied. */
  problems: Problem[];
  note: string | undefined;
}

interface Input {
  base?: string | undefined;
  strict?: boolean | undefined;
  scope?: string | undefined;
}

/** The root of the repository to check. The home never stands in for code that git cannot show. */
export async function repositoryToCheck({ cwd }: Context, home: Home, { scope }: Input): Promise<string> {
  const meansHome = !scope && !home.project && pathWithin(realPath(cwd), home.root) !== undefined;
  const top = (await repositoryRoot(cwd)) ?? (meansHome && (await repositoryRoot(home.root)));
  if (top) return top;
  throw new BrainError(
    `${cwd} is not in a git repository, so there is no diff to check. Run it in a checkout; \`pi-brain sync --check\` checks a home's pages.`,
  );
}

/** What git knows about the rules, beyond the files on disk. */
export interface RulesInGit {
  /** Those of the base revision that no person has retired or amended since, and where the scopes' code was then. */
  rules: Rule[];
  projects: ProjectPage[];
  /** The constraints that a pull would add or change. */
  incoming: string[];
  /** Why git could not tell. The files on disk still say what the rules are, but not what was changed there unsealed. */
  failure?: BrainError;
}

export async function rulesInGit(home: Home, top: string, current: readonly Rule[], base?: string): Promise<RulesInGit> {
  try {
    const [earlier, incoming, absent] = await Promise.all([
      heldAtBase(home, top, current, base),
      incomingConstraints(home),
      sparseFiles(home.root),
    ]);
    const page = absent.find(isCheckedPage);
    if (page)
      throw new BrainError(
        `A sparse checkout leaves out ${page}, and any page may be a rule. Add the home's wiki/ with \`git sparse-checkout add\`.`,
      );
    return { ...earlier, incoming };
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    return { rules: [], projects: [], incoming: [], failure: error };
  }
}

/** What the gate, the hook and `check` hold a change in the repository at `top` to. */
export async function readCheckout(
  context: Context,
  home: Home,
  top: string,
  input: Input,
  askGit: (current: readonly Rule[], projects: readonly ProjectPage[]) => Promise<RulesInGit>,
): Promise<Checkout> {
  const { current, projects } = await withCatalog(home, (catalog) => ({
    current: rulesOf(catalog),
    projects: projectsOf(catalog),
  }));
  const earlier = await askGit(current, projects.pages);
  const { incoming, failure } = earlier;
  const gapAt = input.strict ? errorAt : warningAt;
  const problems = failure
    ? [gapAt(POINTER, 1, `The home's rules were not compared with its last commit: ${failure.message}`)]
    : [];
  const rules = [...current, ...earlier.rules];
  const found = await findRepositories(home, top === home.root ? top : context.cwd, context.env, {
    pages: [...projects.pages, ...earlier.projects],
    scopes: [...projects.scopes, ...earlier.rules.map(({ page }) => page.scope)],
  });
  const fromTop = (path: string): string => toPosix(relative(top, `${home.root}/${path}`));
  problems.push(
    ...earlier.rules.map(({ page }) =>
      warningAt(
        fromTop(page.path),
        1,
        "No person has retired or amended this constraint here, so it binds as it stood at the base revision.",
      ),
    ),
    ...incoming
      .slice(0, 1)
      .map((path) =>
        warningAt(
          fromTop(path),
          1,
          `The home is behind its upstream, which has newer rules that were not applied. Run \`git pull\` in ${home.root}.`,
        ),
      ),
  );
  if (readConfig(home).format > FORMAT_VERSION)
    problems.push(gapAt(fromTop(CONFIG), 1, `Some rules may not have been applied. ${NEWER_FORMAT}`));
  const { project } = found;
  if (input.scope !== undefined) {
    requireKnownScope(found, input.scope);
    const folder = project ?? top;
    const named = {
      folder,
      isHome: false,
      homePath: pathWithin(folder, home.root),
      hasScope: (scope: string) => scope === input.scope,
    };
    return { roots: [...found.roots, named], project, rules, problems, note: undefined };
  }
  const unapplied = unappliedConstraints(found, rules);
  if (unapplied) problems.push(gapAt(POINTER, 1, unapplied));
  return { roots: found.roots, project, rules, problems, note: unapplied ? undefined : noteOnLooseScopes(found, rules) };
}

/** A scope with no repository is about the home, unless someone has yet to link its code. */
function noteOnLooseScopes({ project, scope, declared }: Repositories, rules: readonly Rule[]): string | undefined {
  const loose = rules.filter((rule) => rule.binds && rule.globs.length > 0 && !isShared(rule.scope) && !declared.has(rule.scope));
  if (!project || scope || loose.length === 0) return undefined;
  return `The constraints of ${[...new Set(loose.map((rule) => rule.scope))].join(", ")} have no repository, and were not applied. If this is it, pass --scope or run \`pi-brain link\`.`;
}

/** The constraints that a pull of the home would add or change. */
async function incomingConstraints({ root }: Home): Promise<string[]> {
  const paths = (await incomingFiles(root)).filter(isCheckedPage);
  const blobs = await readObjects(
    root,
    paths.map((path) => `@{upstream}:./${path}`),
  );
  return paths.filter((path, index) => describePage(path, blobs[index]?.toString() ?? "").kind === "constraint");
}
