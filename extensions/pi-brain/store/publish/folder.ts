import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BrainError, isUnwritable, messageOf } from "../../core/errors.ts";
import { exists, isFolder, listNames, readBytes, realPath } from "../disk/files.ts";
import { removeWithEmptyFolders } from "../workspace/files.ts";

/** Marks a folder as a site, and lists the files in it that are the site's own. */
const MANIFEST = ".pi-brain-site.json";

/** The files that an earlier run wrote. Refuses a folder that holds anything and has no such list. */
export function filesOfSite(folder: string): string[] {
  if (!exists(folder) || (isFolder(folder) && listNames(folder).length === 0)) return [];
  try {
    const { files } = JSON.parse(readBytes(join(folder, MANIFEST))?.toString() ?? "");
    return files.map(String);
  } catch {
    throw new BrainError(
      `${folder} exists, and \`pi-brain publish\` did not make it, so nothing was written. Name a new or empty folder.`,
    );
  }
}

/** Writes a site and removes what an earlier one had beyond it. Files that others put there, such as a CNAME, stay. */
export function writeSite(folder: string, files: ReadonlyMap<string, string | Buffer>): { removed: string[] } {
  const earlier = new Set(filesOfSite(folder));
  const removed = [...earlier].filter((path) => !files.has(path));
  const isLinked = (path: string): boolean => realPath(join(folder, path)) !== join(folder, path);
  const obstacle =
    [...files.keys()].find((path) => !earlier.has(path) && exists(join(folder, path))) ??
    [MANIFEST, ...files.keys(), ...removed].find(isLinked);
  if (obstacle)
    throw new BrainError(`${join(folder, obstacle)} is not the site's own file, so nothing was written. Move it away.`);
  const list = (paths: Iterable<string>): void =>
    writeFileSync(join(folder, MANIFEST), `${JSON.stringify({ files: [...paths].sort() }, null, 1)}\n`);
  try {
    mkdirSync(folder, { recursive: true });
    for (const path of removed) removeWithEmptyFolders({ root: folder }, path);
    // The list comes before the files, so that a run that is cut short can be run again.
    list(files.keys());
    for (const within of new Set([...files.keys()].map(dirname))) mkdirSync(join(folder, within), { recursive: true });
    for (const [path, content] of files) writeFileSync(join(folder, path), content);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    throw new BrainError(
      `The site in ${folder} is incomplete (${messageOf(error)}). Make room or allow writing there, then publish again.`,
    );
  }
  return { removed };
}
