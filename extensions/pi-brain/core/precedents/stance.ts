import { findSection, headingsOf, splitTitle } from "../markdown/headings.ts";
import { withoutComments, withoutLinks } from "../markdown/patterns.ts";
import { bodyOf } from "../markdown/split.ts";
import { parseQuery, termsOfWord } from "../search/query.ts";
import { termsOf } from "../search/terms.ts";

const PROPOSAL = /^(?:decision|decision outcome|solution|proposal|proposed solution|statement)$/i;
const PROPOSAL_SENTENCES = 4;

/** What follows these in a clause is what the clause turns down. */
const NEGATION =
  /\b(?:not|never|no|without|instead of|rather than|in favou?r of|over|avoid|reject(?:s|ed|ing)?|unlike|replac(?:e|es|ing)|drop|stop|(?:away|off) from)\b|\b\w+n['’]t\b/i;
const AGAINST = "-";

/** Words that any proposal has, whatever it proposes. */
const FILLER = new Set(
  termsOf(
    `use adopt keep add make do choose chosen option go switch move just only one new current existing previous nothing quo
    behavior behaviour approach based alternative adr prd decision via other each every must let allow include context proposal`,
  ),
);

/** The terms of a name that say what it is about. */
export function keyTerms(name: string): string[] {
  // With a word that tells, the query's stop words are dropped even if they are all that the name has.
  return [...new Set(parseQuery(`${name} use`).words.flatMap((word) => termsOfWord(word)))].filter(
    (term) => !FILLER.has(term) && !/^\d+$/.test(term),
  );
}

/** What a sentence speaks for and against: "Use Postgres, not MongoDB, because of joins" → postgr, -mongodb */
export function stanceOf(sentence: string): string[] {
  const [claim = ""] = withoutLinks(sentence.slice(0, 1000))
    .replace(/https?:\S+/g, " ")
    .split(/\bbecause\b/i, 1);
  // "Replace X with Y" and "move from X to Y" speak for Y.
  const turned = claim.replace(/\b(?:replac\w+ (.{1,80}?) (?:with|by)|from (.{1,80}?) to)\b/i, ", not $1$2,");
  const terms = turned.split(/[,;:]| but /).flatMap((clause) => {
    const [affirmed = "", ...denied] = clause.split(NEGATION);
    return [...keyTerms(affirmed), ...keyTerms(denied.join(" ")).map((term) => AGAINST + term)];
  });
  return [...new Set(terms)];
}

export function opposite(term: string): string {
  return term.startsWith(AGAINST) ? term.slice(1) : AGAINST + term;
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|\n\s*\n|\n(?=\s*[-*+] )/).filter((sentence) => /\p{L}/u.test(sentence));
}

/** The sentences in which a page says what it wants: the start of its proposal, or of a page that has no sections. */
export function proposalOf(text: string): string[] {
  const section = findSection(text, PROPOSAL)?.text ?? splitTitle(bodyOf(text)).rest;
  const start = withoutComments(section.slice(0, 3000));
  return sentencesOf(start.slice(0, headingsOf(start)[0]?.from)).slice(0, PROPOSAL_SENTENCES);
}

/** Which of `terms` a stance has. A long term also counts as its longer spelling: Postgres is PostgreSQL. */
export function sharedTerms(terms: readonly string[], stance: readonly string[]): string[] {
  const abbreviates = (short: string, long: string): boolean => short.length >= 5 && long.startsWith(short);
  return terms.filter((term) => stance.some((other) => other === term || abbreviates(term, other) || abbreviates(other, term)));
}
