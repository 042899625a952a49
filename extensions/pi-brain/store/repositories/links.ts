import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isScopeName, isShared, POINTER } from "../../core/pages/paths.ts";
import { repositoryName } from "../../core/repositories/address.ts";
import type { Rule, ScopedFile, ScopedFolder } from "../../core/rules/rules.ts";
import { textOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { withCatalog } from "../catalog/open.ts";
import { ancestorsOf, pathWithin, realPath, resolvePath } from "../disk/files.ts";
import { findRepositoryRoot, inMainCheckout } from "../git/main-checkout.ts";
import { readSetting } from "../git/repository.ts";
import { readConfig } from "../home/config.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

/** Each scope's checkout or checkouts, the latest first. */
const links = localFile<Record<string, string | string[]>>("repos.json", {});
/** The key for checkouts that a person said are no scope's code. */
export const NO_SCOPE = "";

/** Remembers, for this checkout of the home only, where a scope's code is. Its other checkouts stay linked. */
export function linkRepository(scope: string, folder: string): Amendment {
  return links.update((known) => {
    const entries = Object.entries({ [scope]: [], ...known }).map(([name, folders]) => {
      const isReplaced = [name, scope].includes(NO_SCOPE) || name === scope;
      const kept = [folders].flat().filter((other) => other !== folder || !isReplaced);
      return [name, name === scope ? [folder, ...kept] : kept] as const;
    });
    return Object.fromEntries(
      entries.flatMap(([name, [first, ...others]]) => (first ? [[name, others.length > 0 ? [first, ...others] : first]] : [])),
    );
  });
}

/** A folder and where it is on this machine. */
export interface Root extends ScopedFolder {
  folder: string;
  /** The way to the home, if that lies within it. */
  homePath?: string | undefined;
}

interface Checkout {
  scope: string;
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
  /** The scopes that may constrain the project, and cannot since nobody has said whose code it is. */
  unsettled: string[];
  /** The home, each known checkout, and the project. */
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
  const linked = Object.entries(links.read(home)).flatMap(([scope, paths]) => [paths].flat().map((path) => ({ scope, path })));
  const named = [...linked, ...pages]
    .filter(({ path }) => path)
    .map(({ scope, path }) => ({ scope, folder: resolvePath(home.root, path) }));
  const presumed = active.map((entry) => ({ scope: basename(entry), folder: resolvePath(projects, entry) }));
  const present = (leads: readonly Checkout[]): Checkout[] =>
    leads.filter(({ folder }) => existsSync(folder)).map(({ scope, folder }) => ({ scope, folder: realPath(folder) }));
  const found = present(named);
  const checkouts = [
    ...found.filter(({ scope }) => scope !== NO_SCOPE),
    ...present(presumed.filter(({ scope }) => !found.some((other) => other.scope === scope))),
  ];
  const scopes = [...new Set(["org", ...wikiScopes, ...[...named, ...presumed].map(({ scope }) => scope)])]
    .filter(isScopeName)
    .sort();

  const project = projectAt(
    home,
    realPath(cwd),
    checkouts.map(({ folder }) => folder),
  );
  const scope =
    checkouts.find(({ folder }) => folder === project)?.scope ??
    (project &&
      (await recognise(
        project,
        scopes.filter((name) => !isShared(name)),
        checkouts,
        pages,
      )));
  // The checkout at hand wins over another copy, such as the main one of a worktree.
  if (scope && project) checkouts.unshift({ scope, folder: project });
  const folders = new Map(
    [...Map.groupBy(checkouts, (checkout) => checkout.scope)].map(([name, [first]]) => [name, first?.folder ?? ""]),
  );

  const declared = new Set([...folders.keys(), ...[...named, ...pages.filter(({ url }) => url)].map((lead) => lead.scope)]);
  declared.delete(NO_SCOPE);
  const places = [...new Set([home.root, ...checkouts.map(({ folder }) => folder), project ?? home.root])];
  const isInsideCode = places.some((folder) => pathWithin(folder, home.root));
  const roots = places.map(
    (folder): Root => ({
      folder,
      isHome: folder === home.root,
      isInsideCode: folder === home.root && isInsideCode,
      homePath: pathWithin(folder, home.root),
      // A scope with no repository at all is about the home itself.
      hasScope: (name) =>
        checkouts.some((checkout) => checkout.scope === name && checkout.folder === folder) ||
        (folder === home.root && !declared.has(name)),
    }),
  );
  // A monorepo's root is settled by the scopes of its packages.
  const isSettled =
    !project ||
    [...found, ...checkouts].some(({ folder }) =>
      [project, inMainCheckout(project)].some((twin) => pathWithin(twin, folder) !== undefined),
    );
  const ofRepositories = isInsideCode ? scopes : [...declared, ...presumed.map((lead) => lead.scope)];
  const unsettled = isSettled ? [] : [...new Set(ofRepositories)].filter((name) => !isShared(name));
  return { scopes, folders, declared, project, scope, unsettled, roots };
}

/** A file's path in each root that holds it. A converted home holds its repository, so there can be two. */
export function scopedFilesOf({ roots }: Pick<Repositories, "roots">, file: string): (ScopedFile & Root)[] {
  return roots.flatMap((root) => {
    const path = pathWithin(root.folder, file);
    return path === undefined || isHomeFile(root, path) ? [] : [{ ...root, path }];
  });
}

/** Whether a path in a code repository belongs to the home inside it, and so is not code. */
export function isHomeFile({ homePath }: Pick<Root, "homePath">, path: string): boolean {
  return Boolean(homePath) && path.startsWith(`${homePath}/`);
}

/** Like `scopedFilesOf`, also for a file in another worktree of one of the roots. */
export function scopedInAnyCheckout(repositories: Pick<Repositories, "roots">, file: string): (ScopedFile & Root)[] {
  return [...new Set([file, inMainCheckout(file)])].flatMap((twin) => scopedFilesOf(repositories, twin));
}

export interface ProjectPage {
  scope: string;
  path: string;
  url: string;
}

interface Projects {
  pages: ProjectPage[];
  scopes: string[];
}

export const projectsOf = (catalog: Catalog): Projects => catalog.remember(projectPages);

export function projectPagesAmong(pages: readonly Entry[]): ProjectPage[] {
  return pages
    .filter(({ path, scope, kind }) => kind === "project" && path === `wiki/${scope}/index.md`)
    .map(({ scope, fields }) => ({ scope, path: textOf(fields, "repo_path"), url: textOf(fields, "repo_url") }));
}

function projectPages(catalog: Catalog): Projects {
  return {
    pages: projectPagesAmong(catalog.entries({ type: "page", kind: "project" })),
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
  checkouts: readonly Checkout[],
  pages: readonly ProjectPage[],
): Promise<string | undefined> {
  if (!remotes.has(project)) remotes.set(project, readSetting(project, "remote.origin.url"));
  const remote = await remotes.get(project);
  const main = inMainCheckout(project);
  return (
    checkouts.find(({ folder }) => folder === main)?.scope ??
    pages.find(({ url }) => url && remote && repositoryName(url) === repositoryName(remote))?.scope ??
    scopes.find((scope) => [basename(main), basename(repositoryName(remote ?? ""))].includes(scope))
  );
}

export function requireKnownScope({ scopes }: Repositories, name: string): void {
  if (!scopes.includes(name)) throw new BrainError(`There is no scope "${name}". The home has: ${scopes.join(", ")}.`);
}

/** What to tell someone in a checkout that uses the home, and that nobody has given a scope. */
export function unappliedConstraints({ unsettled }: Repositories, rules: readonly Rule[]): string | undefined {
  const scopes = unsettled.filter((name) => rules.some(({ binds, scope }) => binds && scope === name));
  if (scopes.length === 0) return undefined;
  return `This checkout has no scope, so the constraints of ${scopes.join(", ")} are not applied. Run \`pi-brain link <scope>\`, or \`pi-brain link --none\` if it has none; in CI, pass --scope.`;
}

/** Whose commits are meant: the project's, or the home's if it was only named from an unrelated repository. */
export function checkedFolder(home: Home, { project, scope }: Repositories, env: NodeJS.ProcessEnv): string {
  return project && (home.project ?? scope ?? env.PI_BRAIN_HOME) && findRepositoryRoot(project) ? project : home.root;
}
