import { existsSync, lstatSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Change, freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { type Comparison, destinationOf, isOldCode, isResource, LEGACY } from "../../core/upgrade/old-clone.ts";
import { textOf } from "../../core/yaml/values.ts";
import { readBytes } from "../../store/disk/files.ts";
import { gitList, tryGit } from "../../store/git/run.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { listFolder } from "../../store/sources/folder.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { installHookIn } from "../commits/hook.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { planScaffold } from "../home/scaffold.ts";

const MAX_LISTED = 40;

export async function migrate(context: Context, { dry_run }: { dry_run?: boolean }): Promise<Outcome> {
  const home = requireHome(context);
  const paths = listFolder(home.root).files;
  if (!paths.some(isOldCode))
    return {
      text: "This home holds none of the old tool's code, so there is nothing to migrate.",
      data: { removed: [], moved: [] },
    };
  if (hasFile(home, "extensions/pi-brain/operations/upgrade"))
    throw new BrainError(`${home.root} is a checkout of this package, not an old clone. Nothing was changed.`);

  const compare = await comparer(home, paths);
  const isOldPackage = /"name": ?"[^"]*pi-brain"/.test(readBytes(join(home.root, "package.json"))?.toString() ?? "");
  const removed: string[] = [];
  const moved: { from: string; path: string }[] = [];
  const isTaken = (path: string): boolean => hasFile(home, path) || moved.some((move) => move.path === path);
  for (const from of paths) {
    const to = destinationOf(from, compare(from), isOldPackage);
    if (to === "remove") removed.push(from);
    // An override that exists has been in force all along.
    else if (to !== "stay") moved.push({ from, path: isTaken(to) ? freePath(`${LEGACY}/${from}`, isTaken, "") : to });
  }
  const listUnder = (folder: string, title: string): string[] => {
    const lines = moved.filter(({ path }) => path.startsWith(folder)).map(({ from }) => `- ${from}`);
    return lines.length === 0 ? [] : [`To ${folder}/, ${title}:`, ...firstLines(lines, MAX_LISTED, "--json lists all")];
  };
  const oldHook = await findOldHook(home);
  const shown = joinLines(
    `${count(removed.length, "file")} of the old tool to remove; git's history keeps them. wiki/, sources/ and the config stay as they are.`,
    listUnder(OVERRIDES, "where they stay in use"),
    listUnder(LEGACY, "in case they hold changes of yours"),
    oldHook && "The pre-commit hook runs the old tool, and is replaced.",
    hasFile(home, ".github/workflows") && "Check .github/workflows, which may still run the old tool.",
  );
  const data = { removed, moved, dry_run: dry_run === true };
  if (dry_run) return { text: joinLines("A dry run: nothing was changed.", shown), data };
  const person = context.actor === "person" ? context.person : requirePerson(context, "Migrating a home");
  if (person && !(await person.confirm("Make this a content-only home?", shown))) return declined();

  const changes: Change[] = [...removed.map((path) => ({ path, remove: true as const })), ...moved];
  const log = logLine(
    context.now(),
    `migrate: removed ${count(removed.length, "file")} of the old tool, and moved ${moved.length}`,
  );
  await applyChanges(home, [...changes, ...planScaffold(home, readConfig(home).org), log]);
  for (const top of new Set(
    [...removed, ...moved.map(({ from }) => from)].map((path) => join(home.root, path.replace(/\/.*/s, ""))),
  ))
    if (existsSync(top) && readdirSync(top).length === 0) rmdirSync(top);
  if (oldHook) await replaceHook(home, oldHook);
  const next = "Next: run `pi-brain sync`, and `pi-brain adopt` to seal the approved pages; then commit.";
  return { text: joinLines("This is now a content-only home.", shown, next), data, reloads: true };
}

/** Compares files with the release that the clone came from: by its upstream or its tag, else by the last change of version. */
async function comparer({ root }: Home, paths: readonly string[]): Promise<(path: string) => Comparison> {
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
  const released = new Set(await gitList(root, ["ls-tree", "-r", "-z", "--name-only", base]));
  const changed = new Set(await gitList(root, ["diff", "-z", "--name-only", "--no-renames", "--relative", base, "--"]));
  return (path) => {
    if (!released.has(path)) return "added";
    if (changed.has(path)) return "changed";
    return known ? "same" : "presumed";
  };
}

/** A hook that calls the old tool would fail every commit once that is gone. */
async function findOldHook({ root }: Home): Promise<string | undefined> {
  const hooks = await tryGit(root, ["rev-parse", "--git-path", "hooks"]);
  const hook = hooks && join(resolve(root, hooks), "pre-commit");
  return hook && /tools\/brain-[\w-]+\.mjs|brain-sync\.mjs/.test(readBytes(hook)?.toString() ?? "") ? hook : undefined;
}

async function replaceHook(home: Home, hook: string): Promise<void> {
  if (lstatSync(hook, { throwIfNoEntry: false })) renameSync(hook, freePath(`${hook}.old-pi-brain`, existsSync, ""));
  await tryGit(home.root, ["config", "--unset", "core.hooksPath", "tools/git-hooks"]);
  await installHookIn(home, home.root);
}
