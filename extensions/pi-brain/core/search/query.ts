import { BrainError } from "../errors.ts";
import { isSpacelessCharacter, termsOf, wordsOf } from "./terms.ts";

export const MAX_QUESTION_LENGTH = 10_000;

const STOP_WORDS = new Set(
  `a about all also an and any are as at be been being but by can could did do does for from had has have how i if in into is it its
  me my of on or our s should so some such t than that the their them then there these they this those to us was we were what when where
  which while who whom why will with would you your`.split(/\s+/),
);

export interface Query {
  /** The terms that tell pages apart, in the question's order, with repeats. */
  terms: string[];
  /** The terms of each quoted phrase. */
  phrases: string[][];
}

/** Any text is a valid question: nothing in it is syntax but a pair of quotes. */
export function parseQuery(question: string): Query {
  if (question.length > MAX_QUESTION_LENGTH) {
    throw new BrainError("The question is over the limit of 10,000 characters. Ask a shorter one.");
  }
  const words = wordsOf(question);
  // "US" and "IT" are names, unless the whole question is in capitals.
  const isName = (word: string): boolean =>
    word.length > 1 && word === word.toUpperCase() && question !== question.toUpperCase() && word !== "AND" && word !== "OR";
  const telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()) || isName(word));
  const terms = (telling.length > 0 ? telling : words).flatMap((word) => {
    const parts = termsOf(word);
    const pairs = parts.filter((term) => !isSpacelessCharacter(term));
    return pairs.length > 0 ? pairs : parts;
  });
  const phrases = [...question.matchAll(/["“„]([^"“”„]+)["”“]/g)].map((match) => termsOf(match[1] ?? ""));
  return { terms, phrases: phrases.filter((phrase) => phrase.length > 0) };
}
