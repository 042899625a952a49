import { join, posix } from "node:path";
import { contentOf, fingerprint, type Imported, importedPages } from "../../core/import/provenance.ts";
import { isRuleFile } from "../../core/import/rule-files.ts";
import { RULE_FOLDERS } from "../../core/instructions/format.ts";
import { late } from "../../core/late.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { withoutBom } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { exists, listNames, pathWithin, readBytes } from "../../store/disk/files.ts";

/** Paths from the root of the repository. */
export interface StaleOriginals {
  changed: string[];
  added: string[];
}

const INDEX = /(?:^|\/)(?:readme|_?index)\.\w+$/i;
const MAY_BE_ADR = /^(?!readme\.|_?index\.|_?template\.|\.).*\.(?:md|mdx|markdown)$/i;

/**
 * The originals in a repository that have changed since these pages were imported from them, and the ADRs and rules that have
 * appeared beside them. One that is gone is not reported. While nothing differs, no Markdown is parsed.
 */
export async function staleOriginals(
  root: string,
  entries: readonly Pick<Entry, "path" | "kind" | "status" | "fields">[],
): Promise<StaleOriginals> {
  const imported = importedPages(entries.filter(({ kind }) => kind !== "constraint")).filter(({ from }) => isIn(root, from));
  const differing = imported.filter(
    ({ from, content }) => contentOf({ path: from, text: withoutBom(textAt(root, from)) }) !== content,
  );

  const known = new Set(imported.map(({ from }) => from));
  const adrs = importedPages(entries.filter(({ kind }) => kind === "decision")).filter(({ from }) => known.has(from));
  const unknown = siblingsOf(root, adrs).filter((path) => !known.has(path));
  const drafts = entries.filter(({ kind, fields }) => kind === "constraint" && textOf(fields, "import_id"));
  const sources = new Set(drafts.map(({ fields }) => textOf(fields, "imported_from").replace(/:\d+$/, "")));
  const versions = new Set(drafts.map(({ fields }) => textOf(fields, "import_id").split("-")[1]));
  const ruleFiles = (drafts.length + imported.length === 0 ? [] : ruleFilesIn(root, sources)).filter(
    (file) => !versions.has(fingerprint(textAt(root, file))),
  );

  if (differing.length + unknown.length + ruleFiles.length === 0) return { changed: [], added: [] };
  const { hasChanged, hasNewRules, newAdrs } = await late(() => import("./compare.ts"));
  const stale: StaleOriginals = { changed: [], added: newAdrs(root, unknown, adrs) };
  for (const page of differing) if (await hasChanged(root, page)) stale.changed.push(page.from);
  for (const file of ruleFiles)
    if (await hasNewRules(root, file, drafts)) stale[sources.has(file) ? "changed" : "added"].push(file);
  return stale;
}

const textAt = (root: string, path: string): string => readBytes(join(root, path))?.toString() ?? "";
const filesIn = (root: string, folder: string): string[] => listNames(join(root, folder)).map((name) => posix.join(folder, name));

/** The files of instructions that rules came from, and those in the usual places. */
function ruleFilesIn(root: string, sources: ReadonlySet<string>): string[] {
  const usual = ["", ".github", ".claude/rules", ...RULE_FOLDERS.map(({ folder }) => folder)].flatMap((folder) =>
    filesIn(root, folder),
  );
  return [...new Set([...sources, ...usual])].filter((file) => isRuleFile(file) && isIn(root, file));
}

const isIn = (root: string, path: string): boolean => pathWithin(root, join(root, path)) === path && exists(join(root, path));

/** The files that lie where these ADRs' originals do. Some teams give each ADR a folder with a README. */
function siblingsOf(root: string, adrs: readonly Imported[]): string[] {
  const below = (folder: string): string[] => filesIn(root, folder);
  const [nested, flat] = [adrs.filter(({ from }) => INDEX.test(from)), adrs.filter(({ from }) => !INDEX.test(from))];
  const foldersOf = (paths: readonly string[]): string[] => [...new Set(paths.map(posix.dirname))];
  return [
    ...foldersOf(flat.map(({ from }) => from))
      .flatMap(below)
      .filter((path) => MAY_BE_ADR.test(posix.basename(path))),
    ...foldersOf(foldersOf(nested.map(({ from }) => from)))
      .flatMap(below)
      .flatMap(below)
      .filter((path) => INDEX.test(path)),
  ];
}
