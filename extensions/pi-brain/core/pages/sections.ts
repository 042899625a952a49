import { type Heading, outlineOf } from "../markdown/outline.ts";
import { splitPage } from "../markdown/split.ts";
import { clip, oneLine, splitLines } from "../text.ts";
import type { Kind } from "./kinds.ts";

export interface Section {
  heading: Heading;
  /** Everything up to the next heading of the same or a higher level. */
  text: string;
}

/** The first section below the title whose heading matches. */
export function findSection(text: string, name: RegExp): Section | undefined {
  const { headings } = outlineOf(text);
  const matching = headings.filter((heading) => name.test(heading.text.replace(/^[\d.*_\s]+|[*_:\s]{1,5}$/g, "")));
  const heading = matching.find(({ level }) => level > 1) ?? matching.find((other) => other !== headings[0]);
  if (!heading) return undefined;
  const next = headings.find((other) => other.line > heading.line && other.level <= heading.level);
  return {
    heading,
    text: splitLines(text)
      .slice(heading.end - 1, next && next.line - 1)
      .join(""),
  };
}

/** The text of a kind's main section, or of the whole body below the title if the page has no such heading. */
export function mainTextOf(text: string, kind: Kind): { text: string; isSection: boolean } {
  const section = kind.mainSection
    ? findSection(text, new RegExp(`^${kind.mainSection}(?: outcome| statement)?$`, "i"))
    : undefined;
  if (section) return { text: section.text, isSection: true };
  const lines = splitLines(text);
  for (const { line, end } of [{ line: 1, end: splitPage(text).bodyLine }, ...outlineOf(text).headings])
    lines.fill("", line - 1, end - 1);
  return { text: lines.join(""), isSection: false };
}

export function withoutComments(text: string): string {
  return text.replace(/<!--(?:(?!<!--).)*?-->/gs, "");
}

/** What a commitment or a record says, in a line. */
export function gistOf(text: string, kind: Kind | undefined): string {
  return kind ? clip(oneLine(withoutComments(mainTextOf(text, kind).text.slice(0, 2000))), 200) : "";
}
