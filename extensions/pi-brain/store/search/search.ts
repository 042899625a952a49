import { parseInbox } from "../../core/inbox/items.ts";
import { late } from "../../core/late.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { coverageOf, isConfident, shareOf } from "../../core/search/confidence.ts";
import { bodyLineAt, isSkeleton } from "../../core/search/document.ts";
import { type Evidence, scoresOf } from "../../core/search/fusion.ts";
import { namingOf } from "../../core/search/names.ts";
import { isFraming, parseQuery } from "../../core/search/query.ts";
import { type Match, matcherFor } from "../../core/search/rank.ts";
import { type Passage, passageAt, SNIPPET_LENGTH } from "../../core/search/snippet.ts";
import { isSpaceless } from "../../core/search/terms.ts";
import { type WeighedQuery, weighQuery } from "../../core/search/weigh.ts";
import { byCodePoint, clip, oneLine } from "../../core/text.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { withCatalog } from "../catalog/open.ts";
import { collectionOf, type Filter } from "../catalog/text-index.ts";
import type { Meaning } from "../embedding/meaning.ts";
import { hasModel } from "../embedding/model.ts";
import type { Home } from "../home/home.ts";
import { findCandidates, type OpenFile, openFile } from "./candidates.ts";
import { successorOf } from "./successors.ts";

const CANDIDATES = 24;
/** A file that has less of the question's words than this is shown at the part that is nearest in meaning. */
const MIN_COVERAGE_TO_QUOTE = 0.5;

export interface SearchOptions extends Filter {
  limit: number;
  /** No word is corrected or completed. */
  asTyped?: boolean;
  /** For a look-up of the very words: as typed, and without meaning. */
  wordsOnly?: boolean;
  /** The last word may not be typed to its end. */
  halfTyped?: boolean;
  /** How long to wait for the model to load, before going by words. */
  patienceMs?: number;
}

export interface Hit extends Entry, Passage {
  score: number;
  /** The path of the page that took a superseded one's place. */
  successor?: string;
  evidence: Evidence;
  match: Match;
}

export interface Answer {
  hits: Hit[];
  /** The question as it was understood. */
  weighed: WeighedQuery;
  /** False when the hits are only near misses. */
  confident: boolean;
  /** The question's telling words that occur nowhere in the home. */
  unknownWords: string[];
  /** Those of them that were taken for another word, which a hit has. */
  corrections: { typed: string; readAs: string }[];
}

interface Judged extends OpenFile {
  match: Match;
  evidence: Evidence;
  /** The line of the body that is nearest in meaning. */
  nearestLine: number | undefined;
  score: number;
  successor?: string;
}

/** The files of a home that best answer a question, the best first: by words, and by meaning where the model is installed. */
export async function search(home: Home, question: string, options: SearchOptions): Promise<Answer> {
  const { isPhrase, words } = parseQuery(question);
  const meaning =
    !options.wordsOnly && !home.past && !isPhrase && words.length > 0 && hasModel()
      ? await (await late(() => import("../embedding/meaning.ts"))).meaningOf(home, question, options.patienceMs)
      : undefined;
  return withCatalog(home, (catalog) => answer(catalog, question, options, meaning));
}

/** FTS5 and the vectors each pick candidates, and `core/search` judges them all from the files themselves. */
function answer(catalog: Catalog, question: string, options: SearchOptions, meaning: Meaning | undefined): Answer {
  const { limit, near, wordsOnly, asTyped: exact = wordsOnly, halfTyped } = options;
  const collection = collectionOf(catalog);
  const query = parseQuery(question, collection.languages);
  const weighed = weighQuery(query.words, collection, { exact, halfTyped });
  const amount = Math.max(CANDIDATES, limit + 10);
  const { paths, quoting, isName } = findCandidates(catalog, query, weighed, options, amount);
  const nearest = meaning?.nearest(catalog, options, amount) ?? [];

  const matchOf = matcherFor(weighed);
  const judge = (path: string): Judged | undefined => {
    const file = openFile(catalog, path);
    if (!file) return undefined;
    const match = matchOf(file.document, file.length);
    const likeness = meaning?.likenessOf(file.page.digest);
    const evidence = {
      words: match.score,
      coverage: coverageOf(weighed, match, query),
      similarity: likeness?.similarity,
      passages: likeness?.passages,
      quotes: quoting.has(path),
      naming: isName ? namingOf(question, file.page) : 0,
    };
    if (evidence.coverage < 1 && evidence.naming === 0 && isSkeleton(file.document, file.text)) return undefined;
    return { ...file, match, evidence, nearestLine: likeness?.line, score: 0 };
  };
  const judged = [...new Set([...paths, ...nearest])].flatMap((path) => judge(path) ?? []);
  const scores = scoresOf(judged, near);
  const ranked = judged
    .map((file, index) => ({ ...file, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || byCodePoint(a.page.path, b.page.path));
  const shown = withSuccessorsFirst(catalog, ranked.slice(0, limit), options, judge).slice(0, limit);

  const unknown = weighed.words.filter(({ isUnknown, typed }) => isUnknown && !isSpaceless(typed));
  return {
    hits: shown.map((file) => hitOf(weighed, file)),
    weighed,
    confident: isConfident(weighed, ranked, collection.documents),
    unknownWords: unknown.map(({ typed }) => typed).filter((word) => !isFraming(word)),
    corrections: unknown
      .filter((word) => word.readAs.length > 0 && shown.some(({ match }) => shareOf(word, match.found) > 0))
      .map(({ typed, readAs }) => ({ typed, readAs: readAs.join(", ") })),
  };
}

/** Puts a superseded file's successor before it, even one that the question did not find, unless the filter rules it out. */
function withSuccessorsFirst(
  catalog: Catalog,
  ranked: Judged[],
  filter: Filter,
  judge: (path: string) => Judged | undefined,
): Judged[] {
  const isAllowed = ({ page }: Judged): boolean =>
    (!filter.period || (page.date >= filter.period.since && page.date <= filter.period.until)) &&
    (["scope", "kind", "status", "path"] as const).every(
      (field) => !filter[field]?.length || filter[field].some((value) => value.toLowerCase() === page[field].toLowerCase()),
    );
  const placed = new Map<string, Judged>();
  for (const file of ranked) {
    const successor = successorOf(catalog, file.page);
    const newer = successor && !placed.has(successor) ? judge(successor) : undefined;
    // A newer snapshot that lacks the words has nothing to say in the older one's place.
    if (newer && isAllowed(newer) && (newer.score > 0 || newer.page.type === "page"))
      placed.set(newer.page.path, { ...newer, score: file.score });
    if (!placed.has(file.page.path)) placed.set(file.page.path, successor ? { ...file, successor } : file);
  }
  return [...placed.values()];
}

/** The 0-based line of the body to show. */
function lineToShow({ page, document, evidence, match, nearestLine }: Judged): number {
  // Whoever asks for a page by its name wants its opening.
  if (evidence.naming > 0 && page.type !== "inbox") return 0;
  if (nearestLine !== undefined && evidence.coverage < MIN_COVERAGE_TO_QUOTE) return nearestLine;
  return bodyLineAt(document, match.offset);
}

function hitOf(weighed: WeighedQuery, file: Judged): Hit {
  const { page, text, document, score, successor, evidence, match } = file;
  const line = lineToShow(file);
  const passage = passageAt(weighed, document, line);
  const hit = { ...page, ...passage, score: Number(score.toPrecision(5)), ...(successor && { successor }), evidence, match };
  // The inbox is one file of many items, and a hit is about one of them.
  const item = page.type === "inbox" ? parseInbox(text).findLast(({ start }) => start < document.bodyLine + line) : undefined;
  if (!item) return hit;
  const summary = oneLine(item.summary);
  const snippet = summary.length > SNIPPET_LENGTH ? passage.snippet : summary;
  return item.resolved === undefined
    ? { ...hit, snippet }
    : { ...hit, status: "closed", snippet: `${snippet} (closed ${clip(oneLine(item.resolved), 120)})` };
}
