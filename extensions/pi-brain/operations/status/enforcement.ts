import { BrainError } from "../../core/errors.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { hookFault } from "../../store/commits/hook.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { checkedFolder, findRepositories, projectsOf, unappliedConstraints } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import { isPersonal } from "../home/personal.ts";

/** What keeps the rules from being applied in the checkout at hand, each with its cure. */
export async function enforcementGaps(context: Context, home: Home): Promise<string[]> {
  if (isPersonal(context, home)) return [];
  try {
    const { rules, projects } = await withCatalog(home, (catalog) => ({
      rules: rulesOf(catalog),
      projects: projectsOf(catalog),
    }));
    const found = await findRepositories(home, context.cwd, context.env, projects);
    const top = findRepositoryRoot(checkedFolder(home, found, context.env));
    const fault = top && (await hookFault(top));
    return [
      fault && `The commit hook ${fault}, so commits are not checked. Run \`pi-brain hook install\`.`,
      unappliedConstraints(found, rules),
    ].filter((gap) => typeof gap === "string");
  } catch (error) {
    if (error instanceof BrainError) return [`The rules cannot be applied here: ${error.message}`];
    throw error;
  }
}
