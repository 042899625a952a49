import { basename, dirname, join, relative } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { escapeMarkdown } from "../../core/markdown/write.ts";
import { parsePage, setFields } from "../../core/pages/frontmatter.ts";
import { CONFIG, isShared, POINTER, toPosix } from "../../core/pages/paths.ts";
import { nameInAddress } from "../../core/repositories/address.ts";
import { fill, slugify } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { addToYamlList } from "../../core/yaml/write.ts";
import { exists, isFolder, pathWithin, readText, realPath, resolvePath } from "../../store/disk/files.ts";
import { writeWhole } from "../../store/disk/write.ts";
import { findRepositoryRoot, inMainCheckout } from "../../store/git/main-checkout.ts";
import { remoteOf, repositoryRoot } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { findRepositories, linkRepository, NO_SCOPE } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";
import { addMissingRules, FORMATTER_IGNORES } from "./scaffold.ts";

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

/** A scope's name for a repository, the same in each of its worktrees. */
export async function nameScopeAfter(top: string): Promise<string> {
  const name = slugify(basename(inMainCheckout(top))) || slugify(nameInAddress(await remoteOf(top))) || "code";
  return isShared(name) || name === "index" ? `${name}-code` : name;
}

/** Makes a project find the home, and the home find the project. */
export async function linkProject(home: Home, scope: string, project: string, { keepsPointer = false } = {}): Promise<void> {
  // Within one repository the way to the code is the same in every clone and worktree, so it is committed.
  const top = findRepositoryRoot(home.root);
  const isTogether =
    top !== undefined && top !== home.root && top === findRepositoryRoot(project) && pathWithin(home.root, project) === undefined;
  if (!isShared(scope)) {
    // The remote is committed, so that teammates' checkouts are recognised by it, and a missing one is noticed.
    const remote = exists(join(project, ".git")) ? await remoteOf(project) : "";
    const keys = { repo_url: remote, repo_path: isTogether ? toPosix(relative(home.root, project)) : "" };
    const page = remote || isTogether ? [amendProjectPage(home, scope, keys)] : [];
    await applyChanges(home, [...(isTogether ? [] : [linkRepository(scope, project)]), activateScope(scope), ...page]);
  }
  if (isTogether) keepFormattersOff(home, top);
  if (keepsPointer || pathWithin(home.root, project) !== undefined) return;
  // A relative pointer to a sibling or an inner folder works for teammates too, so it can be committed.
  const isNear = isTogether || pathWithin(dirname(project), home.root) !== undefined;
  writeWhole(join(project, POINTER), `${isNear ? toPosix(relative(project, home.root)) : home.root}\n`);
}

/** Formatters read their ignore file only in the folder that they run in, which is the repository's root. */
function keepFormattersOff(home: Home, top: string): void {
  const folder = toPosix(relative(top, home.root)).replace(/[\\*?[]/g, "\\$&");
  const wanted = readResource(home, "templates/home/formatter-ignore").replace(/^\//gm, () => `/${folder}/`);
  for (const name of FORMATTER_IGNORES) {
    const before = readText(join(top, name));
    const after = addMissingRules(name, wanted).amend(before);
    if (after !== undefined && after !== before) writeWhole(join(top, name), after);
  }
}

export async function link(context: Context, input: { scope?: string; dir?: string; none?: boolean }): Promise<Outcome> {
  const home = requireHome(context);
  if (!input.scope && !input.none) throw new BrainError("Missing the scope. Usage: link <scope> [dir], or link --none.");
  if (input.scope && input.none) throw new BrainError("Give a scope or --none, not both. Run link --none in the checkout.");
  const scope = checkScope(input.scope ?? "org");
  if (context.actor !== "person")
    throw new BrainError("Linking decides where a scope's constraints apply, so only a person does it. Ask them to run it.");
  const folder = input.dir ? resolvePath(context.cwd, input.dir) : ((await repositoryRoot(context.cwd)) ?? context.cwd);
  if (!isFolder(folder)) throw new BrainError(`${folder} is not a folder. Name the checkout of ${scope}'s code.`);
  const project = realPath(folder);
  if (project === home.root && !input.dir)
    throw new BrainError(`This is the home itself. Name the code's folder: pi-brain link ${scope} <dir>`);
  await linkProject(home, scope, project);
  if (isShared(scope)) {
    if (input.none || !(await findRepositories(home, project, context.env)).scope)
      await applyChanges(home, [linkRepository(NO_SCOPE, project)]);
    const found = (await findRepositories(home, project, context.env)).scope;
    const held = found
      ? `It is known as the code of ${found}, whose constraints apply`
      : "It has no scope, so only the shared constraints apply";
    return {
      text: `${project} now uses the home ${home.root}. ${held}.`,
      data: { scope: found ?? scope, folder: project },
      reloads: true,
    };
  }
  return {
    text: `The code of ${scope} is in ${project}, which now uses the home ${home.root}.`,
    data: { scope, folder: project },
    reloads: true,
  };
}
