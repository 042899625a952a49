import { type Change, freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { destinationOf, isOldCode, LEGACY } from "../../core/upgrade/old-clone.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import { listFolder } from "../../store/sources/folder.ts";
import { compareWithRelease, findOldHook, removeEmptied, retireOldHook } from "../../store/upgrade/old-clone.ts";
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

  const compare = await compareWithRelease(home, paths);
  const isOldPackage = /"name": ?"[^"]*pi-brain"/.test(readHomeBytes(home, "package.json")?.toString() ?? "");
  const removed: string[] = [];
  const moved: { from: string; path: string }[] = [];
  const isTaken = (path: string): boolean => hasFile(home, path) || moved.some((move) => move.path === path);
  for (const from of paths) {
    const to = destinationOf(from, compare(from), isOldPackage);
    if (to === "remove") removed.push(from);
    // An existing override already took precedence over this file, so it is kept.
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
  removeEmptied(home, [...removed, ...moved.map(({ from }) => from)]);
  if (oldHook) {
    await retireOldHook(home, oldHook);
    await installHookIn(home, home.root);
  }
  const next = "Next: run `pi-brain sync`, and `pi-brain adopt` to seal the approved pages; then commit.";
  return { text: joinLines("This is now a content-only home.", shown, next), data, reloads: true };
}
