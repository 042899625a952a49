import { appendLines, splitLines, withLineEndsOf } from "../text.ts";

// Active constraints, written into a code repository for agents that have no hooks.

export const AGENTS_FILE = "AGENTS.md";
export const RULES_MARKS = ["<!-- pi-brain:rules -->", "<!-- /pi-brain:rules -->"] as const;

/** The folders of path-scoped rules: a file's ending there, and the header that ties it to globs. */
export const RULE_FOLDERS = [
  { folder: ".cursor/rules", ending: ".mdc", header: (globs: string) => `globs: ${globs}\nalwaysApply: false` },
  { folder: ".github/instructions", ending: ".instructions.md", header: (globs: string) => `applyTo: ${JSON.stringify(globs)}` },
];

type Marks = readonly [open: string, close: string];

/** Where the block between two marks lies, the marks included. A mark that a sentence only mentions is none. */
export function findBlock(text: string, [open, close]: Marks): { start: number; end: number } | undefined {
  if (!text.includes(close)) return undefined;
  let [offset, start] = [0, -1];
  for (const line of splitLines(text)) {
    if (line.trim() === open) start = offset + line.indexOf(open);
    else if (line.trim() === close && start !== -1) return { start, end: offset + line.trimEnd().length };
    offset += line.length;
  }
  return undefined;
}

/** Replaces, adds or, without `content`, removes the lines between two marks. The rest of the file stays. */
export function withBlock(text: string, marks: Marks, content: string | undefined): string {
  const block = `${marks[0]}\n${content}\n${marks[1]}`;
  const found = findBlock(text, marks);
  if (!found) return content === undefined ? text : appendLines(text, text === "" ? block : `\n${block}`);
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  if (content !== undefined) return before + withLineEndsOf(text, block) + after;
  return before.replace(/(\r?\n)\r?\n$/, "$1") + after.replace(/^\r?\n/, "");
}

export function withoutExportedRules(text: string): string {
  return withBlock(text, RULES_MARKS, undefined);
}

export function isExportedRuleFile(path: string): boolean {
  return RULE_FOLDERS.some(({ folder, ending }) => path.startsWith(`${folder}/pi-brain-`) && path.endsWith(ending));
}
