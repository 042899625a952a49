import { dirname, join, posix, relative } from "node:path";
import { toPosix } from "../../core/pages/paths.ts";
import { exists, isFolder, pathWithin, realPath } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { isIgnored } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import type { Folder } from "./folder.ts";
import type { Reading } from "./read.ts";

const PICTURE = /^\.\.\/.*\.(?:png|jpe?g|gif|svg|webp|avif)$/i;

/** The paths, from the folder, that a page's Markdown links name and that are files. */
export function linkedPaths({ root }: Folder, { path, links }: Reading): string[] {
  const paths = links.filter(({ kind }) => kind === "markdown").map(({ target }) => posix.join(posix.dirname(path), target));
  return [...new Set(paths)].filter((linked) => exists(join(root, linked)) && !isFolder(join(root, linked)));
}

/** `docs/adr` often shows pictures from `docs/images`. They come along from the same repository, or else from the parent folder. */
export async function picturesOutside(folder: Folder, readings: readonly Reading[]): Promise<string[]> {
  const boundary = folder.repository ?? dirname(folder.root);
  const pictures: string[] = [];
  for (const path of new Set(readings.flatMap((reading) => linkedPaths(folder, reading)))) {
    const file = join(folder.root, path);
    if (!PICTURE.test(path) || realPath(file) !== file || pathWithin(boundary, file) === undefined) continue;
    if (!(await isIgnored(folder.root, path))) pictures.push(path);
  }
  return pictures;
}

/** The way from a home to something that the folder links to, if one repository holds all three. */
export function pathInSharedRepository(home: Home, { root, repository }: Folder, path: string): string | undefined {
  const file = join(root, path);
  const isShared = repository && findRepositoryRoot(home.root) === repository && pathWithin(repository, file) && exists(file);
  return isShared ? toPosix(relative(home.root, file)) : undefined;
}
