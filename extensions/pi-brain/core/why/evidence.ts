import { posix } from "node:path";
import type { Entry } from "../pages/entry.ts";
import { globMatcher, type PathMatcher } from "../rules/globs.ts";
import { count } from "../text.ts";
import { listOf } from "../yaml/values.ts";
import { citationsIn, hintOfCitation, namesOf, originalOf } from "./citations.ts";
import { countWords, FULL_WEIGHT, type MentionKind, type Mentions, symbolsDeclaredIn, weighWords } from "./mentions.ts";

/** A commit that may cite a page, by its message or by changing that page. */
export interface CitingCommit {
  id: string;
  names: string[];
  /** As they are called today. */
  files: string[];
}

/** Why a page seems to bear on a file. */
export interface Finding {
  page: Entry;
  score: number;
  /** Those that a person can check come first. */
  reasons: string[];
}

type WeighedCommit = CitingCommit & { weight: number };

interface Clue {
  /** What it adds to a score when it points at one page alone. */
  weight: number;
  /** Each page that it points at, by its place in the list, and how clearly. */
  pages: Map<number, number>;
  reason(page: number): string;
}

/** Below this, a finding is no better than a guess. */
const MIN_SCORE = 1.3;
const MAX_FINDINGS = 8;
/** A commit that touches more pages is tidying or importing them. */
const MAX_CITED = 10;
const MAX_LIKENESS = 0.3;
/** From this many commits on, history alone ties a file to a page. */
const STRONG_COMMITS = 3;

/** Finds the pages that bear on the files of one repository, where no header ties them together. */
export class Evidence {
  readonly #pages: readonly Entry[];
  readonly #applies: readonly boolean[];
  readonly #mentions: (kind: MentionKind) => Mentions;
  readonly #byName = new Map<string, number[]>();
  readonly #mayCite: RegExp;
  readonly #coverage: (PathMatcher | undefined)[];
  /** By each file that they changed, and by each such file's folder with a `/`. */
  readonly #commits = new Map<string, WeighedCommit[]>();
  /** From 1 for the page that the latest commit cites, towards 0. */
  readonly #recency = new Map<number, number>();

  /** `pages` are those of `mentions`, in its order. `commits` come newest first. */
  constructor(
    pages: readonly Entry[],
    applies: (page: Entry) => boolean,
    mentions: (kind: MentionKind) => Mentions,
    commits: readonly CitingCommit[],
  ) {
    this.#pages = pages;
    this.#applies = pages.map(applies);
    this.#mentions = mentions;
    this.#coverage = pages
      .map(({ fields }) => [listOf(fields, "applies_to")].find(({ length }) => length > 0))
      .map((globs) => globs && globMatcher(globs));
    for (const [index, page] of pages.entries())
      if (this.#applies[index]) for (const name of namesOf(page)) addTo(this.#byName, name, index);
    this.#mayCite = hintOfCitation(this.#byName.keys());

    let age = 0;
    for (const commit of commits) {
      const cited = new Set(commit.names.flatMap((name) => this.#byName.get(name) ?? []));
      if (cited.size === 0 || cited.size > MAX_CITED) continue;
      // A small, recent commit about one decision says the most.
      const weight = (0.3 + 0.7 * Math.exp(-age / 40)) / Math.sqrt(cited.size * (1 + commit.files.length / 8));
      const weighed = { ...commit, weight };
      for (const key of new Set(commit.files.flatMap((file) => [file, `${posix.dirname(file)}/`])))
        addTo(this.#commits, key, weighed);
      for (const page of cited) if (!this.#recency.has(page)) this.#recency.set(page, Math.exp(-age / 15));
      age++;
    }
  }

  /** The best first. `text` is "" for a file that does not exist yet. */
  about(path: string, text: string): Finding[] {
    const cited = this.#citedBy(path, text);
    const strong = this.#strong(path, cited);
    const clues = [...this.#namings(path, text, cited), ...this.#history(path), this.#likeness(path, text)];
    const parts = clues.flatMap((clue) => {
      // A clue that points at many pages says less about each. Likeness is weighed that way already.
      const total =
        clue === clues.at(-1)
          ? 1
          : Math.max(
              1,
              [...clue.pages.values()].reduce((sum, value) => sum + value, 0),
            );
      return [...clue.pages].map(([index, value]) => ({ index, clue, score: (clue.weight * value) / Math.sqrt(total) }));
    });
    return [...Map.groupBy(parts, ({ index }) => index)]
      .flatMap(([index, found]): (Finding & { isStrong: boolean })[] => {
        const page = this.#pages[index];
        const score = found.reduce((sum, part) => sum + part.score, 0);
        if (!page || !this.#applies[index] || (score < MIN_SCORE && !strong.has(index))) return [];
        const telling = found.filter((part) => part.score >= score / 10);
        return [
          {
            page,
            score: score * (1 + 0.4 * (this.#recency.get(index) ?? 0)),
            reasons: telling.map(({ clue }) => clue.reason(index)),
            isStrong: strong.has(index),
          },
        ];
      })
      .sort((a, b) => b.score - a.score)
      .filter(({ isStrong }, rank) => isStrong || rank < MAX_FINDINGS);
  }

  /** The pages whose tie to a file someone wrote down. `about` gives each of them, and takes far longer. */
  strongTies(path: string, text: string): Entry[] {
    return [...this.#strong(path, this.#citedBy(path, text))].flatMap((page) => (this.#applies[page] && this.#pages[page]) || []);
  }

  /** The file cites the page, the page names the file in full, or several commits about the page changed the file. */
  #strong(path: string, cited: ReadonlySet<number>): Set<number> {
    const hasHistory = (this.#commits.get(path)?.length ?? 0) >= STRONG_COMMITS;
    const changed = hasHistory ? [...this.#commitsBy(path, path)].filter(([, group]) => group.length >= STRONG_COMMITS) : [];
    return new Set([...cited, ...(this.#mentions("paths").get(path) ?? []), ...changed.map(([page]) => page)]);
  }

  #citedBy(path: string, text: string): Set<number> {
    return this.#mayCite.test(text) ? this.#cited(citationsIn(text), path) : new Set();
  }

  /** Each package of a monorepo may have its own ADR 1. */
  #cited(names: Iterable<string>, path: string): Set<number> {
    const meant = (namesakes: number[] = []): number[] =>
      [namesakes.filter((page) => this.#coverage[page]?.(path)), namesakes.filter((page) => !this.#coverage[page])].find(
        ({ length }) => length > 0,
      ) ?? namesakes;
    return new Set([...names].flatMap((name) => (this.#byName.has(name) ? meant(this.#byName.get(name)) : [])));
  }

  #namings(path: string, text: string, cited: ReadonlySet<number>): Clue[] {
    const parts = path.split("/");
    const endings = parts.map((_, index) => parts.slice(index).join("/"));
    const folders = parts.slice(0, -1).map((_, up) => parts.slice(0, -1 - up));
    const [paths, symbols] = [this.#mentions("paths"), this.#mentions("symbols")];
    const byFile = firstMatches(endings, paths);
    const byFolder = firstMatches(
      folders.map((folder) => folder.join("/")),
      paths,
    );
    const bySymbol = firstMatches([...symbolsDeclaredIn(text)], symbols);
    const rated = (matches: Map<number, string>, rate: (match: string) => number) =>
      new Map([...matches].map(([page, match]) => [page, rate(match)]));
    const each = (pages: Iterable<number>) => new Map([...pages].map((page) => [page, 1]));
    const depthOf = (name: string): number => name.split("/").length;
    const original = this.#pages.findIndex((page) => originalOf(page) === path);
    return [
      { weight: 20, pages: each(original === -1 ? [] : [original]), reason: () => "it was imported from the file" },
      { weight: 4, pages: each(cited), reason: () => "the file cites it" },
      {
        weight: 1.5,
        // A bare name such as index.ts could be any of many files.
        pages: rated(byFile, (name) =>
          name === path || name.includes("/") ? 1 : /^(?:index|main|mod|readme|__init__)\./i.test(name) ? 0.1 : 0.5,
        ),
        reason: (page) => `it names ${byFile.get(page)}`,
      },
      {
        weight: 1,
        pages: rated(byFolder, (name) => Math.min(1, depthOf(name) / 2) / (parts.length - depthOf(name))),
        reason: (page) => `it names ${byFolder.get(page)}/`,
      },
      { weight: 1.4, pages: each(bySymbol.keys()), reason: (page) => `it names ${bySymbol.get(page)}` },
    ];
  }

  /** For each page, the commits about it that changed `path` or, if `key` is its folder, only files beside it. */
  #commitsBy(key: string, path: string): Map<number, { commit: WeighedCommit }[]> {
    const commits = (this.#commits.get(key) ?? []).filter(({ files }) => key === path || !files.includes(path));
    const pairs = commits.flatMap((commit) => [...this.#cited(commit.names, path)].map((page) => ({ page, commit })));
    return Map.groupBy(pairs, ({ page }) => page);
  }

  #history(path: string): Clue[] {
    const summed = (groups: Map<number, { commit: WeighedCommit }[]>) =>
      new Map(
        [...groups].map(([page, group]) => [page, Math.sqrt(group.reduce((sum, { commit }) => sum + commit.weight ** 2, 0))]),
      );
    const own = this.#commitsBy(path, path);
    return [
      {
        weight: 3,
        pages: summed(own),
        reason(page) {
          const group = own.get(page) ?? [];
          return `${count(group.length, "commit")} about it changed the file (${group[0]?.commit.id.slice(0, 7)})`;
        },
      },
      {
        weight: 0.5,
        pages: summed(this.#commitsBy(path.includes("/") ? `${posix.dirname(path)}/` : "", path)),
        reason: () => "commits about it changed files beside this one",
      },
    ];
  }

  #likeness(path: string, text: string): Clue {
    const words = this.#mentions("words");
    const sums = new Float64Array(this.#pages.length);
    const shared = new Uint32Array(this.#pages.length);
    const vector = weighWords(
      countWords(text, path.replace(/\.\w+$/, "")),
      (word) => (words.get(word)?.length ?? 0) / 2,
      this.#pages.length,
    );
    for (const [word, weight] of vector) {
      const pairs = words.get(word) ?? [];
      for (let at = 0; at < pairs.length; at += 2) {
        const page = pairs[at] ?? 0;
        sums[page] = (sums[page] ?? 0) + (weight * (pairs[at + 1] ?? 0)) / FULL_WEIGHT;
        shared[page] = (shared[page] ?? 0) + 1;
      }
    }
    const pages = new Map<number, number>();
    // One word in common is chance, unless it is much of what both are about.
    for (const [page, sum] of sums.entries())
      if (sum > (shared[page] === 1 ? 0.15 : 0.01)) pages.set(page, MAX_LIKENESS * Math.tanh(sum / MAX_LIKENESS));
    return { weight: 20, pages, reason: () => "their texts match" };
  }
}

function addTo<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  lists.get(key)?.push(item) ?? lists.set(key, [item]);
}

/** For each page, the first of the names that it mentions. */
function firstMatches(names: readonly string[], mentions: ReadonlyMap<string, number[]>): Map<number, string> {
  return new Map(names.toReversed().flatMap((name) => (mentions.get(name) ?? []).map((page) => [page, name] as const)));
}
