import { join, posix } from "node:path";
import { STANDS_FOR_FOLDER } from "../../core/import/original.ts";
import { ADR_FOLDER, isFurniture, isNumbered, looksLikeAdr } from "../../core/import/recognise.ts";
import { CONFIG, isMarkdown } from "../../core/pages/paths.ts";
import { byCodePoint } from "../../core/text.ts";
import { originalsOf } from "../../store/import/originals.ts";
import { declaredAdrFolders } from "./folder.ts";

const NOT_THE_TEAMS =
  /(?:^|\/)(?:node_modules|vendor|third[-_]?party|_*(?:fixtures?|tests?|mocks?)_*|testdata|e2e|[\w-]*-tests|examples?|samples?|_?templates?|skills)\//i;
/** Proposals are decisions too where they carry a status, and come in many subfolders. */
const PROPOSALS = /(?:^|\/)(?:keps|rfcs|proposals|enhancements)$/i;
const SAMPLE_SIZE = 8;

/** The paths of a repository that are its team's own: not vendored, not examples, and not in a home. */
export function teamsOwn(tracked: readonly string[]): string[] {
  const homes = tracked.filter((path) => posix.basename(path) === CONFIG).map((path) => path.slice(0, -CONFIG.length));
  return tracked.filter((path) => !NOT_THE_TEAMS.test(path) && !homes.some((home) => path.startsWith(home)));
}

/** Every ADR folder of a repository, from its root: those that it declares, and those whose name or files show it. */
export function findAdrFolders(root: string, tracked: readonly string[]): string[] {
  const paths = teamsOwn(tracked);
  const declared = paths
    .filter((path) => /(?:^|\/)\.(?:adr-dir|log4brains\.yml)$/.test(path))
    .map(posix.dirname)
    .flatMap((folder) =>
      declaredAdrFolders(join(root, folder)).map((below) => posix.join(folder, below, ".").replace(/\/$/, "")),
    );
  const pages = paths.filter((path) => isMarkdown(path));
  const byFolder = Map.groupBy(pages, (path) => declared.find((folder) => path.startsWith(`${folder}/`)) ?? folderOf(path));
  const found = [...byFolder]
    .filter(([folder, files]) => holdsAdrs(root, files, declared.includes(folder), ADR_FOLDER.test(folder)))
    .map(([folder]) => folder);
  return found.filter((folder) => !found.some((other) => folder.startsWith(`${other}/`))).sort(byCodePoint);
}

/** The folder that a page would be imported with: the highest one above it that is named for decisions, else its own. */
function folderOf(path: string): string {
  const { dir, name } = posix.parse(path);
  const above = [...dir.matchAll(/\/|$/g)].map(({ index }) => dir.slice(0, index));
  const named = above.find((folder) => ADR_FOLDER.test(folder) || PROPOSALS.test(folder));
  return named ?? (STANDS_FOR_FOLDER.test(name) && isNumbered(path) ? posix.dirname(dir) : dir || ".");
}

/** The less a folder's name says, the more its files have to. Most folders are ruled out without reading any. */
function holdsAdrs(root: string, files: readonly string[], isDeclared: boolean, isNamed: boolean): boolean {
  const candidates = isDeclared || isNamed ? files : files.filter(isNumbered);
  const step = Math.ceil(candidates.length / SAMPLE_SIZE);
  const sample = originalsOf(
    root,
    candidates.filter((_, index) => index % step === 0),
  ).filter((original) => !isFurniture(original));
  if (isDeclared) return sample.length > 0;
  if (isNamed) return sample.some((original) => isNumbered(original.path) || looksLikeAdr(original));
  return sample.filter(looksLikeAdr).length * 2 > sample.length;
}
