import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { isScopeName, isShared, POINTER } from "../../core/pages/paths.ts";
import { repositoryName } from "../../core/repositories/address.ts";
import type { ScopedFile, ScopedFolder } from "../../core/rules/rules.ts";
import { textOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { withCatalog } from "../catalog/open.ts";
import { ancestorsOf, pathWithin, realPath, resolvePath } from "../disk/files.ts";
import { inMainCheckout } from "../git/main-checkout.ts";
import { tryGit } from "../git/run.ts";
import { readConfig } from "../home/config.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

const checkouts = localFile<Record<string, string>>("repos.json", {});

/** Remembers, for this checkout of the home only, where a scope's code is. */
export function linkRepository(scope: string, folder: string): Amendment {
  return checkouts.update((known) => ({ ...known, [scope]: folder }));
}

/** A folder and where it is on this machine. */
export interface Root extends ScopedFolder {
  folder: string;
}

export interface Repositories {
  /** Every scope that the config or the wiki names. */
  scopes: string[];
  /** Where each scope's code is on this machine, if that is known. */
  folders: ReadonlyMap<string, string>;
  /** Scopes that are said to have a repository, whether or not it is on this machine. */
  declared: ReadonlySet<string>;
  /** The project that pi or the command stands in, unless that is the home. */
  project: string | undefined;
  /** The scope whose code that project is. */
  scope: string | undefined;
  /** The home, each known repository, and the project. */
  roots: Root[];
}

/**
 * Finds each scope's code: by this checkout's own links, then the scope's project page, then the config.
 * A caller that reads the catalog anyway passes `known`, which saves a second refresh.
 */
export async function findRepositories(home: Home, cwd: string, env: NodeJS.ProcessEnv, known?: Projects): Promise<Repositories> {
  const { pages, scopes: wikiScopes } = known ?? (await withCatalog(home, projectsOf));
  const active = readConfig(home).activeRepos;
  const projects = resolvePath(home.root, env.BRAIN_PROJECTS_ROOT || "~/projects");
  const links = checkouts.read(home);
  const leads = [
    ...Object.entries(links).map(([scope, path]) => [scope, resolvePath(home.root, path)] as const),
    ...pages.filter(({ path }) => path).map(({ scope, path }) => [scope, resolvePath(home.root, path)] as const),
    ...active.map((entry) => [basename(entry), resolvePath(projects, entry)] as const),
  ];
  const folders = new Map<string, string>();
  for (const [scope, folder] of leads) if (!folders.has(scope) && existsSync(folder)) folders.set(scope, realPath(folder));
  const scopes = [...new Set(["org", ...wikiScopes, ...leads.map(([scope]) => scope)])].filter(isScopeName).sort();

  const project = projectAt(home, realPath(cwd), [...folders.values()]);
  const linked = [...folders].find(([, folder]) => folder === project)?.[0];
  const scope =
    linked ??
    (project &&
      (await recognise(
        project,
        scopes.filter((name) => !isShared(name)),
        folders,
        pages,
      )));
  // The checkout at hand wins over another copy, such as the main one of a worktree.
  const elsewhere = scope ? folders.get(scope) : undefined;
  if (scope && project) folders.set(scope, project);

  const declared = new Set([
    ...folders.keys(),
    ...Object.keys(links),
    ...pages.filter(({ path, url }) => path || url).map((page) => page.scope),
  ]);
  const roots = [...new Set([home.root, ...folders.values(), project ?? home.root, elsewhere ?? home.root])].map((folder) => ({
    folder,
    isHome: folder === home.root,
    // A scope with no repository at all is about the home itself.
    hasScope: (name: string) =>
      folders.get(name) === folder || (name === scope && folder === elsewhere) || (folder === home.root && !declared.has(name)),
  }));
  return { scopes, folders, declared, project, scope, roots };
}

/** A file's path in each root that holds it. A converted home holds its repository, so there can be two. */
export function scopedFilesOf({ roots }: Pick<Repositories, "roots">, file: string): (ScopedFile & Root)[] {
  return roots.flatMap((root) => {
    const path = pathWithin(root.folder, file);
    return path === undefined ? [] : [{ ...root, path }];
  });
}

/** Like `scopedFilesOf`, also for a file in another worktree of one of the roots. */
export function scopedInAnyCheckout(repositories: Pick<Repositories, "roots">, file: string): (ScopedFile & Root)[] {
  return [...new Set([file, inMainCheckout(file)])].flatMap((twin) => scopedFilesOf(repositories, twin));
}

interface ProjectPage {
  scope: string;
  path: string;
  url: string;
}

interface Projects {
  pages: ProjectPage[];
  scopes: string[];
}

export const projectsOf = (catalog: Catalog): Projects => catalog.remember(projectPages);

function projectPages(catalog: Catalog): Projects {
  const pages = catalog.entries({ type: "page", kind: "project" });
  return {
    pages: pages
      .filter(({ path, scope }) => path === `wiki/${scope}/index.md`)
      .map(({ scope, fields }) => ({ scope, path: textOf(fields, "repo_path"), url: textOf(fields, "repo_url") })),
    scopes: catalog.select<{ scope: string }>("SELECT DISTINCT scope FROM files WHERE type = 'page'").map(({ scope }) => scope),
  };
}

function projectAt(home: Home, cwd: string, known: readonly string[]): string | undefined {
  const isRoot = (folder: string): boolean =>
    folder === home.root || known.includes(folder) || [POINTER, ".git"].some((name) => existsSync(join(folder, name)));
  const project =
    [...ancestorsOf(cwd)].find(
      (folder) => isRoot(folder) && (!home.project || known.includes(folder) || pathWithin(folder, home.project) !== undefined),
    ) ?? cwd;
  return project === home.root ? undefined : project;
}

const remotes = new Map<string, Promise<string | undefined>>();

/** The scope of a checkout that nobody linked: a worktree of a known one, a clone of the same remote, or a folder of the same name. */
async function recognise(
  project: string,
  scopes: readonly string[],
  folders: ReadonlyMap<string, string>,
  pages: readonly ProjectPage[],
): Promise<string | undefined> {
  if (!remotes.has(project)) remotes.set(project, tryGit(project, ["config", "remote.origin.url"]));
  const remote = await remotes.get(project);
  const main = inMainCheckout(project);
  return (
    scopes.find((scope) => folders.get(scope) === main) ??
    pages.find(({ url }) => url && remote && repositoryName(url) === repositoryName(remote))?.scope ??
    scopes.find((scope) => [basename(main), basename(repositoryName(remote ?? ""))].includes(scope))
  );
}

export function requireKnownScope({ scopes }: Repositories, name: string): void {
  if (!scopes.includes(name)) throw new BrainError(`There is no scope "${name}". The home has: ${scopes.join(", ")}.`);
}
