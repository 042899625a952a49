import { mkdirSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeFileSync } from "atomically";
import type { Amendment } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { CONFIG, POINTER, toPosix } from "../../core/pages/paths.ts";
import { isShared } from "../../core/trust/rules.ts";
import { addToYamlList } from "../../core/yaml/write.ts";
import { pathWithin, realPath, resolvePath } from "../../store/files.ts";
import { repositoryRoot } from "../../store/git.ts";
import type { Home } from "../../store/home.ts";
import { linkRepository } from "../../store/repositories.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";

/** Lists a scope under `active_repos`. */
export function activateScope(scope: string): Amendment {
  return { path: CONFIG, amend: (text = "") => inFile(CONFIG, () => addToYamlList(text, "active_repos", scope)) };
}

/** Makes a project find the home, and the home find the project. */
export async function linkProject(home: Home, scope: string, project: string): Promise<void> {
  if (!isShared(scope)) await applyChanges(home, [linkRepository(scope, project), activateScope(scope)]);
  if (pathWithin(home.root, project) !== undefined) return;
  const pointer = join(project, POINTER);
  // Side by side is how teammates will have them too, so that pointer can be committed.
  const isNear = pathWithin(dirname(project), home.root) !== undefined;
  mkdirSync(dirname(pointer), { recursive: true });
  writeFileSync(pointer, `${isNear ? toPosix(relative(project, home.root)) : home.root}\n`);
}

export async function link(context: Context, input: { scope: string; dir?: string }): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  if (context.actor !== "person")
    throw new BrainError("Linking decides where a scope's constraints apply, so only a person does it. Ask them to run it.");
  const folder = input.dir ? resolvePath(context.cwd, input.dir) : ((await repositoryRoot(context.cwd)) ?? context.cwd);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new BrainError(`${folder} is not a folder. Name the checkout of ${scope}'s code.`);
  const project = realPath(folder);
  if (project === home.root && !input.dir)
    throw new BrainError(`This is the home itself. Name the code's folder: pi-brain link ${scope} <dir>`);
  await linkProject(home, scope, project);
  return {
    text: `The code of ${scope} is in ${project}, which now uses the home ${home.root}.`,
    data: { scope, folder: project },
    reloads: true,
  };
}
