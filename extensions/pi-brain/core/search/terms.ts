import { type Language, stemOf } from "./languages.ts";

/** `C++` and `C#`, which Markdown may write with backslashes. */
const SIGNS = /\\?\+\\?\+(?![+\p{L}])|\\?#(?![#\p{L}\p{N}])/uy;
/** Bounded, since in a script without spaces a whole page may be one word. */
const LETTERS = /[\p{L}\p{N}\p{M}]{1,10000}/uy;
const WORD = new RegExp(`[A-Za-z](?:${SIGNS.source})|${LETTERS.source}`, "gu");
const SPACE = 0x20;
const DIGIT_NINE = 0x39;
const MAX_WORD_LENGTH = 80;
const MAX_CACHED_WORDS = 50_000;

const IS_ASCII_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/[a-z\d]/i.test(String.fromCharCode(code))));

/** Cuts the texts of one language into terms. Indexing and ranking spend most of their time here. */
export class Scanner {
  readonly #language: Language;
  readonly #onNewWord: ((word: string) => void) | undefined;
  /** By a hash of the word, so that a word seen before is never cut out of its text. */
  readonly #cache = new Map<number, { word: string; terms: readonly string[] }>();

  constructor(language: Language, onNewWord?: (word: string) => void) {
    this.#language = language;
    this.#onNewWord = onNewWord;
  }

  /** Visits each term of a text with the offsets of its word. With a `sieve`, only the words in which that matches are read. */
  scan(text: string, visit: (term: string, start: number, end: number) => void, sieve?: RegExp): void {
    for (let end = 0; end < text.length; end++) {
      if (sieve) end = nextWord(text, end, sieve);
      const start = end;
      let hash = 0;
      let code = end < text.length ? text.charCodeAt(end) : 0;
      for (; code < 128 && IS_ASCII_WORD_CHARACTER[code]; code = ++end < text.length ? text.charCodeAt(end) : 0)
        hash = mix(hash, code);
      const rest =
        code >= 128 ? LETTERS : end === start + 1 && code !== SPACE && text.charCodeAt(start) > DIGIT_NINE ? SIGNS : undefined;
      if (rest) rest.lastIndex = end;
      if (rest?.test(text)) {
        while (end < rest.lastIndex) hash = mix(hash, text.charCodeAt(end++));
        // A digit may follow at once, as in C++17.
        if (rest === SIGNS) {
          visit(this.#learn(hash, text.slice(start, end))[0] ?? "", start, end--);
          continue;
        }
      } else if (end === start) {
        continue;
      }
      const known = this.#cache.get(hash);
      const terms = known && isAt(text, start, end, known.word) ? known.terms : this.#learn(hash, text.slice(start, end));
      for (let index = 0; index < terms.length; index++) visit(terms[index] ?? "", start, end);
    }
  }

  terms(text: string, sieve?: RegExp): string[] {
    const terms: string[] = [];
    this.scan(text, (term) => terms.push(term), sieve);
    return terms;
  }

  #learn(hash: number, slice: string): readonly string[] {
    // A copy, for a slice would keep the whole file that it came from in memory.
    const word = Buffer.from(slice).toString();
    const terms = wholeTerms(word, this.#language);
    this.#onNewWord?.(word);
    // Parts recur far more often than the names that they make up, so they go through the cache.
    for (const part of partsOf(word)) this.scan(part, (term) => terms.push(term));
    if (this.#cache.size === MAX_CACHED_WORDS) this.#cache.clear();
    if (word.length <= MAX_WORD_LENGTH) this.#cache.set(hash, { word, terms });
    return terms;
  }
}

/** Where the next word starts in which a sieve matches, or the end of the text. */
function nextWord(text: string, from: number, sieve: RegExp): number {
  sieve.lastIndex = from;
  if (!sieve.test(text)) return text.length;
  let start = sieve.lastIndex - 1;
  while (start > from && IS_ASCII_WORD_CHARACTER[text.charCodeAt(start - 1)]) start--;
  return start;
}

/**
 * Matches in every word that can have one of these terms, and in few others, so that ranking need not stem the rest.
 * It also matches in any word with a sign or a letter outside ASCII, since only the scanner knows their terms.
 */
export function sieveFor(terms: Iterable<string>, language: Language = "english"): RegExp {
  const starts = Array.from(terms, (term) => {
    // An English stem changes no more than its last two letters: possibility → possibl, dying → die.
    const kept = language !== "english" || /^.ie$/.test(term) ? 1 : Math.max(2, term.length - 2);
    const [first, ...rest] = /^[a-z\d]*/.exec(term.slice(0, kept))?.[0] ?? "";
    // It starts a word, or a part of one in camel case.
    return first
      ? `[${first}${first.toUpperCase()}](?<![a-z][a-z])${rest.map((letter) => `[${letter}${letter.toUpperCase()}]`).join("")}|`
      : "";
  });
  return new RegExp(`${[...new Set(starts)].join("")}[^\\0-\\x7f]|[A-Za-z](?=\\\\?[+#])`, "g");
}

const scanners = new Map<Language, Scanner>();

export function scannerOf(language: Language = "english"): Scanner {
  const scanner = scanners.get(language) ?? new Scanner(language);
  scanners.set(language, scanner);
  return scanner;
}

/** The search terms of a text, in order: "Retries in getSize" → retri, in, getsiz, get, size. */
export function termsOf(text: string, language?: Language): string[] {
  return scannerOf(language).terms(text);
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** `getUserID` → get, User, ID. A plain word has no parts, and neither has a run of random letters. */
export function partsOf(word: string): string[] {
  const hasInnerCapital = word.slice(1) !== word.slice(1).toLowerCase();
  if (!hasInnerCapital || word.length > MAX_WORD_LENGTH) return [];
  const parts = word.split(/(?<=\p{Ll}\d*)(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u);
  return parts.length > 1 && (parts.length < 4 || word.length >= 3 * parts.length) ? parts : [];
}

/** The terms of a word as a whole, without those of its parts. */
export function wholeTerms(word: string, language: Language = "english"): string[] {
  if (/^[A-Za-z\d]+$/.test(word)) return [termOf(word.toLowerCase(), language)];
  if (/[+#]$/.test(word)) return [`${word.charAt(0).toLowerCase()}${word.endsWith("#") ? "sharp" : "plusplus"}`];
  const folded = fold(word);
  if (isSpaceless(folded))
    return folded
      .split(spacelessRuns())
      .flatMap((part, index) => (index % 2 ? characterPairs(part) : part ? [termOf(part, language)] : []));
  // Stemmers know endings by their accents, which people leave off when they type.
  const withAccents = language === "english" ? folded : word.normalize("NFC").toLowerCase();
  return [...new Set([termOf(folded, language), fold(termOf(withAccents, language))])].filter(Boolean);
}

/** ADR 0007 is ADR 7. */
function termOf(word: string, language: Language): string {
  return /^0\d+$/.test(word)
    ? word.replace(/^0+(?=.)/, "").slice(0, MAX_WORD_LENGTH)
    : stemOf(word, language).slice(0, MAX_WORD_LENGTH).toWellFormed();
}

/** Letter case, width and the accents that people leave off when typing make no difference. */
export function fold(word: string): string {
  if (/^[A-Za-z\d]*$/.test(word)) return word.toLowerCase();
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}е])\p{Mn}+/gu, "")
    .replace(/[^\p{L}\p{N}\p{M}]/gu, "")
    .replaceAll("ß", "ss")
    .normalize("NFC");
}

/** Scripts without spaces are indexed by character and by pair, so no dictionary has to agree on the words. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, index) => (index === 0 ? [character] : [characters[index - 1] + character, character]));
}

/** A function, since a pattern of Unicode properties takes a millisecond to make, and most questions never need this one. */
const spacelessRuns = (): RegExp =>
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

export const isSpaceless = (word: string): boolean => /[\u0e00-\uffff]/.test(word) && spacelessRuns().test(word);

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
