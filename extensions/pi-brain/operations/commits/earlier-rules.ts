import { isDeepStrictEqual } from "node:util";
import { describePage } from "../../core/catalog/describe.ts";
import { type Difference, isCheckedPage } from "../../core/commits/commit.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { type Rule, toRule } from "../../core/rules/rules.ts";
import { isFields, textOf } from "../../core/yaml/values.ts";
import { commitNamed, forkPoint, lastCommit } from "../../store/commits/base.ts";
import { commitAsOf, filesAt, readObjects, replacedFiles } from "../../store/git/history.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { type ProjectPage, projectPagesAmong } from "../../store/repositories/links.ts";

/** The commitments as they stood before a diff changed them, as when it both does the work and marks it delivered. */
export function rulesBefore(differences: readonly Difference[]): Rule[] {
  return differences.flatMap(({ path, before }) =>
    before?.includes("authorizes") && isCheckedPage(path) ? [toRule(describePage(path, before))] : [],
  );
}

/** The same for a home in a repository of its own: as its history had them when the base commit was made. */
export async function rulesAtTimeOf(home: Home, rules: readonly Rule[], top: string, base: string | undefined): Promise<Rule[]> {
  const then = base && (await commitAsOf(home.root, top, base));
  if (!then) return [];
  const paths = rules.filter(({ page }) => page.kind !== "constraint").map(({ page }) => page.path.replace("/_archive/", "/"));
  const blobs = await readObjects(
    home.root,
    paths.map((path) => `${then}:./${path}`),
  );
  return rulesBefore(paths.map((path, index) => ({ path, status: "changed", before: blobs[index]?.toString() })));
}

/**
 * The constraints that held at the base revision, and that the files on disk have dropped or changed without a person's seal;
 * and where the scopes' code was then. For a home in a repository of its own, the base is its last commit.
 */
export async function heldAtBase(
  home: Home,
  top: string,
  current: readonly Rule[],
  revision: string | undefined,
): Promise<{ rules: Rule[]; projects: ProjectPage[] }> {
  const homeTop = findRepositoryRoot(home.root);
  const named = homeTop === top ? revision : undefined;
  const commit = homeTop && (await (named === undefined ? lastCommit(home.root) : commitNamed(home.root, named)));
  if (!commit) return { rules: [], projects: [] };
  const pages = [...(await replacedFiles(home.root, commit, "wiki"))]
    .filter(([path, text]) => isCheckedPage(path) && /constraint|repo_path/i.test(text))
    .map(([path, text]) => describePage(path, text));
  const replaced = pages.map(toRule).filter(({ binds }) => binds);

  // The base may have amended a rule since this branch left it. The branch's old copy is then no answer to it.
  const fork = named !== undefined && replaced.length > 0 ? await forkPoint(top, named) : commit;
  const atFork = await readObjects(
    home.root,
    replaced.map(({ page }) => `${fork}:./${page.path}`),
  );
  const isGone = ({ page }: Rule): boolean => !current.some((rule) => rule.page.path === page.path);
  const old = new Set(replaced.some(isGone) ? await filesAt(home.root, fork) : []);
  const moved = current.filter(({ page }) => page.kind === "constraint" && !old.has(page.path));
  const rules = replaced.filter((rule, index) => {
    const now = isGone(rule)
      ? moved.find(({ page }) => page.title === rule.page.title)
      : current.find(({ page }) => page.path === rule.page.path);
    if (!now) return true;
    if (now.page.path === rule.page.path && isDeepStrictEqual(now.page.fields, rule.page.fields)) return false;
    const inherited = describePage(rule.page.path, atFork[index]?.toString() ?? "");
    const isSameSeal = sealedDigest(now.page) === sealedDigest(inherited);
    return now.page.seal !== "valid" || (isSameSeal && (fork !== commit || now.scope !== rule.scope));
  });
  return { rules, projects: projectPagesAmong(pages) };
}

function sealedDigest({ fields }: Entry): string {
  return isFields(fields.approved) ? textOf(fields.approved, "digest") : "";
}
