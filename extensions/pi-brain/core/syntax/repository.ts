import { posix } from "node:path";

/** What it takes to follow an import. Paths are from the repository's root. */
export interface RepositoryFiles {
  read(path: string): string | undefined;
  /** The names in a folder, or none. */
  list(folder: string): readonly string[];
  isFile(path: string): boolean;
  /** Each `package.json`, `go.mod`, `pyproject.toml` and `setup.py`. */
  manifests: readonly string[];
}

export const MANIFESTS = ["package.json", "go.mod", "pyproject.toml", "setup.py"];

/** What an import leads to. */
export interface Target {
  /** The package and subpath, in each spelling. None for a relative path. */
  names: string[];
  /** The repository's own file. For one that does not exist yet, each path that it could have. */
  paths: string[];
}

/** The folders that hold a file, from its own up to the root, which is `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? ["."] : [folder, ...foldersAbove(folder)];
}

export function foldersWith({ manifests }: RepositoryFiles, ...names: string[]): string[] {
  return manifests.filter((path) => names.includes(posix.basename(path))).map(posix.dirname);
}
