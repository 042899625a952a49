import type { Entry } from "../pages/entry.ts";
import { shareOf } from "../search/confidence.ts";
import type { Evidence } from "../search/fusion.ts";
import { isFraming } from "../search/query.ts";
import type { Match } from "../search/rank.ts";
import { termsOf } from "../search/terms.ts";
import type { WeighedQuery } from "../search/weigh.ts";

/** Words of any day's work. A prompt that shares only these with a page is not about it. */
const EVERYDAY = new Set(
  termsOf(`fix change run try write remove delete rename move update create set check print list file folder function variable line code
    test error bug commit name new old first last next same again now up out off down over back more all both two good ok yes too very
    between before after`),
);
/** By words, a page needs about one word that only it has, in its title or its options, or two in its text. */
const MIN_OVERLAP = 0.8;
/** With meaning, overlap adds this much to similarity, and the sum must reach the least. */
const WITH_MEANING = { overlap: 0.15, least: 0.38 };
/** A prompt with more than this many unique words' worth, such as a pasted log, shares some with any page by chance. */
const LONG_PROMPT = 5.5;

/** How strongly a page bears on a prompt. From 1 on, it is worth a reminder that nobody asked for. */
export function bearingOf({ words, uniqueRarity }: WeighedQuery, page: Entry & { evidence: Evidence; match: Match }): number {
  const telling = words.filter(({ typed }) => !isFraming(typed) && !EVERYDAY.has(termsOf(typed)[0] ?? ""));
  const worth = (terms?: ReadonlySet<string>): number =>
    telling.reduce((sum, word) => sum + word.rarity * (terms ? shareOf(word, terms) : 1), 0) / uniqueRarity;
  const named = new Set(termsOf([page.title, ...page.alternatives].join("\n")));
  const shared = worth(named) / 2 + (worth(page.match.together) + worth(page.match.found)) / 4;
  const overlap = shared / Math.sqrt(Math.max(1, worth() / LONG_PROMPT));
  const { similarity } = page.evidence;
  return similarity === undefined ? overlap / MIN_OVERLAP : (similarity + WITH_MEANING.overlap * overlap) / WITH_MEANING.least;
}
