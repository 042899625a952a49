import { posix } from "node:path";
import { byCodePoint } from "../text.ts";
import { isToolOutput } from "./generated.ts";
import { type Language, languageOf, languagesOf } from "./languages.ts";
import { isForeign, type Module, modulesOf } from "./modules.ts";
import { isManifest, type Package, readManifest } from "./packages.ts";

/** How a repository is laid out, as far as file names and manifests tell. */
export interface Structure {
  files: number;
  languages: Language[];
  packages: Package[];
  modules: Module[];
  entryPoints: string[];
}

const MAX_PACKAGES = 500;
const MAX_ENTRY_POINTS = 100;
/** Names that start a program wherever they are. */
const PROGRAM =
  /(?:^|\/)(?:main\.(?:go|rs|py|c|cc|cpp|swift|dart|zig)|__main__\.py|manage\.py|Program\.cs|(?:Main|\w*Application)\.(?:java|kt)|config\.ru|src\/bin\/[^/]+\.rs)$/;
/** Names that do so at the top of a package. */
const TOP_FILE = /(?:^|\/)(?:index|main|cli|app|server|lib)\.\w+$/;
const SIDE_FOLDER = /(?:^|\/)(?:tests?|__tests__|examples?|docs?)\//;

const byDepth = (a: string, b: string): number => a.split("/").length - b.split("/").length || byCodePoint(a, b);

/** `read` gives a file's text, and is called for manifests only. */
export function structureOf(name: string, all: readonly string[], read: (path: string) => string): Structure {
  const paths = all.filter((path) => !isToolOutput(path));
  const manifests = paths
    .filter((path) => isManifest(path) && !isForeign(path))
    .sort(byDepth)
    .slice(0, MAX_PACKAGES)
    .map((path) => readManifest(path, read(path), name));
  const declared = new Set(manifests.flatMap(({ entries }) => entries));
  const roots = [".", ...manifests.map(({ found }) => posix.dirname(found.manifest))];
  const tops = new Set(roots.flatMap((root) => [root, posix.join(root, "src")]));
  const isUsual = (path: string): boolean =>
    (PROGRAM.test(path) ||
      (TOP_FILE.test(path) && tops.has(posix.dirname(path)) && !/^(?:CSS|Markdown|)$/.test(languageOf(path) ?? ""))) &&
    !isForeign(path) &&
    !SIDE_FOLDER.test(path);
  return {
    files: paths.length,
    languages: languagesOf(paths),
    packages: manifests.map(({ found }) => found),
    modules: modulesOf(paths),
    entryPoints: paths
      .filter((path) => (declared.has(path) && !/\.(?:json|d\.[cm]?ts)$/.test(path)) || isUsual(path))
      .sort(byDepth)
      .slice(0, MAX_ENTRY_POINTS),
  };
}
