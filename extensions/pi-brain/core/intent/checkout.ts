import { posix } from "node:path";
import { isBuildOutput } from "../repositories/generated.ts";

/** Code to hold to intent, as the store reads it. Paths are from its root, with `/`. */
export interface Checkout {
  /** Absolute, with `/`. */
  root: string;
  paths: readonly string[];
  /** The same text each time, so that a patch fits what was compared. */
  read(path: string): string | undefined;
  /** For a pass over every file: the text is not kept. */
  skim(path: string): string | undefined;
  disk: Disk;
}

/** What the compiler may reach beside the checkout's own code, such as installed packages. Paths are absolute. */
export interface Disk {
  fileExists(file: string): boolean;
  directoryExists(folder: string): boolean;
  readFile(file: string): string | undefined;
  realpath(file: string): string;
  getDirectories(folder: string): string[];
}

/** A checkout of these files alone. */
export function checkoutOf(files: ReadonlyMap<string, string>): Checkout {
  const root = "/checkout";
  const read = (path: string): string | undefined => files.get(path);
  const disk: Disk = {
    fileExists: (file) => files.has(posix.relative(root, file)),
    directoryExists: () => true,
    readFile: (file) => read(posix.relative(root, file)),
    realpath: (file) => file,
    getDirectories: () => [],
  };
  return { root, paths: [...files.keys()], read, skim: read, disk };
}

/** A checkout as it would be with these files written. */
export function withFiles(checkout: Checkout, files: ReadonlyMap<string, string>): Checkout {
  return {
    ...checkout,
    paths: [...new Set([...checkout.paths, ...files.keys()])],
    read: (path) => files.get(path) ?? checkout.read(path),
    skim: (path) => files.get(path) ?? checkout.skim(path),
  };
}

export const isTypeScript = (path: string): boolean => /\.(?:[cm]?ts|tsx)$/.test(path);
export const isScript = (path: string): boolean => /\.(?:[cm]?js|jsx)$/.test(path);
export const isCode = (path: string): boolean => isTypeScript(path) || isScript(path);
export const isAmbient = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);

/** What a compiler made says what the code was, and not what it is. TypeScript in a folder named `build` is still source. */
export const isCompiled = (path: string): boolean =>
  isBuildOutput(path) && !path.includes("/ai-suggestions/") && (!isTypeScript(path) || isAmbient(path));

export const isTest = (path: string): boolean =>
  isCode(path) && /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:__tests__|__mocks__|tests?|e2e)\//.test(path);

/** Marks a file that `build` wrote. It says what the intent says, and so is no evidence of what the code does. */
export const BUILT_MARK = "Built by pi-brain from approved intent";
export const isBuilt = (text: string): boolean => text.slice(0, 2000).includes(BUILT_MARK);
