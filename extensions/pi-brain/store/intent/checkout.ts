import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createPathsMatcher, getTsconfig } from "get-tsconfig";
import { BrainError, hasCode } from "../../core/errors.ts";
import type { Checkout } from "../../core/intent/checkout.ts";
import { pathWithin, readBytes } from "../disk/files.ts";
import { listFolder } from "../sources/folder.ts";

const MAX_FILE_BYTES = 50 * 1024 * 1024;
const NOT_CODE = /(?:^|\/)(?:ai-suggestions|node_modules)\//;

/** The code in a folder, less what git ignores and what `isOwn` says is the home's. */
export function openCheckout(folder: string, isOwn: (file: string) => boolean): Checkout {
  const isCode = (path: string): boolean => !NOT_CODE.test(path) && !path.startsWith("../") && !isOwn(join(folder, path));
  const paths = listFolder(folder).files.filter(isCode);
  const texts = new Map<string, string | undefined>();
  const skim = (path: string): string | undefined => (isCode(path) ? readCode(join(folder, path)) : undefined);
  const read = (path: string): string | undefined => {
    if (!texts.has(path)) texts.set(path, skim(path));
    return texts.get(path);
  };

  const configs = new Map<string, unknown>();
  let packages: Map<string, string> | undefined;
  const aliases = (specifier: string, from: string): string[] => {
    packages ??= packageFolders(paths, read);
    const [, name = "", subpath = ""] = /^((?:@[^/]*\/)?[^/]+)(.*)/.exec(specifier) ?? [];
    const root = packages.get(name);
    const inPackage = root === undefined ? [] : [`${root}/src${subpath}`, root + subpath];
    return [
      ...mappedPaths(join(folder, dirname(from)), specifier, configs).flatMap((file) => pathWithin(folder, file) ?? []),
      ...inPackage,
    ];
  };
  return { paths, read, skim, aliases };
}

function readCode(file: string): string | undefined {
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES)
      throw new BrainError(`${file} is over the limit of 50 MB. Add it to .gitignore, or split it.`);
    return readBytes(file)?.toString();
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return undefined;
    if (hasCode(error, "EACCES", "EPERM"))
      throw new BrainError(`There is no permission to read ${file}. Change its permissions.`);
    throw error;
  }
}

/** Where the nearest tsconfig's `paths` and `baseUrl` send an import. */
function mappedPaths(folder: string, specifier: string, cache: Map<string, unknown>): string[] {
  try {
    const config = getTsconfig(folder, "tsconfig.json", cache);
    return (config && createPathsMatcher(config)?.(specifier)) ?? [];
  } catch {
    // A config that extends a package which is not installed maps nothing, and what rests on the import is reported as unchecked.
    return [];
  }
}

/** The packages of a monorepo, by name. */
function packageFolders(paths: readonly string[], read: Checkout["read"]): Map<string, string> {
  const manifests = paths.filter((path) => /(?:^|\/)package\.json$/.test(path));
  return new Map(manifests.map((path) => [/"name"\s*:\s*"([^"]+)"/.exec(read(path) ?? "")?.[1] ?? "", dirname(path)]));
}
