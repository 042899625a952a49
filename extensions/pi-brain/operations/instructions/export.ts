import { join } from "node:path";
import { instructionFiles } from "../../core/instructions/files.ts";
import { AGENTS_FILE, isExportedRuleFile, RULE_FOLDERS, withoutExportedRules } from "../../core/instructions/format.ts";
import { expandBraces } from "../../core/rules/globs.ts";
import { appliesIn, type ScopedFolder } from "../../core/rules/rules.ts";
import { withLineEndsOf } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { listNames, readText } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Replacement } from "../../store/write/code.ts";

/** The changes that make a repository's rule files say what its constraints say today. */
export async function planExport(home: Home, root: ScopedFolder & { folder: string }): Promise<Replacement[]> {
  const rules = (await withCatalog(home, rulesOf)).filter((rule) => rule.binds && appliesIn(rule, root));
  const constraints = rules.map(({ page, must, globs }) => ({ page, must, globs: globs.flatMap(expandBraces) }));
  return changesFor(root.folder, (agentsFile) => instructionFiles(agentsFile, constraints));
}

export function planExportRemoval(folder: string): Replacement[] {
  return changesFor(folder, (agentsFile) => new Map([[AGENTS_FILE, withoutExportedRules(agentsFile)]]));
}

function changesFor(folder: string, filesFor: (agentsFile: string) => Map<string, string>): Replacement[] {
  const wanted = filesFor(readText(join(folder, AGENTS_FILE)) ?? "");
  const present = RULE_FOLDERS.flatMap((rules) => listNames(join(folder, rules.folder)).map((name) => `${rules.folder}/${name}`));
  return [...new Set([...wanted.keys(), ...present.filter(isExportedRuleFile)])]
    .map((path) => {
      const [file, text] = [join(folder, path), wanted.get(path)];
      const before = readText(file);
      return { file, before, after: text ? withLineEndsOf(before ?? "", text) : undefined };
    })
    .filter(({ before, after }) => before !== after);
}
