import { existsSync } from "node:fs";
import { join } from "node:path";
import { briefly, type Entry } from "../../core/pages/entry.ts";
import { toPosix } from "../../core/pages/paths.ts";
import type { Site } from "../../core/rules/rules.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { formatGovernor, type Governor, governorsOf } from "../../core/why/why.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { realPath, resolvePath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories, type Repositories, sitesInAnyCheckout } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

const successors = (catalog: Catalog): Entry[] => catalog.entries(`type = 'page' AND json LIKE '%"kind":"supersedes"%'`);

export function findGovernors(catalog: Catalog, sites: readonly Site[]): Governor[] {
  return governorsOf(rulesOf(catalog), sites, () => ({
    resolve: resolverOf(catalog),
    entry: (path) => catalog.entry(path),
    successors: () => catalog.remember(successors),
  }));
}

/** From the home, a path that is not there is asked of every repository, also of those that are not on this machine. */
function sitesFor(repositories: Repositories, cwd: string, typed: string): Site[] {
  const file = realPath(resolvePath(cwd, typed));
  const sites = sitesInAnyCheckout(repositories, file);
  const isGuess =
    sites.length === 1 && sites[0]?.isHome && !existsSync(file) && !existsSync(join(cwd, typed.split("/", 1)[0] ?? ""));
  return isGuess ? sites.map(({ path }) => ({ path, isHome: false, hasScope: () => true })) : sites;
}

export async function why(context: Context, input: { path: string }): Promise<Outcome<{ pages: object[] }>> {
  const home = requireHome(context);
  const path = toPosix(input.path).replace(/^@(?![\w-]+\/)|:\d+$/g, "");
  const sites = sitesFor(await findRepositories(home, context.cwd, context.env), context.cwd, path);
  const governors = await withCatalog(home, (catalog) => findGovernors(catalog, sites));
  const data = { pages: governors.map(({ page, through }) => ({ ...briefly(page), through, seal: page.seal })) };
  if (sites.length === 0)
    return { text: `${path} is in no repository that this home knows. Add one with \`pi-brain link <scope> <dir>\`.`, data };
  if (governors.length === 0) return { text: `No page governs ${path}.`, data };
  const { approvals } = readConfig(home);
  const lines = governors.map((governor) => formatGovernor(governor, approvals));
  return {
    text: joinLines(`${path} is governed by ${count(governors.length, "page")}:`, firstLines(lines, 30, "--json lists all")),
    data,
  };
}
