import MiniSearch from "minisearch";
import { stem } from "porter2";
import type { Searchable } from "../../../core/publish/site.ts";
import { load } from "../prose/enhance.ts";

declare const piBrainPages: Searchable[];

const MAX_HITS = 50;
const AROUND = 90;

/** Words, and single characters of the scripts that are written without spaces. */
const tokenize = (text: string): string[] =>
  text.match(
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]+?(?=[^\p{L}\p{N}\p{M}]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|$)/gu,
  ) ?? [];
const fold = (word: string): string =>
  word
    .normalize("NFKD")
    .replace(/[\u0300-\u036F]/g, "")
    .toLowerCase();

let index: Promise<MiniSearch> | undefined;

async function buildIndex(assets: string): Promise<MiniSearch> {
  await load(`${assets}search.js`);
  // A word is indexed whole, for what is half typed, and by its stem, for its other forms.
  const processTerm = (word: string): string[] => [...new Set([fold(word), stem(fold(word))])];
  const built = new MiniSearch({ fields: ["title", "words"], tokenize, processTerm });
  built.addAll(piBrainPages.map((page, id) => ({ ...page, id })));
  return built;
}

function element<Name extends keyof HTMLElementTagNameMap>(name: Name, className: string, ...children: (Node | string)[]) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function hitOf(
  { address, title, kind, status, standing, words }: Searchable,
  terms: readonly string[],
  root: string,
): HTMLElement {
  const found = new RegExp(`(?:${terms.join("|")})\\p{sc=Latin}*`, "iu").exec(words);
  const [at, word] = [found?.index ?? 0, found?.[0] ?? ""];
  // The passage stays within its paragraph, and is cut between words.
  const lead = words.slice(words.lastIndexOf("\n", at) + 1, at);
  const before = lead.length > AROUND ? lead.slice(-AROUND).replace(/^(?:\S{0,20} )?/, "… ") : lead;
  const [rest = ""] = words.slice(at + word.length, at + 4 * AROUND).split("\n", 1);
  const after = rest.length > AROUND ? rest.slice(0, AROUND).replace(/(?: \S{0,20})?$/, " …") : rest;
  const link = element(
    "a",
    "",
    element("span", `mark ${standing}`),
    element("span", "title", title),
    element("span", "detail", [kind, status].filter(Boolean).join(" · ")),
    element("span", "passage", before, element("mark", "", word), after),
  );
  // The browser itself lands on the word, and marks it.
  link.href = root + address + (word && `#:~:text=${encodeURIComponent(word)}`);
  return element("li", "", link);
}

/** What to show for a question: the pages with all its words, or else with any. What is past ranks lower. */
export async function search(question: string, assets: string): Promise<HTMLElement[]> {
  index ??= buildIndex(assets);
  const built = await index;
  const boostDocument = (id: number): number => (piBrainPages[id]?.standing === "past" ? 0.5 : 1);
  const options = { prefix: true, boost: { title: 4 }, boostDocument, processTerm: (word: string) => stem(fold(word)) };
  const withAll = built.search(question, { ...options, combineWith: "AND" });
  const hits = withAll.length > 0 ? withAll : built.search(question, { ...options, fuzzy: 0.2 });
  const items = hits
    .slice(0, MAX_HITS)
    .flatMap(({ id, terms }) => (piBrainPages[id] ? hitOf(piBrainPages[id], terms, `${assets}../`) : []));
  const heading = hits.length === 0 ? "Nothing matches" : hits.length === 1 ? "1 page" : `${hits.length} pages`;
  return [element("h1", "", heading), element("ul", "references", ...items)];
}
