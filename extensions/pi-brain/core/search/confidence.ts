import type { Evidence } from "./fusion.ts";
import { isFraming, type Query } from "./query.ts";
import type { Match } from "./rank.ts";
import type { WeighedQuery, WeighedWord } from "./weigh.ts";

/** A page cannot have all of a long question. As much as two of the rarest words counts as all, and less past six words, which ramble. */
const ENOUGH = { rarest: 2, upToWords: 6 };
const MIN_COVERAGE = 0.62;
/** How far coverage adds to similarity, and what the sum must reach in a home of one file. */
const COVERAGE_SHARE = 0.5;
const MIN_SUPPORT = 0.43;
/** Among more files, the nearest is nearer by chance. So much for each power of ten, up to a thousand files. */
const CHANCE = { step: 0.1, files: 1000 };
const LEADING_HITS = 3;

/** How much of a word some terms have, from 0 to 1. */
export function shareOf({ shares }: WeighedWord, terms: ReadonlySet<string>): number {
  return Math.min(
    1,
    [...shares].reduce((sum, [term, share]) => sum + (terms.has(term) ? share : 0), 0),
  );
}

/** How much of a question a file has, from 0 to 1. Rare words count for more, and words far from the others for half. */
export function coverageOf({ words, highestRarity }: WeighedQuery, { together, found }: Match, { partners }: Query): number {
  const subject = words.filter(({ typed }) => !isFraming(typed));
  // "Cart discounts and rounding" asks for two things, and a page that has one of them is an answer.
  const isOtherHalf = (word: WeighedWord): boolean =>
    shareOf(word, found) === 0 &&
    subject.some((other) => other.typed === partners.get(word.typed) && shareOf(other, together) === 1);
  const telling = subject.length > 0 ? subject.filter((word) => !isOtherHalf(word)) : words;
  const asked = telling.reduce((sum, { rarity }) => sum + rarity, 0);
  const held = telling.reduce((sum, word) => sum + (word.rarity * (shareOf(word, together) + shareOf(word, found))) / 2, 0);
  const enough = ENOUGH.rarest * highestRarity * Math.min(1, Math.sqrt(ENOUGH.upToWords / telling.length));
  return Math.min(1, held / Math.min(asked, enough)) || 0;
}

/** Whether any of the first hits seems to answer the question, in a home of so many files. */
export function isConfident(ranked: readonly Evidence[], files: number): boolean {
  const needed = MIN_SUPPORT + CHANCE.step * Math.log10(Math.min(files, CHANCE.files));
  return ranked.slice(0, LEADING_HITS).some(({ coverage, similarity, naming }) => {
    if (naming > 0) return true;
    return similarity === undefined ? coverage >= MIN_COVERAGE : similarity + COVERAGE_SHARE * coverage >= needed;
  });
}
