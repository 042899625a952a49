import { basename, dirname, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BrainError, messageOf } from "../../core/errors.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { appendLines, count, firstLines, joinLines } from "../../core/text.ts";
import { removeCache } from "../../store/catalog/open.ts";
import { listNames, makeIgnoredFolder, readText, realPath } from "../../store/disk/files.ts";
import { makeFolder, removeFile, writeWhole } from "../../store/disk/write.ts";
import { filesAt } from "../../store/git/history.ts";
import { headCommit, readSetting } from "../../store/git/repository.ts";
import { untrackedPaths, writeMovedIndex } from "../../store/git/staging.ts";
import { readRevision } from "../../store/repositories/code-index.ts";
import {
  type Conversion,
  conversionState,
  isThere,
  renameAll,
  STAGING,
  settle,
  writeJournal,
} from "../../store/repositories/conversion.ts";
import { withLock } from "../../store/write/lock.ts";
import { type Context, declined, type Outcome, optionalHome, requirePerson } from "../context.ts";
import { createHome } from "../home/init.ts";
import { onboard, readCodebase, scopeFor } from "./onboard.ts";
import { requireRepository } from "./scan.ts";

interface Plan {
  subdir: string;
  scope: string;
  moves: string[];
  stays: string[];
}

/** Read from the root by git, GitHub, pi and this package. */
const STAYS = [".git", ".github", ".pi", ".brain", STAGING];
/** Folders that also stay at the root, unless git tracks something in them. */
const REBUILDABLE = ["node_modules", "dist", "build", ".tmp"];
const HOME_NAMES = /^(?:wiki|sources|log|brain\.config\.yml|readme\.md|agents\.md)$/i;
/** The file that marks each unfinished git operation. Finishing one after a conversion would bring the old paths back. */
const UNDER_WAY = ["rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG"];
const STAGED_HOME = `${STAGING}/home`;

export async function convert(context: Context, input: { subdir?: string; dry_run?: boolean }): Promise<Outcome> {
  const root = requireRepository(context);
  const subdir = (input.subdir ?? "files").trim().replace(/^\.\/|\/$/g, "");
  const plan = await planConversion(context, root, subdir);
  const shown = await formatPlan(root, plan);
  if (input.dry_run) return { text: joinLines("A dry run: nothing was changed.", shown), data: { ...plan, dry_run: true } };
  if (!(await requirePerson(context, "Converting a repository").confirm(`Turn ${basename(root)} into a home?`, shown)))
    return declined();

  const state = await conversionState(root);
  makeFolder(state);
  await withLock(state, async () => {
    if (!isDeepStrictEqual(plan, await planConversion(context, root, subdir)))
      throw new BrainError(`${root} changed while you read, so nothing was moved. Try again.`);
    try {
      await carryOut(context, root, state, plan);
    } catch (error) {
      settle(root);
      throw context.signal?.aborted ? error : new BrainError(`The conversion failed, and was undone: ${messageOf(error)}`);
    }
    settle(root);
  });
  const text = joinLines(
    `${root} is now a home, and its code is the scope ${plan.scope} in ${subdir}/.`,
    "The moves are staged. Commit them by themselves, so that git follows each file's history:",
    `  git commit -m "Move the code into ${subdir}/" && git add -A && git commit -m "Add the brain"`,
  );
  return { text, data: { ...plan, home: root }, reloads: true };
}

async function planConversion(context: Context, root: string, subdir: string): Promise<Plan> {
  const refuse = (cause: string): never => {
    throw new BrainError(`${cause} Nothing was changed.`);
  };
  const elsewhere = "Use `pi-brain setup` to make a home beside it.";
  const home = optionalHome(context);
  if (home) refuse(home.root === root ? `${root} is a home already.` : `This repository already uses the home ${home.root}.`);
  if (realPath(context.cwd) !== root) refuse(`This folder would move. Run convert in ${root}.`);
  if (!/^[\p{L}\p{N}_][\p{L}\p{N} ._-]{0,99}$/u.test(subdir) || HOME_NAMES.test(subdir))
    refuse(`"${subdir}" cannot hold the code. Give one new folder's name, such as files or code.`);
  if (isThere(root, subdir)) refuse(`${subdir} exists already. Name a new folder for the code, as in \`convert code\`.`);
  if (isThere(root, STAGING)) refuse(`${STAGING} is in the way. Rename or remove it.`);
  if (!(await headCommit(root))) refuse("This repository has no commit. Commit the code first.");
  if (isThere(root, ".gitmodules")) refuse(`Submodules cannot be moved safely. ${elsewhere}`);
  if ((await readSetting(root, "core.sparseCheckout", "--bool")) === "true") refuse(`This checkout is sparse. ${elsewhere}`);
  const gitFolder = dirname(await conversionState(root));
  if (UNDER_WAY.some((name) => isThere(gitFolder, name))) refuse("A rebase, a merge or the like is under way. Finish it first.");
  const { files } = (await readRevision(root, context.signal)).uncommitted;
  if (files > 0)
    refuse(`The tree is dirty: ${count(files, "file has", "files have")} uncommitted changes. Commit or stash them first.`);

  const tracked = (await filesAt(root, "HEAD")).map((path) => path.split("/", 1)[0]);
  const staysPut = (name: string): boolean => STAYS.includes(name) || (REBUILDABLE.includes(name) && !tracked.includes(name));
  const names = listNames(root).sort();
  const name = basename(root);
  return {
    subdir,
    scope: scopeFor(/^(?:org|brain|global|index)$/i.test(name) ? `${name}-code` : name),
    moves: names.filter((entry) => !staysPut(entry)),
    stays: names.filter(staysPut),
  };
}

async function formatPlan(root: string, { subdir, scope, moves, stays }: Plan): Promise<string> {
  const hooks = await readSetting(root, "core.hooksPath", "--local");
  return joinLines(
    `Moves into ${subdir}/, with the files that git ignores:`,
    firstLines(moves, 60).map((name) => `- ${name}`),
    `Leaves in place: ${stays.join(", ")}`,
    `Adds ${CONFIG}, wiki/, sources/ and log/, with the code as the scope ${scope}. Commits nothing.`,
    stays.includes(".github") && "The workflows in .github will need the code's new path.",
    hooks && `git's core.hooksPath (${hooks}) may need it too.`,
  );
}

/** All that can fail slowly is made ready first, out of the way. Then the renames take a few milliseconds. */
async function carryOut(context: Context, root: string, state: string, plan: Plan): Promise<void> {
  const { subdir, moves } = plan;
  context.progress?.("Converting");
  makeIgnoredFolder(join(root, STAGING));
  const homeNames = await stageHome(context, root, plan);
  const [index, movedIndex, oldIndex] = ["../index", "index.new", "index.old"].map((name) => relative(root, join(state, name)));
  removeFile(join(state, "index.old"));
  await writeMovedIndex(root, join(state, "index.new"), subdir, STAYS);
  context.signal?.throwIfAborted();

  const code: Conversion["renames"] = [
    ...moves.map((name): [string, string] => [name, `${subdir}/${name}`]),
    [`${index}`, `${oldIndex}`],
    [`${movedIndex}`, `${index}`],
  ];
  const home = homeNames.map((name): [string, string] => [`${STAGED_HOME}/${name}`, name]);
  writeJournal(root, { subdir, renames: [...code, ...home] });
  makeFolder(join(root, subdir));
  renameAll(root, code);
  await keepIgnored(root);
  renameAll(root, home);
}

/** Builds the whole home in the staging folder, and gives its entries with the config last. */
async function stageHome(context: Context, root: string, { subdir, scope }: Plan): Promise<string[]> {
  const code = await readCodebase(context, root);
  // With a `.git` in place, the new home gets no repository of its own.
  makeFolder(join(root, STAGED_HOME, ".git"));
  const home = { root: join(root, STAGED_HOME) };
  try {
    await createHome(context, home.root, basename(root));
    await onboard(context, home, scope, { ...code, keys: { ...code.keys, repo_path: subdir } });
  } finally {
    removeCache(home);
  }
  return [...listNames(home.root).filter((name) => !STAYS.includes(name) && name !== CONFIG), CONFIG];
}

/** The tree was clean, so whatever git now sees was ignored by a rule that has moved away or no longer fits. */
async function keepIgnored(root: string): Promise<void> {
  const rules = (await untrackedPaths(root)).map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`);
  const file = join(root, STAGED_HOME, ".gitignore");
  if (rules.length > 0) writeWhole(file, appendLines(readText(file) ?? "", rules.join("\n")));
}
