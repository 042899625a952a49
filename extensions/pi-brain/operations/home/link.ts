import { dirname, join, relative } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { escapeMarkdown } from "../../core/markdown/write.ts";
import { parsePage, setFields } from "../../core/pages/frontmatter.ts";
import { CONFIG, isShared, POINTER, toPosix } from "../../core/pages/paths.ts";
import { fill } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { addToYamlList } from "../../core/yaml/write.ts";
import { exists, isFolder, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { writeWhole } from "../../store/disk/write.ts";
import { remoteOf, repositoryRoot } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { linkRepository } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";

/** Lists a scope under `active_repos`. */
export function activateScope(scope: string): Amendment {
  return { path: CONFIG, amend: (text = "") => inFile(CONFIG, () => addToYamlList(text, "active_repos", scope)) };
}

/** Makes a scope's project page, from its template as `describe` fills it in. On a page that exists, only keys that it lacks are set. */
export function amendProjectPage(
  home: Home,
  scope: string,
  keys: Readonly<Record<string, string>>,
  describe = (template: string): string => template,
): Amendment {
  const path = `wiki/${scope}/index.md`;
  const made = describe(fill(readResource(home, "templates/pages/project.md"), { TITLE: escapeMarkdown(scope) }));
  return {
    path,
    amend: (text = made) =>
      inFile(path, () => {
        const { fields } = parsePage(text);
        return setFields(text, Object.fromEntries(Object.entries(keys).filter(([key, value]) => value && !textOf(fields, key))));
      }),
  };
}

/** Makes a project find the home, and the home find the project. */
export async function linkProject(home: Home, scope: string, project: string): Promise<void> {
  if (!isShared(scope)) {
    // The remote is committed, so that teammates' checkouts are recognised by it, and a missing one is noticed.
    const remote = exists(join(project, ".git")) && (await remoteOf(project));
    const page = remote ? [amendProjectPage(home, scope, { repo_url: remote })] : [];
    await applyChanges(home, [linkRepository(scope, project), activateScope(scope), ...page]);
  }
  if (pathWithin(home.root, project) !== undefined) return;
  // A relative pointer to a sibling folder works for teammates too, so it can be committed.
  const isNear = pathWithin(dirname(project), home.root) !== undefined;
  writeWhole(join(project, POINTER), `${isNear ? toPosix(relative(project, home.root)) : home.root}\n`);
}

export async function link(context: Context, input: { scope: string; dir?: string }): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  if (context.actor !== "person")
    throw new BrainError("Linking decides where a scope's constraints apply, so only a person does it. Ask them to run it.");
  const folder = input.dir ? resolvePath(context.cwd, input.dir) : ((await repositoryRoot(context.cwd)) ?? context.cwd);
  if (!isFolder(folder)) throw new BrainError(`${folder} is not a folder. Name the checkout of ${scope}'s code.`);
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
