import { countProblems, type Problem } from "../problems.ts";
import { firstLines, oneLine } from "../text.ts";

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_PROBLEMS = 100;

/** Any text as a span of code. */
export function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const space = fence.length > 1 ? " " : "";
  return `${fence}${space}${oneLine(text)}${space}${fence}`;
}

/** Any text on one line, with no markup, link or mention. What it has in backticks stays code. */
export function plain(text: string): string {
  const parts = oneLine(text).split(/`([^`<]+)`|(\S*(?:@\w|:\/\/|www\.|#\d)\S*)/);
  const escaped = (part: string): string =>
    part
      .replace(/[\\`*_[\]|~$]|^[#>+-]/g, "\\$&")
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;");
  const pieces = parts.map((part, index) => (!part ? "" : index % 3 === 0 || part === " " ? escaped(part) : code(part)));
  // Two spans that touch would read as one fence.
  return pieces.reduce((all, piece) => (all.endsWith("`") && piece.startsWith("`") ? `${all} ${piece}` : all + piece), "");
}

export interface Section {
  heading: string;
  /** Markdown, made with `code` and `plain`. A section with none is left out. */
  items: readonly string[];
}

export function problemsSection(heading: string, problems: readonly Problem[]): Section {
  const items = problems.map(
    ({ path, line, severity, message }) => `**${severity}** ${code(`${path}:${line}`)}: ${plain(message)}`,
  );
  return { heading, items: firstLines(items, MAX_PROBLEMS, "--json lists all") };
}

/** A summary for the reviewers of a pull request. */
export function markdownReport(title: string, problems: readonly Problem[], sections: readonly Section[]): string {
  const filled = sections.filter(({ items }) => items.length > 0);
  const blocks = filled.map(({ heading, items }) => `### ${heading}\n\n${items.map((item) => `- ${item}`).join("\n")}`);
  return [`## ${title}`, countProblems(problems), ...blocks].join("\n\n");
}
