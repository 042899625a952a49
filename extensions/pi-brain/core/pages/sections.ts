import { findSection, withoutHeadings } from "../markdown/headings.ts";
import { withoutComments } from "../markdown/patterns.ts";
import { clip, oneLine } from "../text.ts";
import type { Kind } from "./kinds.ts";

/** The text of a kind's main section, or of the whole body below the title if the page has no such heading. */
export function mainTextOf(text: string, kind: Kind): { text: string; isSection: boolean } {
  const section = kind.mainSection
    ? findSection(text, new RegExp(`^${kind.mainSection}(?: outcome| statement)?$`, "i"))
    : undefined;
  return { text: section?.text ?? withoutHeadings(text), isSection: section !== undefined };
}

/** What a commitment or a record says, in a line. */
export function gistOf(text: string, kind: Kind | undefined): string {
  return kind ? clip(oneLine(withoutComments(mainTextOf(text, kind).text.slice(0, 2000))), 200) : "";
}
