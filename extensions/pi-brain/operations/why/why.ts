import { join } from "node:path";
import { briefly, type Entry } from "../../core/pages/entry.ts";
import { toPosix } from "../../core/pages/paths.ts";
import type { ScopedFile } from "../../core/rules/rules.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { formatGoverningPage, type GoverningPage, pagesGoverning } from "../../core/why/why.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { exists, realPath, resolvePath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories, type Repositories, scopedInAnyCheckout } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

const successors = (catalog: Catalog): Entry[] => catalog.entries({ type: "page", withLink: "supersedes" });

export function findGoverningPages(catalog: Catalog, scopedFiles: readonly ScopedFile[]): GoverningPage[] {
  return pagesGoverning(rulesOf(catalog), scopedFiles, () => ({
    resolve: resolverOf(catalog),
    entry: (path) => catalog.entry(path),
    successors: () => catalog.remember(successors),
  }));
}

/** From the home, a path that is not there is asked of every repository, also of those that are not on this machine. */
function filesMeantBy(repositories: Repositories, cwd: string, typed: string): ScopedFile[] {
  const file = realPath(resolvePath(cwd, typed));
  const scopedFiles = scopedInAnyCheckout(repositories, file);
  const isGuess =
    scopedFiles.length === 1 && scopedFiles[0]?.isHome && !exists(file) && !exists(join(cwd, typed.split("/", 1)[0] ?? ""));
  return isGuess ? scopedFiles.map(({ path }) => ({ path, isHome: false, hasScope: () => true })) : scopedFiles;
}

export async function why(context: Context, input: { path: string }): Promise<Outcome<{ pages: object[] }>> {
  const home = requireHome(context);
  const path = toPosix(input.path).replace(/^@(?![\w-]+\/)|:\d+$/g, "");
  const scopedFiles = filesMeantBy(await findRepositories(home, context.cwd, context.env), context.cwd, path);
  const governing = await withCatalog(home, (catalog) => findGoverningPages(catalog, scopedFiles));
  const data = { pages: governing.map(({ page, through }) => ({ ...briefly(page), through, seal: page.seal })) };
  if (scopedFiles.length === 0)
    return { text: `${path} is in no repository that this home knows. Add one with \`pi-brain link <scope> <dir>\`.`, data };
  if (governing.length === 0) return { text: `No page governs ${path}.`, data };
  const { approvals } = readConfig(home);
  const lines = governing.map((found) => formatGoverningPage(found, approvals));
  return {
    text: joinLines(`${path} is governed by ${count(governing.length, "page")}:`, firstLines(lines, 30, "--json lists all")),
    data,
  };
}
