import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { hasCode } from "../../core/errors.ts";
import { isSecretFile, SECRET_FILE } from "../../core/secrets/files.ts";
import { byCodePoint } from "../../core/text.ts";
import { ancestorsOf, pathWithin, readBytes } from "../disk/files.ts";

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
  const listing: Listing = { files: [], skipped: [] };
  const visit = (below: string, inherited: readonly Rules[]): void => {
    const entries = entriesOf(join(folder, below));
    if (!entries) return void listing.skipped.push({ path: below || ".", cause: UNREADABLE });
    const hasRules = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const rules = hasRules ? [...readRules(join(folder, below, ".gitignore"), "", below), ...inherited] : inherited;
    for (const entry of entries) {
      const path = below + entry.name + (entry.isDirectory() ? "/" : "");
      if (NOISE.has(entry.name) || isIgnored(rules, path)) continue;
      const cause = causeToSkip(entry, `${folder}/${path}`);
      if (cause) listing.skipped.push({ path, cause });
      else if (entry.isDirectory()) visit(path, rules);
      else listing.files.push(path);
    }
  };
  visit("", rulesAbove(folder));
  return listing;
}

function entriesOf(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => byCodePoint(a.name, b.name));
  } catch (error) {
    if (hasCode(error, "EACCES", "EPERM")) return undefined;
    throw error;
  }
}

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
