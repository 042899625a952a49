import { CONFIG } from "../../core/pages/paths.ts";
import { readBranches } from "../git/branches.ts";
import { readObjects } from "../git/history.ts";
import type { Home } from "../home/home.ts";

/** The default branch, if this checkout of a home is on another. A home that only this branch has can conflict with nothing. */
export async function branchToMergeInto({ root }: Home): Promise<string | undefined> {
  const { current, main, mainRefs } = await readBranches(root);
  if (current === main || mainRefs.length === 0) return undefined;
  const configs = await readObjects(
    root,
    mainRefs.map((ref) => `${ref}:./${CONFIG}`),
  );
  return configs.some(Boolean) ? main : undefined;
}
