import { bodyOf } from "../markdown/split.ts";
import type { Entry } from "../pages/entry.ts";
import { keyTerms, opposite, proposalOf, sentencesOf, sharedTerms, stanceOf } from "./stance.ts";

/** The share of an option's terms that is evidence by itself, and the share that needs more evidence beside it. */
const MOST = 0.75;
const HALF = 0.5;
/** A term that more titles than this share have, such as the product's name, says nothing about any of them. */
const COMMON = { share: 0.15, titles: 3 };
/** Below this similarity, shared words are chance. Above it, similarity and the weighted share of words must reach `enough`. */
const KINSHIP = { least: 0.42, wordWeight: 2, enough: 1.65 };
/** MongoDB, S3, or the Kafka of "Events through Kafka". */
const PROPER_NAME = /\b\p{L}*\p{Ll}\p{Lu}\w*|\b\p{L}+\d\w*|(?<=\p{Ll} )\p{Lu}\p{Ll}+/gu;

export interface Precedent {
  page: Entry;
  /** What that page turned down. */
  rejected: string;
}

/** A rejected page that search by meaning has held against a draft. */
export interface Kin {
  similarity: number;
  text: string;
}

/** What a draft or an option is about, less the home's common terms. */
interface Claim {
  terms: string[];
  /** Those of the terms that are spelled like a product's name. */
  names: string[];
}

/** The earlier rejections that a draft runs into. `kin` is by path, and empty without the model. */
export function findPrecedents(
  title: string,
  text: string,
  earlier: readonly Entry[],
  kin: ReadonlyMap<string, Kin> = new Map(),
): Precedent[] {
  const common = commonTerms(earlier);
  const telling = (terms: string[]): string[] => terms.filter((term) => !common.has(term));
  const claimOf = (sentence: string): Claim => ({
    terms: telling(stanceOf(sentence)),
    names: keyTerms(sentence.slice(0, 1000).match(PROPER_NAME)?.join(" ") ?? ""),
  });
  // Capitals in a title say nothing.
  const proposals = [{ ...claimOf(title), names: [] }, ...proposalOf(text).map(claimOf)];
  const subject = telling(keyTerms(`${title} ${bodyOf(text)}`.slice(0, 1500)));

  return earlier.flatMap((page) => {
    const [decision = ""] = sentencesOf(page.gist);
    const isRejected = page.status === "rejected";
    const near = isRejected ? kin.get(page.path) : undefined;
    if (near && near.similarity < KINSHIP.least) return [];
    if (near && isRewording(stancesOf(title, text), stancesOf(page.title, near.text), near.similarity))
      return [{ page, rejected: page.title }];
    const rejected = (isRejected ? [page.title, decision] : page.alternatives).find((name) => {
      const option = claimOf(name);
      const sharing = proposals.filter(({ terms }) => sharedTerms(option.terms, terms).length > 0);
      if (sharing.length === 0) return false;
      const topic = keyTerms(`${page.title} ${decision}`).filter((term) => !option.terms.includes(term));
      const isOnTopic = !isRejected && sharedTerms(topic, subject).length > 0;
      return sharing.some((proposal) => proposes(proposal, option, isRejected ? [] : claimOf(decision).terms, isOnTopic));
    });
    return rejected === undefined ? [] : [{ page, rejected }];
  });
}

const stancesOf = (title: string, text: string): string[] => [...new Set([title, ...proposalOf(text)].flatMap(stanceOf))];

/** Similarity alone finds every page on the topic, and the opposite proposal too, so the draft's words must agree as well. */
function isRewording(draft: readonly string[], rejected: readonly string[], similarity: number): boolean {
  return similarity + (KINSHIP.wordWeight * sharedTerms(draft, rejected).length) / draft.length >= KINSHIP.enough;
}

/** Whether one sentence of a draft speaks for an option, and not for the `chosen` one that beat it. */
function proposes(proposal: Claim, option: Claim, chosen: readonly string[], isOnTopic: boolean): boolean {
  const shared = sharedTerms(option.terms, proposal.terms);
  // What the option has in common with the winner is only the topic.
  const own = option.terms.filter((term) => sharedTerms([term], chosen).length === 0);
  const found = sharedTerms(own, shared);
  const missing = own.filter((term) => !found.includes(term));
  if (found.length === 0 || missing.some((term) => proposal.terms.includes(opposite(term)))) return false;
  if (missing.length > 0 && sharedTerms(chosen, proposal.terms).length - (shared.length - found.length) > found.length)
    return false;

  // The product in "Redis as a cache" is Redis, but "Plain Markdown" is not about Markdown.
  const isNamed = sharedTerms(sharedTerms(own.slice(0, 1), found), [...option.names, ...proposal.names]).length > 0;
  const coverage = shared.length / option.terms.length;
  const focus = shared.length / proposal.terms.length;
  if (coverage >= MOST) return shared.length > 1 || isNamed || isOnTopic || focus >= HALF;
  if (isOnTopic && isNamed) return true;
  return shared.length > (isOnTopic ? 1 : 2) && coverage >= HALF && focus > 1 / 3 && found.length >= HALF * own.length;
}

function commonTerms(pages: readonly Entry[]): Set<string> {
  const uses = Map.groupBy(
    pages.flatMap(({ title }) => keyTerms(title)),
    (term) => term,
  );
  const limit = Math.max(COMMON.titles, COMMON.share * pages.length);
  return new Set([...uses].filter(([, titles]) => titles.length > limit).map(([term]) => term));
}

export function formatPrecedent({ page, rejected }: Precedent): string {
  return page.status === "rejected"
    ? `Warning: ${page.path} proposed "${page.title}" and was rejected.`
    : `Warning: ${page.path} ("${page.title}") lists "${rejected}" as a rejected alternative.`;
}
