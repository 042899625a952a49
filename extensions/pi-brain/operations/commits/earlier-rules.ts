import { describePage } from "../../core/catalog/describe.ts";
import { type Difference, isCheckedPage } from "../../core/commits/commit.ts";
import { type Rule, toRule } from "../../core/rules/rules.ts";
import { commitAsOf, readObjects } from "../../store/git/history.ts";
import type { Home } from "../../store/home/home.ts";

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
