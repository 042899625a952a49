import { posix } from "node:path";
import { digestOf } from "../digest.ts";
import { escapeMarkdown } from "../markdown/write.ts";
import type { Entry } from "../pages/entry.ts";
import { clip, joinLines, oneLine, slugify } from "../text.ts";
import { AGENTS_FILE, RULE_FOLDERS, RULES_MARKS, withBlock } from "./format.ts";

export interface Constraint {
  page: Entry;
  must: boolean;
  /** With their braces expanded, since both hosts split globs at commas. */
  globs: string[];
}

const NOTICE = "Written by `pi-brain sync` from the team's approved constraints. Edits here are overwritten.";

/** A rule's text is other people's, and must neither close the block nor add lines to a header. */
const inline = (text: string): string => escapeMarkdown(oneLine(text)).replace(/\\?</g, "&lt;");

function statementOf({ page, must, globs }: Constraint): string {
  const where = globs.length > 0 ? ` Applies to: ${globs.map(inline).join(", ")}.` : "";
  return `${must ? "Must" : "Should"}: ${inline(page.title)}.${page.gist && ` ${inline(page.gist)}`}${where}`;
}

/** The text of AGENTS.md and of each path-scoped rule, by path. */
export function instructionFiles(agentsFile: string, rules: readonly Constraint[]): Map<string, string> {
  const list = rules.map((rule) => `- ${statementOf(rule)}`);
  const block = `## Constraints\n\n${NOTICE}\n\n${joinLines(list) || "There are none."}`;
  const files = new Map([[AGENTS_FILE, withBlock(agentsFile, RULES_MARKS, block)]]);
  for (const rule of rules) {
    // Neither host knows negation.
    const globs = rule.globs.filter((glob) => !glob.startsWith("!")).map(oneLine);
    if (globs.length === 0) continue;
    const name = `pi-brain-${slugify(posix.parse(rule.page.path).name, 40)}-${digestOf(rule.page.path).slice(0, 6)}`;
    const description = JSON.stringify(clip(oneLine(rule.page.title), 200));
    for (const { folder, ending, header } of RULE_FOLDERS) {
      const head = `---\ndescription: ${description}\n${header(globs.join(","))}\n---`;
      files.set(`${folder}/${name}${ending}`, `${head}\n\n${statementOf(rule)}\n\n<!-- ${NOTICE} -->\n`);
    }
  }
  return files;
}
