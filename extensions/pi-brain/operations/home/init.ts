import { BrainError, hasCode, messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { oneLine } from "../../core/text.ts";
import { realPath, resolvePath } from "../../store/disk/files.ts";
import { makeFolder } from "../../store/disk/write.ts";
import { initRepository } from "../../store/git/repository.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { planStatePages } from "../sync/state.ts";
import { views } from "../sync/sync.ts";
import { planScaffold } from "./scaffold.ts";

/** Makes a home in a folder, keeping whatever the folder already holds. */
export async function createHome(context: Context, folder: string, org: string): Promise<Home> {
  try {
    makeFolder(folder);
  } catch (error) {
    const cause = hasCode(error, "EEXIST", "ENOTDIR") ? "a file is in the way" : messageOf(error);
    throw new BrainError(`Cannot make the folder ${folder}: ${cause}. Name another folder for the home.`);
  }
  const home = { root: realPath(folder) };
  if (!hasFile(home, ".git")) await initRepository(home.root);
  await applyChanges(home, () =>
    hasFile(home, CONFIG)
      ? planScaffold(home, org)
      : [...planScaffold(home, org), ...planStatePages(home, "org", []), logLine(context.now(), `init: ${org}`)],
  );
  await views({ ...context, homeFolder: home.root });
  return home;
}

export async function init(context: Context, { dir, org }: { dir: string; org: string }): Promise<Outcome<{ home: string }>> {
  const folder = resolvePath(context.cwd, dir);
  if (hasFile({ root: folder }, CONFIG))
    throw new BrainError(`${folder} is already a home, and was left as it is. To reconfigure it, run \`pi-brain setup\` there.`);
  const { root } = await createHome(context, folder, oneLine(org));
  const text = `Made a home for ${oneLine(org)} in ${root}.\nNext, in that folder: run \`pi-brain hook install\`, commit, and start pi.`;
  return { text, data: { home: root } };
}
