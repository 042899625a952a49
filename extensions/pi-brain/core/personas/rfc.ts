import { findSection, headingsOf } from "../markdown/headings.ts";
import { fenced } from "../markdown/write.ts";
import { appendLines, oneLine, withLineEndsOf } from "../text.ts";

export interface Contribution {
  date: string;
  author: string;
  task?: string | undefined;
  text: string;
  /** Which model wrote it, and at what cost. */
  credit?: string | undefined;
}

/**
 * Text, byte for byte, in a form that cannot change the page around it.
 * It goes in a fence only if it has headings that would pass for the page's own, or leaves a fence or a comment open.
 */
export function contained(text: string): string {
  const headings = headingsOf(`.\n\n${text}\n\n# End`);
  const isHarmless = headings.at(-1)?.text === "End" && headings.filter(({ level }) => level <= 3).length === 1;
  return isHarmless && text.lastIndexOf("<!--") <= text.lastIndexOf("-->") ? text : fenced(text, "markdown");
}

const credited = (text: string, credit: string | undefined): string =>
  contained(text) + (credit ? `\n\n_${oneLine(credit)}_` : "");

/** Puts a block, with a blank line on each side, at the start of a line, or at the end. */
function insertBlock(page: string, block: string, offset = page.length): string {
  const [head, tail] = [page.slice(0, offset), page.slice(offset)];
  const before = /\n\r?\n$/.test(head) ? "" : "\n";
  const after = /^(?:\r?\n|$)/.test(tail) ? "" : "\n";
  return appendLines(head, withLineEndsOf(page, before + block + after)) + tail;
}

/** Adds a section at the end of the page, ahead of Related. */
function addSection(page: string, block: string): string {
  return insertBlock(page, block, findSection(page, /^related$/i)?.heading.from);
}

/** The RFC with one more contribution, newest first. */
export function addContribution(rfc: string, { date, author, task, text, credit }: Contribution): string {
  const block = [
    `### ${date} — ${oneLine(author)}`,
    ...(task ? [`**Task:** ${oneLine(task)}`] : []),
    credited(text, credit),
  ].join("\n\n");
  const section = findSection(rfc, /^contributions$/i);
  return section ? insertBlock(rfc, block, section.heading.to) : addSection(rfc, `## Contributions\n\n${block}`);
}

export function addSynthesis(rfc: string, text: string, credit?: string): string {
  return addSection(rfc, `## Synthesis\n\n${credited(text, credit)}`);
}
