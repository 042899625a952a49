import { existsSync } from "node:fs";
import { join } from "node:path";
import { late } from "../../core/late.ts";
import { ancestorsOf } from "../../store/disk/files.ts";
import { isThere, settle, WORKSHOP } from "../../store/write/conversion.ts";

/** Where a conversion keeps its lock and git's spare indexes. */
export async function conversionState(root: string): Promise<string> {
  const { git } = await late(() => import("../../store/git/run.ts"));
  return join(await git(root, ["rev-parse", "--absolute-git-dir"]), "pi-brain");
}

/** Clears up after a `convert` that was killed at or above `cwd`, and says so if that undid it. */
export async function settleKilledConversion(cwd: string, announce: ((text: string) => void) | undefined): Promise<void> {
  const root = [...ancestorsOf(cwd)].find((folder) => existsSync(join(folder, WORKSHOP)) && existsSync(join(folder, ".git")));
  if (!root) return;
  const state = await conversionState(root);
  // Only a conversion that ran here has a lock in git's own folder. A journal that came with a clone is not followed.
  if (!isThere(state, "lock")) return;
  const { withLock } = await late(() => import("../../store/write/lock.ts"));
  // One that is still running holds the lock, and leaves nothing to settle.
  const isUndone = await withLock(state, () => isThere(root, WORKSHOP) && settle(root) === "undone");
  if (isUndone) announce?.(`A conversion of ${root} was cut short, and is now undone. To start again, run convert.`);
}
