import type { Language } from "./languages.ts";
import { isFraming, termsOfWord } from "./query.ts";
import { completionsOf, correctionOf, type Dictionary, halvesOf } from "./spelling.ts";
import { partsOf } from "./terms.ts";

/** Up to this many words are keywords, any of which may be cut short. More are a sentence. */
const MAX_KEYWORDS = 4;
/** Each unknown word costs a look through the dictionary, and a pasted text has hundreds. */
const MAX_CORRECTED = 8;
/** What another reading of a word counts for, when the word is known as it stands. */
const OTHER_READING = 0.5;
/** Pages seldom say "want" or "anyone", which makes such words rare without making them telling. */
const FRAMING_SHARE = 0.3;
/** A home of this many terms lacks half of all everyday words, so that it lacks one says little, unless that is a name. */
const SMALL_HOME_TERMS = 1000;

/** What a question is weighed against. */
export interface Collection {
  documents: number;
  /** The mean number of terms in a document's body. */
  averageLength: number;
  languages: readonly Language[];
  containing(term: string): number;
  startingWith: Dictionary["startingWith"];
}

/** One word of a question, and the terms by which a document can have it. */
export interface WeighedWord {
  typed: string;
  /** How rare it is. A word that occurs nowhere is the rarest. */
  rarity: number;
  /** How much of the word each term stands for, up to 1. */
  shares: Map<string, number>;
  /** What it was taken for, if it occurs nowhere as it was typed. */
  readAs: string[];
  isUnknown: boolean;
}

export interface WeighedQuery {
  words: readonly WeighedWord[];
  /** Each word's main term, in the question's order. */
  terms: readonly string[];
  /** What a term is worth: its rarity, for each time that it was asked for. A term without a weight is ignored. */
  weights: ReadonlyMap<string, number>;
  averageLength: number;
  /** That of a word which occurs nowhere. */
  highestRarity: number;
  /** That of a word which one file has. */
  uniqueRarity: number;
}

/** BM25's inverse document frequency. */
export function rarity(documents: number, containing: number): number {
  return Math.log(1 + (documents - containing + 0.5) / (containing + 0.5));
}

/** How much a word counts for its rarity. */
export const tellingShare = (word: string): number => (isFraming(word) ? FRAMING_SHARE : 1);

/** `exact` takes every word as it was typed. `halfTyped` completes the last one, however long the question. */
export function weighQuery(
  typed: readonly string[],
  collection: Collection,
  { exact = false, halfTyped = false }: { exact?: boolean | undefined; halfTyped?: boolean | undefined } = {},
): WeighedQuery {
  const { documents, languages, containing, startingWith } = collection;
  const known = (word: string): string[] => [
    ...new Set(languages.flatMap((language) => termsOfWord(word, language)).filter(containing)),
  ];
  const filesWith = (word: string): number => Math.max(0, ...known(word).map(containing));
  const dictionary = { startingWith, filesWith };
  const size = documents * collection.averageLength;
  let corrected = 0;

  const weighWord = (word: string, mayBeCut: boolean): WeighedWord => {
    const shares = new Map(known(word).map((term) => [term, 1]));
    const isUnknown = shares.size === 0;
    const add = (words: readonly string[], share: number): void => {
      for (const term of words.flatMap(known)) shares.set(term, Math.max(share, shares.get(term) ?? 0));
    };
    add(partsOf(word), OTHER_READING / partsOf(word).length);
    let readAs: string[] = [];
    if (isUnknown && !exact && !isFraming(word) && corrected++ < MAX_CORRECTED) {
      readAs = completionsOf(word, dictionary);
      if (readAs.length === 0) readAs = [correctionOf(word, dictionary) ?? []].flat();
      add(readAs, 1);
    } else if (mayBeCut && !exact) {
      add(
        completionsOf(word, dictionary).filter((longer) => filesWith(longer) > filesWith(word)),
        OTHER_READING,
      );
    }
    const doubt = shares.size === 0 && !/^\p{Lu}/u.test(word) ? size / (size + SMALL_HOME_TERMS) : 1;
    return { typed: word, rarity: doubt * rarity(documents, filesWith(readAs[0] ?? word)), shares, readAs, isUnknown };
  };

  // `retryBudgetMs` may be written `retry_budget_ms`, and `rfc968` as `RFC 968`.
  const isKeywords = typed.length <= MAX_KEYWORDS;
  const split = (word: string): string[] => {
    if (exact || filesWith(word) > 0) return [word];
    const isCut = (): boolean => completionsOf(word, dictionary).length > 0 || correctionOf(word, dictionary) !== undefined;
    const parts = partsOf(word).length > 0 ? partsOf(word) : isKeywords && !isCut() ? halvesOf(word, dictionary) : [];
    return parts.some(filesWith) && (isKeywords || parts.every(filesWith)) ? parts : [word];
  };
  const sequence = typed.flatMap(split);
  const byTerm = new Map<string, WeighedWord>();
  const weights = new Map<string, number>();
  const terms = sequence.map((word, index) => {
    const key = termsOfWord(word).join(" ");
    const weighed = byTerm.get(key) ?? weighWord(word, isKeywords || (halfTyped && index === sequence.length - 1));
    byTerm.set(key, weighed);
    for (const [term, share] of weighed.shares) {
      const worth = Math.min(weighed.rarity, rarity(documents, containing(term)));
      weights.set(term, (weights.get(term) ?? 0) + share * worth * tellingShare(word));
    }
    return weighed.shares.keys().next().value ?? key;
  });
  return {
    words: [...byTerm.values()],
    terms,
    weights,
    averageLength: collection.averageLength,
    highestRarity: rarity(documents, 0),
    uniqueRarity: rarity(documents, 1),
  };
}
