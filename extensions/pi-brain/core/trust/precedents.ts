import type { Entry } from "../pages/entry.ts";
import { outlineOf } from "../pages/outline.ts";
import { findSection, withoutComments } from "../pages/sections.ts";
import { parseQuery } from "../search/query.ts";
import { termsOf } from "../search/terms.ts";
import { clip, oneLine } from "../text.ts";

const ALTERNATIVES = /^(?:(?:rejected|considered|other) )?(?:alternatives?|options)(?: considered| rejected)?$/i;
const PROPOSAL = /^(?:decision|decision outcome|solution|proposal|proposed solution|statement)$/i;
const CHOSEN =
  /\((?:\W*)(?:chosen|selected|accepted|preferred|this (?:adr|decision))\b|\W(?:chosen|selected|accepted)(?::|\.?\W*$)|✅/i;
/** What follows these in a sentence is what the sentence turns down. */
const NEGATION =
  /\b(?:not|never|no|without|instead of|rather than|over|avoid|reject(?:s|ed|ing)?|unlike|replac(?:e|es|ing)|drop|stop|(?:away|off) from|because)\b|n['’]t\b/i;

/** Words that any proposal has, whatever it proposes. */
const FILLER = new Set(
  termsOf(
    "use adopt keep add make do choose chosen option go switch move just only one new current existing nothing status quo approach based alternative adr prd decision via",
  ),
);
const MIN_COVERAGE = 0.75;

/** The terms of the part of a sentence that it speaks for. */
function affirmed(sentence: string): Set<string> {
  const text = sentence.slice(0, 1000);
  // "Replace X with Y" and "move from X to Y" speak for Y.
  const turned = text.replace(/\b(?:replac\w+ .{1,80}? (?:with|by)|from .{1,80}? to)\b/i, " ");
  return new Set(termsOf(turned.split(NEGATION, 1)[0] ?? ""));
}

/** The terms of a name that say what it is about. */
export function keyTerms(name: string): string[] {
  return [...new Set(parseQuery(name).terms)].filter((term) => !FILLER.has(term) && !/^\d+$/.test(term));
}

/** The sentences in which a page says what it wants: its title, and the start of its proposal. */
function proposalOf(title: string, text: string): string[] {
  const section = withoutComments(findSection(text, PROPOSAL)?.text.slice(0, 3000) ?? "").split(/^#/m, 1)[0] ?? "";
  const sentences = section.split(/(?<=[.!?;])\s+|\n\s*\n|\n(?=\s*[-*+] )/).filter((sentence) => sentence.trim() !== "");
  return [title, ...sentences.slice(0, 4)];
}

function coverage(terms: readonly string[], sentence: ReadonlySet<string>): number {
  return terms.filter((term) => sentence.has(term)).length / terms.length;
}

/** The options that an ADR lists and did not choose, by name. */
export function rejectedAlternatives(title: string, text: string): string[] {
  const section = findSection(text, ALTERNATIVES)?.text.slice(0, 20_000);
  if (section === undefined) return [];
  const proposal = proposalOf(title, text).map(affirmed);
  const options = optionsIn(withoutComments(section)).map((option) => {
    const name = nameOf(option);
    const terms = keyTerms(name);
    const isMarked = CHOSEN.test(option.split("\n", 1)[0] ?? "") || /^\s*[-*] \W*(?:chosen|selected)\b/im.test(option);
    const fit =
      terms.length === 0 || /\brejected\b/i.test(option) ? 0 : Math.max(...proposal.map((sentence) => coverage(terms, sentence)));
    return { name, terms, isMarked, fit };
  });
  // Many ADRs list the winner among the options. Unmarked, it is the one that the decision repeats.
  const best = Math.max(options.some(({ isMarked }) => isMarked) ? 1 : 0.6, ...options.map(({ fit }) => fit));
  return options
    .filter(({ terms, isMarked, fit }) => terms.length > 0 && !isMarked && fit < best)
    .map(({ name }) => name)
    .slice(0, 30);
}

/** The subsections, list items, table rows or paragraphs of a section. */
function optionsIn(section: string): string[] {
  if (outlineOf(section).headings.length > 0) return section.split(/^#{3,6} /m).slice(1);
  const items = section.split(/^(?:[-*+]|\d{1,3}[.)]) /m).slice(1);
  if (items.length > 0) return items;
  const rows = [...section.matchAll(/^\|(.*)/gm)].slice(2).map((row) => (row[1] ?? "").replace("|", ": "));
  return rows.length > 0 ? rows : section.split(/\n\s*\n/).filter((paragraph) => paragraph.trim() !== "");
}

function nameOf(option: string): string {
  const line = (option.trim().split("\n", 1)[0] ?? "")
    .slice(0, 500)
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/^(\**)(?:(?:option|alternative) \w{1,2}\s?[:.)–—-]|\w[.)])\s+/i, "$1");
  const name =
    /^\*\*(.+?)\*\*/.exec(line)?.[1] ??
    line.split(/: | [–—-] |\. |[,;] | \(| (?:was|were|is) (?:rejected|considered)| because /, 1)[0] ??
    "";
  return clip(oneLine(name.replace(/[*`]|[.:]\s*$/g, "")), 120);
}

export interface Precedent {
  page: Entry;
  /** What that page turned down. */
  rejected: string;
}

/** The earlier rejections that a draft runs into. */
export function findPrecedents(title: string, text: string, earlier: readonly Entry[]): Precedent[] {
  const proposal = proposalOf(title, text).map(affirmed);
  const whole = new Set(termsOf(text.slice(0, 20_000)));
  return earlier.flatMap((page) => {
    const names = page.status === "rejected" ? [page.title, page.gist.split(/[.!?] /, 1)[0] ?? ""] : page.alternatives;
    const rejected = names.find((name) => {
      const terms = keyTerms(name);
      if (terms.length === 0 || !proposal.some((sentence) => coverage(terms, sentence) >= MIN_COVERAGE)) return false;
      // One common word is no evidence, unless it is a name or the two pages share their topic.
      return (
        terms.length > 1 ||
        /\p{Ll}\p{Lu}|^\P{Ll}+$/u.test(name) ||
        keyTerms(`${page.title} ${page.gist}`).some((term) => whole.has(term) && term !== terms[0])
      );
    });
    return rejected === undefined ? [] : [{ page, rejected }];
  });
}

export function formatPrecedent({ page, rejected }: Precedent): string {
  return page.status === "rejected"
    ? `Warning: ${page.path} proposed "${page.title}" and was rejected.`
    : `Warning: ${page.path} ("${page.title}") lists "${rejected}" as a rejected alternative.`;
}
