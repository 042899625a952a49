import { join } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { isCheckedPage } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { parseConfig } from "../../core/home/config.ts";
import { CONFIG, INDEX } from "../../core/pages/paths.ts";
import { isError } from "../../core/problems.ts";
import { formatIndex } from "../../core/sync/index-page.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { homeFolderOfHook } from "../../store/commits/hook.ts";
import { exists, pathWithin } from "../../store/disk/files.ts";
import { readObjects } from "../../store/git/history.ts";
import { repositoryRoot } from "../../store/git/repository.ts";
import { stagedFiles, stageInCommit } from "../../store/git/staging.ts";
import { readConfig } from "../../store/home/config.ts";
import { findHome, type Home, homeAt, isHome } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { branchOfIndex, problemsOutcome, writeIndex } from "../sync/sync.ts";
import { checkChanges } from "./check.ts";

/**
 * The repository's own home comes first: `PI_BRAIN_HOME` may name another, which has no say over this commit.
 * There is none on a branch from before the home was added.
 */
async function homeOf(context: Context, top: string): Promise<Home | undefined> {
  if (isHome(top)) return { root: top };
  const folder = await homeFolderOfHook(top);
  if (folder && isHome(folder)) return homeAt(folder, "The hook");
  const pointed = findHome(top, {});
  if (pointed || !folder) return pointed ?? requireHome(context);
  const inside = pathWithin(top, folder);
  if (inside && !exists(join(folder, "wiki")) && !(await readObjects(top, [`HEAD:${inside}/${CONFIG}`]))[0]) return undefined;
  return context.env.PI_BRAIN_HOME && !inside ? requireHome(context) : homeAt(folder, "The hook (git config pi-brain.home)");
}

/** Says nothing when all is well. */
export async function preCommit(context: Context): Promise<Outcome> {
  const top = await repositoryRoot(context.cwd);
  if (!top) throw new BrainError("The hook runs in a git repository, and this folder is in none.");
  const home = await homeOf(context, top);
  if (!home) return { text: "pi-brain: this branch has no home, so the commit was not checked.", data: { problems: [] } };
  const { problems, note } = await checkChanges(context, home, top, { staged: true });
  if (problems.some(isError)) return problemsOutcome(problems, "pi-brain stopped this commit.");
  const folder = pathWithin(top, home.root);
  if (folder !== undefined) await stageIndex(context, home, top, folder === "" ? "" : `${folder}/`);
  return problems.length === 0 ? { text: note ?? "", data: { problems } } : problemsOutcome(problems, note);
}

/** The committed index lists the pages as they are staged, so it never links to a draft that stays behind. */
async function stageIndex({ env }: Context, home: Home, top: string, prefix: string): Promise<void> {
  const inHome = (paths: string[]): string[] => paths.map((path) => path.slice(prefix.length));
  const [{ staged, edited }, onDisk] = await Promise.all([
    stagedFiles(top, `${prefix}wiki`),
    withCatalog(home, (catalog) => catalog.pageSummaries()),
  ]);
  if (staged.length === 0) return;
  const differing = inHome(edited).filter(isCheckedPage);
  const [config, old, ...blobs] = await readObjects(
    top,
    [CONFIG, INDEX, ...differing].map((path) => `:0:${prefix}${path}`),
  );
  const same = new Set(inHome(staged));
  for (const path of differing) same.delete(path);
  const pages = [
    ...onDisk.filter(({ path }) => same.has(path)),
    ...differing.map((path, index) => describePage(path, blobs[index]?.toString() ?? "")),
  ];
  const { org } = readConfig(home);
  const index = formatIndex(config ? parseConfig(config.toString(), org).org : org, pages);
  if (index === old?.toString() || (await branchOfIndex(home))) return;
  await writeIndex(home, index);
  await stageInCommit(top, join(home.root, INDEX), env);
}
