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
import { repositoryRoot } from "../../store/git/repository.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import {
  findRepositories,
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

export async function readCheckout(context: Context, home: Home, top: string, input: Input): Promise<Checkout> {
  const { current, projects } = await withCatalog(home, (catalog) => ({
    current: rulesOf(catalog),
    projects: projectsOf(catalog),
  }));
  const problems: Problem[] = [];
  const atBase = heldAtBase(home, top, current, input.base).catch((error: unknown) => {
    // The files of a home elsewhere still say what its rules are. Only what was changed there unsealed cannot be told.
    if (!(error instanceof BrainError) || pathWithin(top, home.root) !== undefined) throw error;
    problems.push(warningAt(POINTER, 1, `The home's rules were not compared with its last commit: ${error.message}`));
    return { rules: [], projects: [] };
  });
  const [earlier, incoming] = await Promise.all([atBase, incomingConstraints(home)]);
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
    problems.push(
      (input.strict ? errorAt : warningAt)(fromTop(CONFIG), 1, `Some rules may not have been applied. ${NEWER_FORMAT}`),
    );
  if (input.scope !== undefined) {
    requireKnownScope(found, input.scope);
    const folder = found.project ?? top;
    const named = {
      folder,
      isHome: false,
      homePath: pathWithin(folder, home.root),
      hasScope: (scope: string) => scope === input.scope,
    };
    return { roots: [...found.roots, named], rules, problems, note: undefined };
  }
  const unapplied = unappliedConstraints(found, rules);
  if (unapplied) problems.push((input.strict ? errorAt : warningAt)(POINTER, 1, unapplied));
  return { roots: found.roots, rules, problems, note: unapplied ? undefined : noteOnLooseScopes(found, rules) };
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
