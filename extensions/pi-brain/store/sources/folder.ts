import { type Dirent, existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { byCodePoint } from "../../core/text.ts";
import { ancestorsOf, pathWithin, readBytes } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";

export interface Skipped {
  path: string;
  cause: string;
}

/** Paths are relative to the folder, with `/`, in the same order on every machine. */
export interface Listing {
  files: string[];
  /** What a person might miss. Whatever git ignores is not in it. */
  skipped: Skipped[];
}

/** One ignore file. `above` leads from its folder down to the listed one; `below`, from the listed one down to it. */
interface Rules {
  matcher: Ignore;
  above: string;
  below: string;
}

const NOISE = new Set([".git", ".gitignore", ".gitkeep", ".gitattributes", ".DS_Store", "Thumbs.db"]);

export const UNREADABLE = "There is no permission to read it. Change its permissions.";

/**
 * The regular files under a folder, less those that `.gitignore` rules out, in a repository or not.
 * Secret files, hidden entries and `node_modules` are skipped, and symlinks are never followed.
 */
export function listFolder(folder: string): Listing {
  const skipped: Skipped[] = [];
  const rulesIn = new Map<string, Rules[]>();
  const parentOf = (path: string): string => path.replace(/[^/]+\/?$/, "");
  const files = walk(folder, {
    enter(below) {
      const file = join(folder, below, ".gitignore");
      const inherited = rulesIn.get(parentOf(below)) ?? rulesAbove(folder);
      // As in git, an ignore file that is a symlink does not count.
      const hasRules = existsSync(file) && lstatSync(file).isFile();
      rulesIn.set(below, hasRules ? [...readRules(file, "", below), ...inherited] : inherited);
    },
    skip(path, entry) {
      if (NOISE.has(entry.name) || isIgnored(rulesIn.get(parentOf(path)) ?? [], path)) return true;
      const cause = causeToSkip(entry, `${folder}/${path}`);
      if (cause) skipped.push({ path, cause });
      return cause !== undefined;
    },
    denied: (below) => skipped.push({ path: below || ".", cause: UNREADABLE }),
  });
  return { files: files.sort(byFolder), skipped: skipped.sort((a, b) => byFolder(a.path, b.path)) };
}

/** Keeps the files of a folder together. */
const byFolder = (a: string, b: string): number => byCodePoint(a.replaceAll("/", "\0"), b.replaceAll("/", "\0"));

function causeToSkip(entry: Dirent, file: string): string | undefined {
  if (isSecretFile(file)) return SECRET_FILE;
  if (entry.name.startsWith(".") || entry.name === "node_modules")
    return "It is hidden or installed. Name it by itself to read it.";
  return entry.isFile() || entry.isDirectory() ? undefined : "It is a link or a device. Name the file that it stands for.";
}

function readRules(file: string, above: string, below: string): Rules[] {
  const text = readBytes(file)?.toString();
  return text
    ? [{ matcher: ignore({ allowRelativePaths: true, ignorecase: process.platform !== "linux" }).add(text), above, below }]
    : [];
}

/** The rules of the repository around a folder. Whoever names an ignored folder wants it, so rules that hide it whole do not count. */
function rulesAbove(folder: string): Rules[] {
  const ancestors = [...ancestorsOf(folder)];
  const inRepository = ancestors.slice(0, ancestors.findIndex((ancestor) => existsSync(join(ancestor, ".git"))) + 1);
  return inRepository
    .flatMap((ancestor) => {
      const above = ancestor === folder ? "" : `${pathWithin(ancestor, folder)}/`;
      const names = above ? [".gitignore", ".git/info/exclude"] : [".git/info/exclude"];
      return names.flatMap((name) => readRules(join(ancestor, name), above, ""));
    })
    .filter(({ matcher, above }) => !above || !matcher.ignores(above));
}

/** As in git, the nearest file with a matching rule decides. */
function isIgnored(rules: readonly Rules[], path: string): boolean {
  for (const { matcher, above, below } of rules) {
    const { ignored, unignored } = matcher.test(above + path.slice(below.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
