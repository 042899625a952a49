import { stem } from "porter2";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const REST_OF_WORD = new RegExp(WORD.source, "uy");
const SPACELESS = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const LOWER_CASE_BIT = 0x20;
const MAX_WORD_LENGTH = 80;
const MAX_CACHED_WORDS = 200_000;

const IS_ASCII_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/[a-z\d]/i.test(String.fromCharCode(code))));

/** By a hash of the word, so that a word seen before is never cut out of its text. */
const cache = new Map<number, { word: string; terms: readonly string[] }>();

/** The search terms of a text, in order: "Retries in Größe" → retri, in, gross. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  scanTerms(text, (term) => terms.push(term));
  return terms;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/**
 * Visits each term of a text with the offset of its word. Indexing and ranking spend most of their time here.
 * A word that cannot start with one of `initials` is visited as "", without being stemmed.
 */
export function scanTerms(text: string, visit: (term: string, offset: number) => void, initials?: ReadonlySet<number>): void {
  for (let end = 0; end < text.length; end++) {
    const start = end;
    let hash = 0;
    let code = text.charCodeAt(end);
    for (; code < 128 && IS_ASCII_WORD_CHARACTER[code]; code = ++end < text.length ? text.charCodeAt(end) : 0)
      hash = mix(hash, code);
    if (code >= 128) REST_OF_WORD.lastIndex = end;
    if (code >= 128 && REST_OF_WORD.test(text)) {
      while (end < REST_OF_WORD.lastIndex) hash = mix(hash, text.charCodeAt(end++));
    } else if (end === start) {
      continue;
    } else if (initials && !initials.has(text.charCodeAt(start) | LOWER_CASE_BIT)) {
      visit("", start);
      continue;
    }
    const known = cache.get(hash);
    const terms = known && isAt(text, start, end, known.word) ? known.terms : learn(hash, text.slice(start, end));
    for (let index = 0; index < terms.length; index++) visit(terms[index] ?? "", start);
  }
}

function isAt(text: string, start: number, end: number, word: string): boolean {
  let index = 0;
  if (word.length === end - start)
    while (index < word.length && word.charCodeAt(index) === text.charCodeAt(start + index)) index++;
  return start + index === end;
}

/** Thirty bits, which V8 keeps as a small integer. */
function mix(hash: number, code: number): number {
  return (Math.imul(hash, 131) + code) & 0x3fffffff;
}

function learn(hash: number, slice: string): readonly string[] {
  // A copy, for a slice would keep the whole file that it came from in memory.
  const word = Buffer.from(slice).toString();
  const terms = /^[A-Za-z\d]+$/.test(word)
    ? stemmed(word.toLowerCase())
    : fold(word)
        .split(SPACELESS)
        .flatMap((part, index) => (index % 2 ? characterPairs(part) : stemmed(part)));
  if (cache.size === MAX_CACHED_WORDS) cache.clear();
  if (word.length <= MAX_WORD_LENGTH) cache.set(hash, { word, terms });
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
