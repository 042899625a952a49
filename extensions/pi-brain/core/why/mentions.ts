import { scannerOf } from "../search/terms.ts";

/**
 * What the pages' texts mention, turned around: from each path, symbol or word to the pages, by their place in the list.
 * A word has pairs of a page and its weight there. A page's weights form a vector of length `FULL_WEIGHT`.
 */
export type Mentions = Map<string, number[]>;
export type MentionKind = "paths" | "symbols" | "words";

export const FULL_WEIGHT = 1000;
/** The start of a text says what it is about. */
const MAX_COMPARED = 30_000;
const PATH = /(?<![\w.@-])(?:[\w.@-]{1,80}\/[\w.@/-]{0,200}|[\w-]{1,80}\.[a-z]{1,5}\b)/gi;
/** Only names that could not be plain words: camelCase, PascalCase of two parts, or snake_case. */
const SYMBOL = /\b(?:[A-Z]?[a-z]+[A-Z]\w+|[A-Za-z]+_\w+)\b/g;
const DECLARATION =
  /\b(?:function|class|interface|type|enum|struct|trait|def|fn|func(?: \([^)\n]{0,80}\))?|export const|const(?= [A-Z])) +(\w{5,})/g;
/** In a home of a few pages, nothing else shows that these say nothing. */
const EMPTY_WORDS = new Set(
  `the and for are was not that this with from have has all but can will use new its our you when which into than then they
  import export const let var function return class public privat static void true fals null default src lib index test
  status accept decis context consequ kind confid date`.split(/\s+/),
);

/** How often each word occurs, counting those of `name` several times. `parseAmount` is two words. */
export function countWords(text: string, name: string): Map<string, number> {
  const counts = new Map<string, number>();
  const add = (part: string, amount: number): void =>
    scannerOf().scan(part.replace(/([a-z])([A-Z])/g, "$1 $2"), (word) => {
      if (!/^(?:\d|\w\w?$)/.test(word) && !EMPTY_WORDS.has(word)) counts.set(word, (counts.get(word) ?? 0) + amount);
    });
  add(text.slice(0, MAX_COMPARED), 1);
  add(name, 4);
  return counts;
}

/** The counts as a vector of length 1, in which a word weighs less the more pages have it. */
export function weighWords(
  counts: ReadonlyMap<string, number>,
  pagesWith: (word: string) => number,
  pages: number,
): [string, number][] {
  const weights = [...counts].map(([word, amount]): [string, number] => [
    word,
    (1 + Math.log(amount)) * Math.log((Math.max(pages, 10) + 1) / (pagesWith(word) + 0.5)),
  ]);
  const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
  return weights.map(([word, weight]) => [word, weight / length]);
}

/** The functions, types and constants that some code declares. */
export function symbolsDeclaredIn(code: string): Set<string> {
  return new Set(Array.from(code.matchAll(DECLARATION), ([, name = ""]) => name));
}

export function indexMentions(pages: readonly { title: string; text: string }[], kind: MentionKind): Mentions {
  const pagesBy = (lists: readonly Iterable<string>[]): Mentions => invert(lists, (key, page) => [key, page]);
  if (kind === "symbols") return pagesBy(pages.map(({ text }) => new Set(text.match(SYMBOL))));
  if (kind === "paths")
    return pagesBy(pages.map(({ text }) => new Set(text.match(PATH)?.map((path) => path.replace(/^(?:\.\.?\/)+|[./]+$/g, "")))));
  const counts = pages.map(({ title, text }) => countWords(text, `${title} ${title}`));
  const having = pagesBy(counts.map((words) => words.keys()));
  const vectors = counts.map((words) => weighWords(words, (word) => having.get(word)?.length ?? 0, pages.length));
  return invert(vectors, ([word, weight], page) => [word, page, Math.round(weight * FULL_WEIGHT)]);
}

function invert<Item>(lists: readonly Iterable<Item>[], entryOf: (item: Item, page: number) => [string, ...number[]]): Mentions {
  const inverted: Mentions = new Map();
  for (const [page, items] of lists.entries()) {
    for (const item of items) {
      const [key, ...values] = entryOf(item, page);
      inverted.get(key)?.push(...values) ?? inverted.set(key, values);
    }
  }
  return inverted;
}
