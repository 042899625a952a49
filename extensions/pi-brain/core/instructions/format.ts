import { appendLines, withLineEndsOf } from "../text.ts";

// Active constraints, written into a code repository for agents that have no hooks.

export const AGENTS_FILE = "AGENTS.md";
export const RULES_MARKS = ["<!-- pi-brain:rules -->", "<!-- /pi-brain:rules -->"] as const;

/** The folders of path-scoped rules: a file's ending there, and the header that ties it to globs. */
export const RULE_FOLDERS = [
  { folder: ".cursor/rules", ending: ".mdc", header: (globs: string) => `globs: ${globs}\nalwaysApply: false` },
  { folder: ".github/instructions", ending: ".instructions.md", header: (globs: string) => `applyTo: ${JSON.stringify(globs)}` },
];

/** Replaces, adds or, without `content`, removes the lines between two marks. The rest of the file stays. */
export function withBlock(text: string, [open, close]: readonly [string, string], content: string | undefined): string {
  const block = `${open}\n${content}\n${close}`;
  const end = text.indexOf(close);
  const start = text.lastIndexOf(open, end);
  if (start === -1 || end === -1) return content === undefined ? text : appendLines(text, text === "" ? block : `\n${block}`);
  const [before, after] = [text.slice(0, start), text.slice(end + close.length)];
  if (content !== undefined) return before + withLineEndsOf(text, block) + after;
  return before.replace(/(\r?\n)\r?\n$/, "$1") + after.replace(/^\r?\n/, "");
}

export function withoutExportedRules(text: string): string {
  return withBlock(text, RULES_MARKS, undefined);
}

export function isExportedRuleFile(path: string): boolean {
  return RULE_FOLDERS.some(({ folder, ending }) => path.startsWith(`${folder}/pi-brain-`) && path.endsWith(ending));
}
