import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { exists, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { personalFolder } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Context, requireHome } from "../context.ts";

/**
 * Why background work may not read a file or a folder, if it may not. What it writes reaches the team unread,
 * so it reads only what the team has: the home and its repositories. `own` are more folders of the person's, such as pi's.
 */
export async function reasonNotToRead(context: Context, path: string, own: readonly string[]): Promise<string | undefined> {
  const home = requireHome(context);
  const file = realPath(path);
  const holds = (folder: string): boolean => pathWithin(folder, file) !== undefined;
  const { roots } = await findRepositories(home, context.cwd, context.env);
  const userFolder = realPath(resolvePath(context.cwd, "~"));
  // Starting pi in the user's home directory must not let background work read all of it.
  const shared = roots.map(({ folder }) => folder).filter((folder) => pathWithin(folder, userFolder) === undefined);
  if (!shared.some(holds)) return `Background work reads only in ${shared.join(" and ")}. Go on without ${path}.`;
  if (isSecretFile(path) || isSecretFile(file)) return SECRET_FILE;

  const closed = [personalFolder(context.env), ...own.map(realPath)].filter(
    (folder) => pathWithin(folder, home.root) === undefined,
  );
  if (closed.some(holds)) return `${path} is the person's own, and closed to background work. Go on without it.`;
  if (closed.some((folder) => pathWithin(file, folder) !== undefined && exists(folder)))
    return `${path} holds the person's own files, which are closed to background work. Name a subfolder.`;
  return undefined;
}
