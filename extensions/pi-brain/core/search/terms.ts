import { stem } from "porter2";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[A-Za-z\d]+/g;
const NOT_ASCII_WORD = /[^\P{L}A-Za-z]|[^\P{N}\d]|\p{M}/u;
const SPACELESS = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const MAX_WORD_LENGTH = 80;
const MAX_CACHED_WORDS = 200_000;

const cache = new Map<string, readonly string[]>();

/** The search terms of a text, in order: "Retries in Größe" → retri, in, gross. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    for (const term of termsOfWord(word)) terms.push(term);
  }
  return terms;
}

export function wordsOf(text: string): string[] {
  // Most text is plain ASCII, which the simpler pattern splits several times faster.
  return text.match(/[^\0-\x7f]/.test(text) && NOT_ASCII_WORD.test(text) ? WORD : ASCII_WORD) ?? [];
}

export function termsOfWord(word: string): readonly string[] {
  let terms = cache.get(word);
  if (terms === undefined) {
    if (cache.size === MAX_CACHED_WORDS) cache.clear();
    // A copy, for a slice would keep the whole file that it came from in memory.
    const own = Buffer.from(word).toString();
    terms = fold(own)
      .split(SPACELESS)
      .flatMap((part, index) => (index % 2 ? characterPairs(part) : stemmed(part)));
    if (word.length <= MAX_WORD_LENGTH) cache.set(own, terms);
  }
  return terms;
}

/** Letter case, width and the accents that people leave off when typing make no difference. */
function fold(word: string): string {
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}е])\p{Mn}+/gu, "")
    .replace(/[^\p{L}\p{N}\p{M}]/gu, "")
    .replaceAll("ß", "ss")
    .normalize("NFC");
}

function stemmed(word: string): string[] {
  if (word === "") return [];
  return [/^[a-z]{1,40}$/.test(word) ? stem(word) : word.slice(0, MAX_WORD_LENGTH).toWellFormed()];
}

/** Scripts without spaces are indexed by character and by pair, so no dictionary has to agree on the words. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, index) => (index === 0 ? [character] : [characters[index - 1] + character, character]));
}

/** Whether a term is one character of a script without spaces. */
export function isSpacelessCharacter(term: string): boolean {
  return [...term].length === 1 && SPACELESS.test(term);
}
