import { withoutEntriesOn, withoutFolders } from "../../core/models/matches.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { exists, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { ignoredFiles, untrackable } from "../../store/git/ignored.ts";
import { type Home, personalFolder } from "../../store/home/home.ts";
import { machineFolders } from "../../store/models/machine.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Context, requireHome } from "../context.ts";

/**
 * Why background work may not read a file or a folder, if it may not. What it writes reaches the team unread,
 * so it reads only what git tracks, or would, in the home and its repositories.
 * `own` are more folders of the person's, such as pi's.
 */
export async function reasonNotToRead(context: Context, path: string, own: readonly string[]): Promise<string | undefined> {
  const home = requireHome(context);
  const file = realPath(path);
  const holds = (folder: string): boolean => pathWithin(folder, file) !== undefined;
  const shared = await sharedFolders(context);
  if (!shared.some(holds)) return `Background work reads only in ${shared.join(" and ")}. Go on without ${path}.`;
  if (isSecretFile(path) || isSecretFile(file)) return SECRET_FILE;

  const closed = [personalFolder(context.env), ...own.map(realPath)].filter(
    (folder) => pathWithin(folder, home.root) === undefined,
  );
  if (closed.some(holds)) return `${path} is the person's own, and closed to background work. Go on without it.`;
  if (closed.some((folder) => pathWithin(file, folder) !== undefined && exists(folder)))
    return `${path} holds the person's own files, which are closed to background work. Name a subfolder.`;
  const isIgnored = (await unshared(context, [file])).size > 0;
  return isIgnored ? `git ignores ${path}, so it is closed to background work. Go on without it.` : undefined;
}

/** The home and its repositories, the innermost first. */
async function sharedFolders(context: Context): Promise<string[]> {
  const { roots } = await findRepositories(requireHome(context), context.cwd, context.env);
  const userFolder = realPath(resolvePath(context.cwd, "~"));
  // A pi that was started in the person's home folder does not make all of that a repository.
  const folders = roots.map(({ folder }) => folder).filter((folder) => pathWithin(folder, userFolder) === undefined);
  return folders.sort((a, b) => b.length - a.length);
}

/** Those of some files, by their real paths, that the team does not have. */
export async function unshared(context: Context, files: readonly string[]): Promise<Set<string>> {
  const shared = await sharedFolders(context);
  const groups = Map.groupBy(files, (file) => shared.find((folder) => pathWithin(folder, file) !== undefined));
  const found = await Promise.all([...groups].map(async ([top, group]) => (top ? [...(await untrackable(top, group))] : group)));
  return new Set(found.flat());
}

/** What the brain says, without the pages and sources that git ignores. The catalog holds those too. */
export async function withoutIgnoredPages({ root }: Home, text: string): Promise<string> {
  return withoutEntriesOn(text, await ignoredFiles(root, ["wiki", "sources"]));
}

/** Makes text fit to commit: a path in the home or a repository starts there, and no other names this machine's folders. */
export async function localPathRemover(context: Context, home: Home): Promise<(text: string) => string> {
  const { roots } = await findRepositories(home, context.cwd, context.env);
  const standIns = new Map([...roots.map(({ folder }) => [folder, ""] as const), ...machineFolders(context.env)]);
  return (text) => withoutFolders(text, standIns);
}
