import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { writeHook } from "../../store/commits/hook.ts";
import { realPath } from "../../store/disk/files.ts";
import { repositoryRoot } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

export async function installHook(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  // `--home` from an unrelated repository means the home's own hook, unless that repository is one of its projects.
  const { findRepositories } = await late(() => import("../../store/repositories/links.ts"));
  const { project, scope } = await findRepositories(home, context.cwd, context.env);
  const isProject =
    project !== undefined &&
    (home.project ?? scope ?? context.env.PI_BRAIN_HOME) !== undefined &&
    (await repositoryRoot(project));
  return installHookIn(home, isProject ? project : home.root);
}

export async function installHookIn(home: Home, folder: string): Promise<Outcome<{ hook: string }>> {
  const top = await repositoryRoot(folder);
  if (!top) throw new BrainError(`${folder} is not in a git repository. Run \`git init\` there first.`);
  const { hook, change } = await writeHook(realPath(top), home);
  const text = change === "none" ? `The hook is installed in ${hook}.` : `Installed the hook in ${hook}.`;
  return { text: change === "joined" ? `${text} The earlier hook still runs, after it.` : text, data: { hook } };
}
