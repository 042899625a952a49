import { fold } from "./terms.ts";

/** The words of a collection, for finding what a word that it lacks was meant to be. */
export interface Dictionary {
  /** Its words with this start, folded, and of at most this length. */
  startingWith(prefix: string, maxLength: number): string[];
  /** How many files hold a word, in any of its forms. */
  filesWith(word: string): number;
}

const MAX_LENGTH = 30;
const MAX_COMPLETIONS = 3;
/** The shortest completions are the likeliest, and each one costs a count. */
const COMPLETIONS_TRIED = 40;

/** The form in which a word enters the dictionary, if it does. `OAuth2` does, so that `oauth` finds it. */
export function dictionaryForm(word: string): string | undefined {
  return word.length <= MAX_LENGTH && /^[A-Za-z]{3,}\d{1,3}[A-Za-z]*$/.test(word) ? word.toLowerCase() : lettersOf(word);
}

/** A word that is all letters, folded. No other is corrected or completed: `sha255` is not `sha256`. */
function lettersOf(word: string): string | undefined {
  if (word.length < 3 || word.length > MAX_LENGTH) return undefined;
  if (/^[A-Za-z]+$/.test(word)) return word.toLowerCase();
  return /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}]+$/u.test(word) ? fold(word) : undefined;
}

/** The commonest words that a word is the start of: `kube` → kubernetes, kubectl. */
export function completionsOf(word: string, dictionary: Dictionary): string[] {
  const start = lettersOf(word);
  const longer = start ? dictionary.startingWith(start, MAX_LENGTH).filter((other) => other !== start) : [];
  return commonest(longer.sort((a, b) => a.length - b.length).slice(0, COMPLETIONS_TRIED), dictionary).slice(0, MAX_COMPLETIONS);
}

/** The word that a typo stands for: `defualt` → default. People seldom get the first letter wrong, so only a swap may change it. */
export function correctionOf(word: string, dictionary: Dictionary): string | undefined {
  const typed = lettersOf(word) ?? "";
  if (typed.length < 4) return undefined;
  const allowed = typed.length >= 9 ? 2 : 1;
  const near = [typed.charAt(0), typed.charAt(1) + typed.charAt(0)]
    .flatMap((start) => dictionary.startingWith(start, typed.length + allowed))
    .filter((other) => other !== typed && other.length >= typed.length - allowed)
    // A short word with one letter changed is most often another word: card, cart.
    .filter((other) => typed.length > 5 || other.length > typed.length || [...typed].every((letter) => other.includes(letter)));
  for (let edits = 1; edits <= allowed; edits++) {
    const [best] = commonest(
      near.filter((other) => isWithin(typed, other, edits)),
      dictionary,
    );
    if (best) return best;
  }
  return undefined;
}

/** The two words that were typed as one: `concatbytes` → concat, bytes; `rfc968` → rfc, 968; `nodejs` → node, js. */
export function halvesOf(word: string, dictionary: Dictionary): string[] {
  const suffixed = /^(\p{L}{2,})(\d+|js)$/iu.exec(word)?.slice(1);
  const typed = lettersOf(word) ?? "";
  const cuts = Array.from({ length: Math.max(0, typed.length - 5) }, (_, index) => [
    typed.slice(0, index + 3),
    typed.slice(index + 3),
  ]);
  const rarer = (halves: string[]): number => Math.min(...halves.map((half) => dictionary.filesWith(half)));
  return (suffixed ? [suffixed] : cuts).filter(rarer).sort((a, b) => rarer(b) - rarer(a))[0] ?? [];
}

function commonest(words: readonly string[], dictionary: Dictionary): string[] {
  return words.filter((word) => dictionary.filesWith(word) > 0).sort((a, b) => dictionary.filesWith(b) - dictionary.filesWith(a));
}

/** Whether so many letters added, dropped, changed or swapped turn one word into the other. */
function isWithin(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const rest = (fromA: number, fromB: number): boolean => isWithin(a.slice(same + fromA), b.slice(same + fromB), edits - 1);
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (a[same] === b[same + 1] && a[same + 1] === b[same] && rest(2, 2));
}
