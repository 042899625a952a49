import { existsSync, lstatSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { freePath } from "../../core/edits.ts";
import { isOldCode, isResource, type Likeness } from "../../core/upgrade/old-clone.ts";
import { textOf } from "../../core/yaml/values.ts";
import { isFolder, readBytes } from "../disk/files.ts";
import { filesAt } from "../git/history.ts";
import { gitPath } from "../git/repository.ts";
import { gitList, ignoreRefusal, tryGit } from "../git/run.ts";
import { readConfig } from "../home/config.ts";
import type { Home } from "../home/home.ts";

/** Compares files with the release that the clone came from: by its upstream or its tag, else by the last change of version. */
export async function compareWithRelease({ root }: Home, paths: readonly string[]): Promise<(path: string) => Likeness> {
  const tag = textOf(readConfig({ root }).fields, "template_version");
  let known: string | undefined;
  for (const ref of ["refs/remotes/upstream/main", `refs/tags/${tag}`]) known ??= await tryGit(root, ["merge-base", "HEAD", ref]);
  const base =
    known ||
    (await tryGit(root, ["log", "-1", "--format=%H", '-G"version":', "--", "package.json"])) ||
    (await tryGit(root, ["log", "--format=%H", "--diff-filter=A", "--", ...paths.filter(isOldCode).slice(0, 1)]))
      ?.split("\n")
      .at(-1);
  // Without history, nothing can be removed: code is kept aside, and so are resources with stock names.
  if (!base) return (path) => (isResource(path) ? "presumed" : "changed");
  const released = new Set(await filesAt(root, base));
  const changed = new Set(await gitList(root, ["diff", "-z", "--name-only", "--no-renames", "--relative", base, "--"]));
  return (path) => {
    if (!released.has(path)) return "added";
    if (changed.has(path)) return "changed";
    return known ? "same" : "presumed";
  };
}

/** A hook that calls the old tool would fail every commit once that is gone. */
export async function findOldHook({ root }: Home): Promise<string | undefined> {
  const hook = await gitPath(root, "hooks/pre-commit").catch(ignoreRefusal);
  return hook && /tools\/brain-[\w-]+\.mjs|brain-sync\.mjs/.test(readBytes(hook)?.toString() ?? "") ? hook : undefined;
}

export async function retireOldHook(home: Home, hook: string): Promise<void> {
  if (lstatSync(hook, { throwIfNoEntry: false })) renameSync(hook, freePath(`${hook}.old-pi-brain`, existsSync, ""));
  await tryGit(home.root, ["config", "--unset", "core.hooksPath", "tools/git-hooks"]);
}

/** Removes the top-level folders that held these paths, if nothing is left in them. */
export function removeEmptied({ root }: Home, paths: readonly string[]): void {
  for (const top of new Set(paths.map((path) => join(root, path.replace(/\/.*/s, "")))))
    if (isFolder(top) && readdirSync(top).length === 0) rmdirSync(top);
}
