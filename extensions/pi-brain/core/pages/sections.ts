import { findSection, withoutHeadings } from "../markdown/headings.ts";
import { withoutComments, withoutLinks } from "../markdown/patterns.ts";
import { clip, oneLine } from "../text.ts";
import type { Kind } from "./kinds.ts";

/** The text of a kind's main section, or of the whole body below the title if the page has no such heading. */
export function mainTextOf(text: string, kind: Kind): { text: string; isSection: boolean } {
  const section = kind.mainSection
    ? findSection(text, new RegExp(`^${kind.mainSection}(?: outcome| statement)?$`, "i"))
    : undefined;
  return { text: section?.text ?? withoutHeadings(text), isSection: section !== undefined };
}

/** Where other formats state their decision, the clearest first. */
const DECISION_HEADINGS = [
  /^(?:the |final |our )?decisions?\b(?! drivers?| makers?| date| record)/i,
  /^(?:chosen|outcome|resolution|solution|proposal|proposed|summary|abstract|tl;?dr)/i,
];
const FACT =
  "status|state|date|created|updated|last.updated|deciders?|decision.makers?|authors?|owners?|consulted|informed|reviewers?|tags|technical story|supersede[sd](?: by)?";
const FACT_LINE = new RegExp(`^[-*+>|_ \\t]*(?:${FACT})[*_ ]*[:|].*|^[-|: ]{3,}$`, "gim");
const FACT_HEADING = new RegExp(`^(?:${FACT}|changelog|table of contents)$`, "i");

/** What a commitment or a record says, in a line, and never who decided it or when. */
export function gistOf(text: string, kind: Kind | undefined): string {
  if (!kind) return "";
  const main = mainTextOf(text, kind);
  const said = main.isSection || kind.name !== "decision" ? main.text : decisionIn(text);
  const prose = withoutHeadings(withoutComments(said.slice(0, 4000))).replace(FACT_LINE, "");
  return clip(oneLine(withoutLinks(prose).replace(/\*\*(?=\S)([^*]{1,500})\*\*|^ *```.*/gm, "$1")), 200);
}

function decisionIn(text: string): string {
  const labelled = /^[-*_ ]*(?:decision|chosen option)[*_]*:[*_ ]*(\S.*(?:\n.+)*)/im.exec(text)?.[1];
  const section = DECISION_HEADINGS.map((name) => findSection(text, name)).find(Boolean);
  if (section ?? labelled) return section?.text ?? labelled ?? "";
  const facts = findSection(text, FACT_HEADING);
  return facts
    ? decisionIn(text.slice(0, facts.heading.from) + text.slice(facts.heading.to + facts.text.length))
    : withoutHeadings(text);
}
