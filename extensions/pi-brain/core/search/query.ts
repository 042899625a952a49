import { BrainError } from "../errors.ts";
import { isCommonWord, type Language, languageOf } from "./languages.ts";
import { isSpaceless, termsOf, wholeTerms, wordsOf } from "./terms.ts";

export const MAX_QUESTION_LENGTH = 10_000;

const PHRASE = /["“„]([^"“”„]+)["”“]/g;
/** Words that frame a question and say nothing of its subject, as in "Does anyone know why we picked …?" */
const FRAMING = new Set(
  termsOf(`use adopt keep add make choose chose chosen pick decide decision go get got give put let want need like know tell say think
    find show explain mean work happen handle allow reject way thing something anything someone somebody anyone anybody just only
    really still also please there here no not one other instead without else`),
);
/** These share a stem with one of those, as in "error handling". */
const SUBJECTS = /^(?:handling|meanings?|findings?|thinking)$/i;

export interface Query {
  text: string;
  /** The words that tell pages apart, as they were typed and in their order, with repeats. */
  words: string[];
  /** What stands in quotes. */
  phrases: string[];
  /** For each plain word that "and" or "or" joins to another, that other: `discounts and rounding`. A name has none. */
  partners: ReadonlyMap<string, string>;
  /** The whole question is one quoted phrase. */
  isPhrase: boolean;
}

/** Any text is a valid question: nothing in it is syntax but a pair of quotes. `languages` are those that may be asked in. */
export function parseQuery(text: string, languages: readonly Language[] = []): Query {
  if (text.length > MAX_QUESTION_LENGTH) {
    throw new BrainError("The question is over the limit of 10,000 characters. Ask a shorter one.");
  }
  const all = wordsOf(text).flatMap((word) => (isSpaceless(word) ? pairsOf(word) : [word]));
  const language = languages.find((known) => known === languageOf(`${text} `)) ?? "english";
  // "US" and "IT" are names, unless the whole question is in capitals.
  const hasLowerCase = text !== text.toUpperCase();
  const isName = (word: string): boolean =>
    word.length > 1 && word === word.toUpperCase() && hasLowerCase && word !== "AND" && word !== "OR";
  const telling = all.filter((word) => !isCommonWord(word, language) || isName(word));
  const phrases = [...text.matchAll(PHRASE)].map(([, phrase = ""]) => phrase).filter((phrase) => wordsOf(phrase).length > 0);
  const isPhrase = phrases.length === 1 && wordsOf(text.replace(PHRASE, "")).length === 0;
  const partners = new Map<string, string>();
  const joined = / (?:and|or) /.test(text) ? text.matchAll(/(?<!\p{L})(\p{L}+),? (?:and|or) (?=(\p{L}+))/gu) : [];
  for (const [, first = "", second = ""] of joined) {
    if (first === first.toLowerCase()) partners.set(first, second);
    if (second === second.toLowerCase()) partners.set(second, first);
  }
  return { text, words: telling.length > 0 ? telling : all, phrases, partners, isPhrase };
}

export const isFraming = (word: string): boolean => FRAMING.has(termsOf(word)[0] ?? "") && !SUBJECTS.test(word);

/** In a script without spaces, each pair of characters counts as a word. */
function pairsOf(word: string): string[] {
  const terms = wholeTerms(word);
  const pairs = terms.filter((term) => [...term].length > 1 || !isSpaceless(term));
  return pairs.length > 0 ? pairs : terms;
}

/** The terms of a word of a question. A pair of characters is one term already. */
export function termsOfWord(word: string, language?: Language): string[] {
  return isSpaceless(word) ? [word] : wholeTerms(word, language);
}
