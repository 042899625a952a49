import { BrainError } from "../../errors.ts";
import { importsOf } from "../../syntax/imports.ts";
import { languageOf } from "../../syntax/languages.ts";
import type { Target } from "../../syntax/repository.ts";
import type { Source } from "../../syntax/source.ts";
import { globFault, globMatcher, splitGlobs } from "../globs.ts";
import { addedBy, type Occurrence, unparsable } from "./added.ts";
import { quoted, type RuleKind } from "./kind.ts";

/** Finds what of an import the entries name. An entry is tried both as a package, with its subpaths, and as a glob of files. */
function matcherOf(entries: readonly string[]): (target: Target, isDotted: boolean) => string | undefined {
  // `**/db/**` is about the repository's own folders, and not about every package that has one of that name.
  const packages = entries.filter((entry) => !/^(?:\*\*|\.)\//.test(entry));
  const withSubpaths = (names: readonly string[]): string[] =>
    names.flatMap((name) => (name.endsWith("*") ? `${name}/**` : name));
  const isFile = globMatcher(entries);
  // As in an import, a file may be named without its extension.
  const isBareFile = globMatcher(entries.map((entry) => (/^[^!].*\/[^*]+$/.test(entry) ? `${entry}.*` : entry)));
  const isPackage = globMatcher(withSubpaths(packages));
  const isModule = globMatcher(withSubpaths(packages.map((name) => (name.includes("/") ? name : name.replaceAll(".", "/")))));
  const isExcused = globMatcher(entries.flatMap((entry) => (entry.startsWith("!") ? entry.slice(1).replaceAll(".", "/") : [])));
  return ({ names, paths }, isDotted) => {
    const spelled = isDotted ? names.map((name) => name.replaceAll(".", "/")) : names;
    if (spelled.some(isExcused)) return undefined;
    const file = paths.find((path) => isFile(path) || isBareFile(path));
    return file ?? names[spelled.findIndex(isDotted ? isModule : isPackage)];
  };
}

/** A word that starts an import, or a line of a Go import block. */
const MAY_IMPORT = /\b(?:import|require|from|export)\b|^\s*(?:[\w.]+\s+)?"[^"\s]+"\s*(?:\/\/.*)?$/m;

const lists = new WeakMap<Source, string>();

function listOf(source: Source | undefined): string {
  if (!source) return "";
  const list =
    lists.get(source) ??
    importsOf(source)
      .map(({ specifier, member }) => `${specifier} ${member}`)
      .join();
  lists.set(source, list);
  return list;
}

const matchers = new WeakMap<readonly string[], ReturnType<typeof matcherOf>>();

export const forbidImports: RuleKind = {
  key: "forbid_imports",
  aliases: ["forbiddenimports", "bannedimports", "noimports"],
  readsText: true,
  canRead: (path) => ["javascript", "python", "go"].includes(languageOf(path)?.family ?? ""),
  explain: (entries) => `adds an import of ${quoted(entries)}`,
  fault: globFault,
  async judge(entries, files, surroundings) {
    const forbidden = matchers.get(entries) ?? matcherOf(entries.flatMap(splitGlobs));
    matchers.set(entries, forbidden);
    // Most edits leave the imports alone, and then none need be followed.
    const changed = files.filter(({ before, after }) => listOf(before) !== listOf(after));
    const importer = changed.find(({ after }) => listOf(after) !== "");
    const unread = unparsable(files, (text) => MAY_IMPORT.test(text));
    if (!importer) return unread;
    const resolve = await surroundings.imports();
    const occurrences = (source: Source, path: string): Occurrence[] => {
      const found = new Map<string, Occurrence>();
      for (const one of importsOf(source)) {
        const target = resolve(path, source.language, one);
        const match = forbidden(target, source.language?.family === "python");
        if (match === undefined) continue;
        const isOneFile = target.paths.length === 1 && target.paths[0] === match;
        const what = `adds an import of \`${one.specifier}\`${isOneFile ? ` (${match})` : ""}`;
        // A Go import is a folder, whichever files it holds.
        const identity = source.language?.family === "go" ? one.specifier : match;
        found.set(`${one.line} ${identity}`, { line: one.line, what, identity });
      }
      return [...found.values()];
    };
    try {
      return [...addedBy(changed, occurrences, "Do without that import."), ...unread];
    } catch (error) {
      if (!(error instanceof BrainError)) throw error;
      const what = `has imports that could not be followed, since ${error.message}`;
      return [{ path: importer.path, line: 1, what, wayForward: "Mend that file.", force: "stops", isUnchecked: true }];
    }
  },
};
