import { type Evidence, nearnessOf } from "./fusion.ts";
import { isFraming, type Query } from "./query.ts";
import type { Match } from "./rank.ts";
import { tellingShare, type WeighedQuery, type WeighedWord } from "./weigh.ts";

/** A page cannot have all of a long question. As much as two of the rarest words counts as all, and less past six words, which ramble. */
const ENOUGH = { rarest: 2, upToWords: 6 };
/** What the evidence must reach in a small home. */
const BAR = { byWords: 1.12, withMeaning: 0.465 };
/** Among more files, the best is better by chance. The bar rises so much for each power of ten between these sizes. */
const CHANCE = { step: 0.125, from: 27, to: 1000 };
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
export function isConfident(
  { words, highestRarity }: WeighedQuery,
  ranked: readonly { evidence: Evidence; match: Match }[],
  files: number,
): boolean {
  const chance = CHANCE.step * Math.log10(Math.max(1, Math.min(files, CHANCE.to) / CHANCE.from));
  // A score grows with the question, though more slowly, since no page has all of a long one.
  const fairScore = Math.sqrt(highestRarity * words.reduce((sum, { typed, rarity }) => sum + rarity * tellingShare(typed), 0));
  return ranked.slice(0, LEADING_HITS).some(({ evidence, match }) => {
    // The model does not read code and knows few names, so it has no say against the question's very words.
    if (evidence.naming > 0 || match.isVerbatim) return true;
    const nearness = nearnessOf(evidence);
    return nearness === undefined
      ? evidence.coverage === 1 || evidence.coverage + evidence.words / fairScore / 2 >= BAR.byWords + chance
      : nearness + evidence.coverage / 2 >= BAR.withMeaning + chance;
  });
}
