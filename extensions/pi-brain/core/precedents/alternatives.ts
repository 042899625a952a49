import { findSection, headingsOf } from "../markdown/headings.ts";
import { withoutComments, withoutLinks } from "../markdown/patterns.ts";
import { isLinkList, readable } from "../search/prose.ts";
import { clip, oneLine } from "../text.ts";
import { proposalOf, sharedTerms, stanceOf } from "./stance.ts";

const ALTERNATIVES = /^(?:(?:rejected|considered|other) )?(?:alternatives?|options)(?: considered| rejected)?$/i;
const PROS_AND_CONS = /^pros and cons\b/i;
const AGAINST = /^(?:bad,? because|cons?:|rejected(?: because|:)) */i;
const CHOSEN =
  /\((?:\W*)(?:chosen|selected|accepted|preferred|this (?:adr|decision))\b|\W(?:chosen|selected|accepted)(?::|\.?\W*$)|✅/i;
/** How much of an option's name the decision must repeat for it to be the chosen one. */
const MIN_FIT = 0.6;
const MAX_OPTIONS = 30;

/** The options that an ADR lists and did not choose, by name. */
export function rejectedAlternatives(title: string, text: string): string[] {
  const section = findSection(text, ALTERNATIVES)?.text.slice(0, 20_000);
  if (section === undefined) return [];
  const [decision = title] = proposalOf(text);
  const stances = [decision, title].map(stanceOf);
  const options = optionsIn(withoutComments(section))
    .slice(0, MAX_OPTIONS)
    .map((option) => {
      const line = (option.trim().split("\n", 1)[0] ?? "").slice(0, 500);
      const name = nameOf(line);
      const terms = stanceOf(name);
      const isMarked = CHOSEN.test(line) || /^[^\S\n]*[-*] [^\w\n]*(?:chosen|selected)\b/im.test(option);
      const shared = stances.map((stance) => (/\brejected\b/i.test(option) ? 0 : sharedTerms(terms, stance).length));
      return {
        name,
        terms,
        isMarked,
        fits: shared.map((amount) => (amount / terms.length >= MIN_FIT ? amount + amount / terms.length : 0)),
      };
    });
  // Many ADRs list the winner among the options. Unmarked, it is the one that the decision repeats best, or else the title.
  const [byDecision, byTitle] = stances.map((_, index) => {
    const fitOf = ({ fits }: (typeof options)[number]): number => fits[index] ?? 0;
    return options.filter(fitOf).sort((a, b) => fitOf(b) - fitOf(a))[0];
  });
  const chosen = options.some(({ isMarked }) => isMarked) ? undefined : (byDecision ?? byTitle);
  return options.filter((option) => option.terms.length > 0 && !option.isMarked && option !== chosen).map(({ name }) => name);
}

/** What an ADR says against an option that it lists, or "". MADR says it apart from the list, under pros and cons. */
export function reasonAgainst(name: string, text: string): string {
  const options = [PROS_AND_CONS, ALTERNATIVES].flatMap((heading) =>
    optionsIn(withoutComments(findSection(text, heading)?.text.slice(0, 20_000) ?? "")),
  );
  const reasons = options.flatMap((option) => {
    const [first = "", ...rest] = option.trim().split("\n");
    if (nameOf(first.slice(0, 500)) !== name) return [];
    const opening = readable(first);
    const lines = [
      opening.includes(name) ? opening.slice(opening.indexOf(name) + name.length) : "",
      ...rest.filter((line) => !isLinkList(line)).map(readable),
    ];
    const against = lines.filter((line) => AGAINST.test(line)).map((line) => line.replace(AGAINST, ""));
    return oneLine(against.length > 0 ? against.join("; ") : lines.join(" ")).replace(/^[\s.,:;–—-]+|[\s|]+$/g, "") || [];
  });
  return reasons[0] ?? "";
}

/** The subsections, list items, table rows or paragraphs of a section. */
function optionsIn(section: string): string[] {
  const headings = headingsOf(section);
  if (headings.length > 0)
    return headings.map(({ text, to }, index) => `${text}\n${section.slice(to, headings[index + 1]?.from)}`);
  const items = section.split(/^(?:[-*+]|\d{1,3}[.)]) /m).slice(1);
  if (items.length > 0) return items;
  const rows = [...section.matchAll(/^\|(.*)/gm)].slice(2).map((row) => (row[1] ?? "").replace("|", ": "));
  return rows.length > 0 ? rows : section.split(/\n\s*\n/).filter((paragraph) => paragraph.trim() !== "");
}

/** `**Option B: [MongoDB](…).** No joins.` → `MongoDB` */
function nameOf(option: string): string {
  const line = withoutLinks(option).replace(
    /^(\**)(?:(?:option|alternative) \w{1,2}\s?[:.)–—-]|\w[.):]|\w [–—-])(\**)\s+/i,
    (_label, open, close) => (close ? "" : open),
  );
  const name =
    /^\*\*(.+?)\*\*/.exec(line)?.[1] ??
    line.split(/: | [–—-] |\. |[,;] | \(| (?:was|were|is) (?:rejected|considered)| because /, 1)[0] ??
    "";
  return clip(oneLine(name.replace(/[*`]|[.:]\s*$/g, "")), 120);
}
