import { join } from "node:path";
import { BrainError, hasCode, messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { CONFIG, POINTER } from "../../core/pages/paths.ts";
import { joinLines, oneLine } from "../../core/text.ts";
import { exists, readText, realPath, resolvePath } from "../../store/disk/files.ts";
import { makeFolder } from "../../store/disk/write.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { initRepository, isIgnored } from "../../store/git/repository.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { isHome } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { planStatePages } from "../sync/state.ts";
import { views } from "../sync/sync.ts";
import { linkProject, nameScopeAfter } from "./link.ts";
import { planScaffold } from "./scaffold.ts";

/** The code repository that a home in this folder would be part of. One that ignores the folder, or that tracks someone's dotfiles, is none. */
async function repositoryAround(folder: string): Promise<string | undefined> {
  const real = realPath(folder);
  const top = findRepositoryRoot(real);
  if (!top || top === real || top === realPath(resolvePath("/", "~")) || isHome(top)) return undefined;
  return (await isIgnored(top, join(real, CONFIG))) ? undefined : top;
}

/** Makes a home in a folder, keeping whatever the folder already holds. One that is not `isInsideCode` gets a repository of its own. */
export async function createHome(context: Context, folder: string, org: string, isInsideCode = false): Promise<Home> {
  try {
    makeFolder(folder);
  } catch (error) {
    const cause = hasCode(error, "EEXIST", "ENOTDIR") ? "a file is in the way" : messageOf(error);
    throw new BrainError(`Cannot make the folder ${folder}: ${cause}. Name another folder for the home.`);
  }
  const home = { root: realPath(folder) };
  if (!isInsideCode && !hasFile(home, ".git")) await initRepository(home.root);
  await applyChanges(home, () =>
    hasFile(home, CONFIG)
      ? planScaffold(home, org)
      : [...planScaffold(home, org), ...planStatePages(home, "org", []), logLine(context.now(), `init: ${org}`)],
  );
  await views({ ...context, homeFolder: home.root });
  return home;
}

export async function init(context: Context, { dir, org }: { dir: string; org: string }): Promise<Outcome> {
  const folder = resolvePath(context.cwd, dir);
  if (hasFile({ root: folder }, CONFIG))
    throw new BrainError(`${folder} is already a home, and was left as it is. To reconfigure it, run \`pi-brain setup\` there.`);
  const top = await repositoryAround(folder);
  const home = await createHome(context, folder, oneLine(org), top !== undefined);
  const made = `Made a home for ${oneLine(org)} in ${home.root}.`;
  if (!top)
    return {
      text: `${made}\nNext, in that folder: run \`pi-brain hook install\`, commit, and start pi.`,
      data: { home: home.root },
    };
  const scope = await nameScopeAfter(top);
  // A new home must not take a repository from the rules of the one that it has.
  const other = exists(join(top, POINTER)) && readText(join(top, POINTER))?.trim();
  const keepsPointer = other && isHome(resolvePath(top, other)) && realPath(resolvePath(top, other)) !== home.root;
  await linkProject(home, scope, top, { keepsPointer: Boolean(keepsPointer) });
  await views({ ...context, homeFolder: home.root });
  const text = joinLines(
    `${made} It is part of this repository, whose code is the scope ${scope}.`,
    keepsPointer && `${POINTER} still leads to ${other}. To use the new home, run \`pi-brain link ${scope} --home ${dir}\`.`,
    "Next: run `pi-brain setup` to bring in its decisions and install the hook, then commit.",
  );
  return { text, data: { home: home.root, scope } };
}
