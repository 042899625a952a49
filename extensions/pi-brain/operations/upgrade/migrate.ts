import { join } from "node:path";
import { type Change, freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { fingerprint } from "../../core/import/provenance.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { destinationOf, isOldCode, LEGACY } from "../../core/upgrade/old-clone.ts";
import { walk } from "../../store/disk/walk.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { listFolder } from "../../store/sources/folder.ts";
import { compareWithRelease, findOldHook, removeEmptied, retireOldHook } from "../../store/upgrade/old-clone.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { installHookIn } from "../commits/hook.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { planScaffold, rememberGiven, scaffoldFiles } from "../home/scaffold.ts";

const MAX_LISTED = 40;
const CONTENT = /^(?:wiki|sources|log)\//;

const textAt = (home: Home, path: string): string => readHomeBytes(home, path)?.toString() ?? "";

export async function migrate(context: Context, { dry_run }: { dry_run?: boolean }): Promise<Outcome> {
  const home = requireHome(context);
  const hidden = [".env.example", ...walk(join(home.root, ".github")).map((path) => `.github/${path}`)];
  const paths = [...listFolder(home.root).files, ...hidden.filter((path) => hasFile(home, path))].filter(
    (path) => !CONTENT.test(path),
  );
  if (!paths.some(isOldCode))
    return {
      text: "This home holds none of the old tool's code, so there is nothing to migrate.",
      data: { removed: [], moved: [] },
    };
  if (hasFile(home, "extensions/pi-brain/operations/upgrade"))
    throw new BrainError(`${home.root} is a checkout of this package, not an old clone. Nothing was changed.`);

  const compare = await compareWithRelease(home, paths);
  const isOldPackage = /"name": ?"[^"]*pi-brain"/.test(textAt(home, "package.json"));
  const removed: string[] = [];
  const moved: { from: string; path: string }[] = [];
  const isTaken = (path: string): boolean => hasFile(home, path) || moved.some((move) => move.path === path);
  const stock = new Set(readResource(undefined, "templates/upgrade/stock-files.txt").split(/\s+/));
  for (const from of paths) {
    const text = textAt(home, from);
    const to = destinationOf(from, text, stock.has(fingerprint(`${from}\n${text}`)) ? "stock" : compare(from), isOldPackage);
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
    `${count(removed.length, "file")} of the old tool to remove, as it shipped them. wiki/, sources/ and the config stay as they are.`,
    listUnder(OVERRIDES, "where they stay in use"),
    listUnder(LEGACY, "in case they hold changes of yours"),
    oldHook && "The pre-commit hook runs the old tool, and is replaced.",
    paths.some((path) => path.startsWith(".github/workflows/") && !removed.includes(path)) &&
      "Check .github/workflows, which may still run the old tool.",
  );
  const data = { removed, moved, dry_run: dry_run === true };
  if (dry_run) return { text: joinLines("A dry run: nothing was changed.", shown), data };
  const person = context.actor === "person" ? context.person : requirePerson(context, "Migrating a home");
  if (person && !(await person.confirm("Make this a content-only home?", shown))) return declined();

  const gone = [...removed, ...moved.map(({ from }) => from)];
  const { org } = readConfig(home);
  // The package's README.md and AGENTS.md take the place of the old tool's.
  const renewed = new Map([...scaffoldFiles(home, org)].filter(([path]) => gone.includes(path)));
  const changes: Change[] = [
    ...removed.map((path) => ({ path, remove: true as const })),
    ...moved.flatMap(({ from, path }): Change[] =>
      renewed.has(from)
        ? [
            { path, bytes: Buffer.from(textAt(home, from)) },
            { path: from, remove: true },
          ]
        : [{ from, path }],
    ),
    ...planScaffold(home, org),
    rememberGiven(renewed),
  ];
  const log = logLine(
    context.now(),
    `migrate: removed ${count(removed.length, "file")} of the old tool, and moved ${moved.length}`,
  );
  await applyChanges(home, [...changes, log]);
  removeEmptied(home, gone);
  if (oldHook) {
    await retireOldHook(home, oldHook);
    await installHookIn(home, home.root);
  }
  const next = "Next: run `pi-brain sync`, and `pi-brain adopt` to seal the approved pages; then commit.";
  return { text: joinLines("This is now a content-only home.", shown, next), data, reloads: true };
}
