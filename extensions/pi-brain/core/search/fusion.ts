import type { Summary } from "../pages/entry.ts";
import { isShared } from "../pages/paths.ts";
import { standingWeight } from "./rank.ts";

/** The similarity of two texts that have nothing to do with each other. */
const UNRELATED = 0.1;
/** Where no file is this near, the nearest is so by chance, and words decide more. */
const RELATED = 0.35;
/** Among more passages, the nearest is nearer by chance: by so much for each doubling, up to so many. */
const CHANCE = { step: 0.021, passages: 64 };
const PHRASE_LIFT = 1.5;
export const OTHER_SCOPE = 0.5;

/** What speaks for a file as the answer. */
export interface Evidence {
  /** Its score by words. */
  words: number;
  /** How much of the question it has, from 0 to 1, with rare words counting for more. */
  coverage: number;
  /** The cosine of the question and the file. Absent without the model, or while the file is not embedded. */
  similarity?: number | undefined;
  /** How many passages the similarity is the best of. */
  passages?: number | undefined;
  /** It holds a phrase that the question quotes. */
  quotes: boolean;
  /** 2 if the question is its title, 1 if it is another of its names. */
  naming: number;
}

/** Whether a scope is another checkout's. Sources and the inbox often have none. */
export function isElsewhere(scope: string, near: string | undefined): boolean {
  return near !== undefined && scope !== near && scope !== "" && !isShared(scope);
}

/** A file's similarity, less what its length gives it by chance. Otherwise a long file outranks the short one on the very subject. */
export function nearnessOf({ similarity, passages = 1 }: Pick<Evidence, "similarity" | "passages">): number | undefined {
  return similarity === undefined ? undefined : similarity - CHANCE.step * Math.log2(Math.min(passages, CHANCE.passages));
}

/** One score for each file. Without meaning it is the score by words, and with it an even blend on the same scale. */
export function scoresOf(files: readonly { page: Summary; evidence: Evidence }[], near: string | undefined): number[] {
  const bestWords = Math.max(0, ...files.map(({ evidence }) => evidence.words)) || 1;
  const bestMeaning = Math.max(RELATED, ...files.map(({ evidence }) => nearnessOf(evidence) ?? 0)) - UNRELATED;
  const scores = files.map(({ page, evidence }) => {
    const { words, similarity, quotes } = evidence;
    const nearness = nearnessOf(evidence);
    // A file that is not embedded yet is taken to be as near in meaning as in words.
    const meaning = nearness === undefined ? words : (bestWords * Math.max(0, nearness - UNRELATED)) / bestMeaning;
    if (words === 0 && (similarity ?? 0) < 2 * UNRELATED) return 0;
    const blend = (meaning + words) / 2;
    return blend * standingWeight(page) * (quotes ? PHRASE_LIFT : 1) * (isElsewhere(page.scope, near) ? OTHER_SCOPE : 1);
  });
  const best = Math.max(...scores) || 1;
  return scores.map((score, index) => score + 2 * best * (files[index]?.evidence.naming ?? 0));
}
