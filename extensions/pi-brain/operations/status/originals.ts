import { late } from "../../core/late.ts";
import { type Problem, warningAt } from "../../core/problems.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

/** The imported files that have changed in a repository on this machine, and the ADRs that have appeared beside them. */
export async function originalProblems({ cwd, env }: Context, home: Home): Promise<Problem[]> {
  const imported = await withCatalog(home, (catalog) =>
    catalog.entries({ type: "page", kind: ["decision", "constraint"], withKey: "imported_from" }),
  );
  if (imported.length === 0) return [];
  const { staleOriginals } = await late(() => import("../import/stale.ts"));
  const { folders } = await findRepositories(home, cwd, env);
  const problems: Problem[] = [];
  for (const [scope, pages] of Map.groupBy(imported, (page) => page.scope)) {
    const top = [folders.get(scope)].map((folder) => folder && findRepositoryRoot(folder))[0];
    const { changed = [], added = [] } = top ? await staleOriginals(top, pages) : {};
    const cure = `Run \`pi-brain setup\` in ${top} to bring it in.`;
    problems.push(
      ...changed.map((path) => warningAt(path, 1, `This original has changed since it was imported. ${cure}`)),
      ...added.map((path) => warningAt(path, 1, `This ADR is new, and not imported yet. ${cure}`)),
    );
  }
  return problems;
}

/** The `sync` verb: the home's own problems, and those of the originals that it was imported from. */
export async function syncWithOriginals(context: Context, input: { check?: boolean }): Promise<Outcome<{ problems: Problem[] }>> {
  const { sync } = await late(() => import("../sync/sync.ts"));
  return sync(context, input, await originalProblems(context, requireHome(context)));
}

export function validate(context: Context): Promise<Outcome<{ problems: Problem[] }>> {
  return syncWithOriginals(context, { check: true });
}
