import { join } from "node:path";
import { type Approvals, holdsTrue } from "../../core/approval/standing.ts";
import { globsFor } from "../../core/grooming/ties.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isShared } from "../../core/pages/paths.ts";
import { globMatcher } from "../../core/rules/globs.ts";
import { appliesIn, toRule } from "../../core/rules/rules.ts";
import { isOwnSource } from "../../core/scans/source-files.ts";
import { listOf } from "../../core/yaml/values.ts";
import { exists } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { listCode } from "../../store/repositories/code-index.ts";
import { isHomeFile, type Repositories } from "../../store/repositories/links.ts";
import { strongTiesIn } from "../why/bearing.ts";

export interface Ties {
  /** Decisions with no `applies_to`, and the globs that strong evidence gives them. */
  offers: { page: Entry; globs: string[] }[];
  /** Globs that match no file in any checkout where their page applies. */
  dead: { page: Entry; glob: string }[];
}

/** Compares what the approved pages say of the code with the code on this machine. */
export async function findTies(
  home: Home,
  pages: readonly Entry[],
  { roots, declared, folders }: Repositories,
  approvals: Approvals,
): Promise<Ties> {
  const rules = pages.filter((page) => holdsTrue(page, approvals) && page.status !== "delivered").map(toRule);
  if (rules.length === 0) return { offers: [], dead: [] };
  const checkouts = await Promise.all(
    roots
      .filter(({ folder }) => findRepositoryRoot(folder))
      .map(async (root) => ({ root, paths: (await listCode(root.folder)).filter((path) => !isHomeFile(root, path)) })),
  );
  const dead = rules.flatMap((rule) => {
    // Code that is not on this machine may well match.
    const needed = isShared(rule.scope) ? [...declared] : [rule.scope];
    if (folders.size === 0 || !needed.every((scope) => folders.has(scope))) return [];
    const here = checkouts.filter(({ root }) => appliesIn(rule, root));
    const isLive = (glob: string): boolean =>
      here.some(({ root, paths }) => exists(join(root.folder, glob)) || paths.some(globMatcher([glob])));
    const globs = [...rule.globs, ...listOf(rule.page.fields, "applies_to")].filter((glob) => !glob.startsWith("!"));
    return here.length === 0 ? [] : globs.filter((glob) => !isLive(glob)).map((glob) => ({ page: rule.page, glob }));
  });

  const untied = rules
    .map(({ page }) => page)
    .filter(({ kind, fields }) => kind === "decision" && listOf(fields, "applies_to").length === 0);
  const offers = new Map<string, Ties["offers"][number]>();
  for (const { root, paths } of untied.length > 0 ? checkouts.filter((checkout) => !checkout.root.isHome) : []) {
    const code = paths.filter(isOwnSource);
    const byPage = Map.groupBy(await strongTiesIn(home, root, code), ({ page }) => page.path);
    for (const page of untied) {
      const globs = globsFor(
        (byPage.get(page.path) ?? []).map(({ path }) => path),
        code,
      );
      if (globs.length > 0 && !offers.has(page.path)) offers.set(page.path, { page, globs });
    }
  }
  return { offers: [...offers.values()], dead };
}
