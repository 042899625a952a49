import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";
import type { Checkout, Disk } from "../../core/intent/checkout.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { listNames, readBytes } from "../disk/files.ts";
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
  return { root: toPosix(folder), paths, read, skim, disk: openDisk() };
}

/** The compiler tries many paths for each import, and the same ones again for the next. */
function openDisk(): Disk {
  const kinds = new Map<string, "file" | "folder" | undefined>();
  const kindOf = (path: string): string | undefined => {
    if (!kinds.has(path)) kinds.set(path, statKind(path));
    return kinds.get(path);
  };
  return {
    fileExists: (file) => kindOf(file) === "file",
    directoryExists: (folder) => kindOf(folder) === "folder",
    readFile: readCode,
    realpath: (file) => (kindOf(file) ? toPosix(realpathSync.native(file)) : file),
    getDirectories: (folder) => listNames(folder).filter((name) => kindOf(join(folder, name)) === "folder"),
  };
}

function statKind(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? "file" : stats?.isDirectory() ? "folder" : undefined;
  } catch (error) {
    if (hasCode(error, "ENOTDIR", "EACCES", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE")) return undefined;
    throw error;
  }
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
