import { dirname, join, posix } from "node:path";
import { BrainError, ParseError, tryParse } from "../../core/errors.ts";
import { ADR_FOLDER, type Format, isFurniture, isNumbered, looksLikeAdr, recognise } from "../../core/import/recognise.ts";
import { isMarkdown, toPosix } from "../../core/pages/paths.ts";
import { parseYamlMap } from "../../core/yaml/read.ts";
import { exists, isFolder, pathWithin, readBytes, realPath, resolvePath } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { originalsOf } from "../../store/import/originals.ts";
import { listFolder, type Skipped } from "../../store/sources/folder.ts";

/** A folder to import. Paths are from its root. */
export interface Folder {
  root: string;
  /** The root of the git repository that holds it. */
  repository: string | undefined;
  format: Format;
  pages: string[];
  /** Every other file. */
  others: string[];
  skipped: Skipped[];
}

const MAX_FILES = 200_000;
const SAMPLE_SIZE = 100;
const MEDIA = /\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|excalidraw|drawio)$/i;
const SETTINGS = /^\.(?:obsidian\/|trash\/|adr-dir$|log4brains\.yml$|markdownlint)/;

/** Lists a folder and tells what it is. `excluded` is the home, which may lie inside it. */
export function surveyFolder(cwd: string, typed: string, as: "adrs" | "notes" | undefined, excluded?: string): Folder {
  const given = realPath(resolvePath(cwd, typed));
  if (!isFolder(given))
    throw new BrainError(`${given} is not a folder. Name a folder of ADRs or notes; for one file, use \`pi-brain in\`.`);
  if (excluded && (given === excluded || pathWithin(join(excluded, "wiki"), given) !== undefined))
    throw new BrainError(`${given} is part of the home already. Name a folder outside its wiki.`);
  const root = given.endsWith(".okf") && exists(join(given, "notes")) ? join(given, "notes") : given;

  const declared = as === "notes" ? [] : declaredAdrFolders(root);
  const home = excluded && pathWithin(root, excluded);
  const isWanted = (path: string): boolean =>
    !(home && path.startsWith(`${home}/`)) && (declared.length === 0 || declared.some((folder) => path.startsWith(folder)));
  const listing = listFolder(root);
  const files = listing.files.filter(isWanted);
  if (files.length > MAX_FILES)
    throw new BrainError(`${root} is over the limit of 200,000 files. Import its folders one by one.`);
  const pages = files.filter((path) => isMarkdown(path));
  if (pages.length === 0)
    throw new BrainError(`${root} holds no Markdown files that git would track. For other documents, use \`pi-brain in\`.`);

  const isObsidian = exists(join(root, ".obsidian"));
  const step = Math.ceil(pages.length / SAMPLE_SIZE);
  const sample = originalsOf(
    root,
    pages.filter((_, index) => index % step === 0),
  );
  const forced = as === "notes" ? (isObsidian ? "obsidian" : "markdown") : declared.length > 0 ? "adrs" : as;
  const folder: Folder = {
    root,
    repository: findRepositoryRoot(root),
    format: forced ?? recognise(toPosix(root), sample, isObsidian),
    pages,
    others: files.filter((path) => !isMarkdown(path)),
    skipped: listing.skipped.filter(({ path }) => isWanted(path) && !SETTINGS.test(path)),
  };
  return folder.format === "adrs" ? withOnlyAdrs(folder) : folder;
}

/** How a page names its original, in any clone: by its path in the repository, or else from the folder's name on. */
export function originOf({ root, repository }: Folder, path: string): string {
  return pathWithin(repository ?? dirname(root), join(root, path)) ?? path;
}

/** A vault comes whole. Elsewhere, a file that is not a picture or the like comes only if a page links to it. */
export function isAlwaysAttached({ format }: Folder, path: string): boolean {
  return format === "obsidian" || MEDIA.test(path);
}

/** A repository says where its ADRs are in adr-tools' `.adr-dir` or in `.log4brains.yml`. */
export function declaredAdrFolders(root: string): string[] {
  const read = (name: string): string => readBytes(join(root, name))?.toString() ?? "";
  const settings = tryParse(() => parseYamlMap(read(".log4brains.yml")));
  const scalars = settings instanceof ParseError ? [] : settings.keys.flatMap((key) => key.scalars.map(({ value }) => value));
  return [read(".adr-dir").trim(), ...scalars.filter((_, index) => scalars[index - 1] === "adrFolder")]
    .filter(Boolean)
    .map((folder) => posix.join(toPosix(folder), "/").replace(/^\.\/$/, ""));
}

function withOnlyAdrs(folder: Folder): Folder {
  const originals = originalsOf(folder.root, folder.pages);
  const records = originals.filter((original) => !isFurniture(original));
  const strays = records.filter((original) => !isNumbered(original.path) && !looksLikeAdr(original));
  // Where most files follow no form that we know, that is the team's form, unless a few ADRs only lie among other documents.
  const isTeamsForm =
    strays.length === records.length || (strays.length * 2 >= records.length && ADR_FOLDER.test(toPosix(folder.root)));
  const skipped = [
    ...originals.filter(isFurniture).map(({ path }) => ({ path, cause: "It is a template, an index or a README." })),
    ...(isTeamsForm ? [] : strays).map(({ path }) => ({
      path,
      cause: "It has neither the number nor the sections of an ADR.",
    })),
  ];
  const left = new Set(skipped.map(({ path }) => path));
  return { ...folder, pages: folder.pages.filter((path) => !left.has(path)), skipped: [...folder.skipped, ...skipped] };
}
