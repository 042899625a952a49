import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";

/** A file's bytes, or `undefined` if there is no such file. */
export function readBytes(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR")) return undefined;
    throw error;
  }
}

/** A file's text, BOM and line ends included. Other encodings are refused, since writing them back would damage them. */
export function readText(file: string): string | undefined {
  const bytes = readBytes(file);
  if (bytes && !isUtf8(bytes)) throw new BrainError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return bytes?.toString();
}

export function exists(path: string): boolean {
  return existsSync(path);
}

/** The names in a folder, or none if there is no such folder. */
export function listNames(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder) : [];
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** When a file was last written, or `undefined` if there is no such file. */
export function modifiedAt(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

/** A path as a person typed it, made absolute. */
export function resolvePath(cwd: string, path: string): string {
  return resolve(cwd, path.replace(/^~(?=$|[\\/])/, homedir));
}

/** Where a write to `file` would land: every symlink is followed, also one whose target does not exist yet. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch (error) {
    if (hasCode(error, "ELOOP")) throw new BrainError(`${file} is a loop of symbolic links. Remove it.`);
    if (!hasCode(error, "ENOENT", "ENOTDIR") || dirname(file) === file) throw error;
    const folder = realPath(dirname(file));
    const isLink = hasCode(error, "ENOENT") && lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPath(resolve(folder, readlinkSync(file))) : join(folder, basename(file));
  }
}

/** The path of `file` from `root`, with `/`, or `undefined` if it lies outside. */
export function pathWithin(root: string, file: string): string | undefined {
  const path = relative(root, file);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path.replaceAll(sep, "/");
}

/** A folder, then each of its parents. */
export function* ancestorsOf(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* ancestorsOf(dirname(folder));
}

/** Makes a folder that keeps itself out of git, so that it works in any repository without a change to its `.gitignore`. */
export function makeIgnoredFolder(folder: string): string {
  mkdirSync(folder, { recursive: true });
  const ignore = join(folder, ".gitignore");
  if (!lstatSync(ignore, { throwIfNoEntry: false })?.size) writeFileSync(ignore, "*\n");
  return folder;
}
