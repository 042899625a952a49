import { headingOn } from "../markdown/patterns.ts";
import type { Summary } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { placeOf } from "../pages/paths.ts";
import { lineFinder } from "../text.ts";
import type { SearchDocument } from "./document.ts";
import { scannerOf, startsOf, termsOf } from "./terms.ts";
import type { WeighedQuery } from "./weigh.ts";

/** What one occurrence counts for. A heading is also part of the body, so it counts twice. */
export const FIELD_WEIGHTS = { title: 3, labels: 1, headings: 1, body: 1 };
const SATURATION = 1.2;
const LENGTH_BIAS = 0.75;
const WINDOW_TERMS = 48;
const WINDOW_SHARE = 0.4;
const PAIR_BONUS = 0.2;
/** Two terms count as adjacent across this many positions, so that a dropped "of" does not part them. */
const PAIR_REACH = 2;
/** Far fewer saturate any score, and each one takes memory. */
const MAX_OCCURRENCES = 100_000;

export interface Match {
  score: number;
  /** The 0-based line of the body that best answers the question. */
  line: number;
  /** The question's terms in its title, its labels and its best passage. */
  together: ReadonlySet<string>;
  /** Those anywhere in it. */
  found: ReadonlySet<string>;
}

/** How far a file's standing lowers its score: enough to rank below an equally good approved page, and no further. */
export function standingWeight({ path, type, status, seal }: Summary): number {
  if (classOf(status) === "past") return 0.7;
  if (type === "inbox" || classOf(status) === "unapproved" || (type === "page" && placeOf(path).suggestion)) return 0.92;
  if (seal === "missing" || seal === "broken") return 0.99;
  return seal === "valid" ? 1 : 0.98;
}

interface Occurrence {
  term: string;
  position: number;
  line: number;
  /** Its count in BM25F: more in a heading. */
  weight: number;
}

/** Blends BM25F over the whole document with its best window, and rewards query terms that stand side by side. */
export function matchDocument(query: WeighedQuery, document: SearchDocument): Match {
  const { occurrences, length } = findOccurrences(query, document);
  const title = termsOf(document.title, document.language);
  const named = new Map<string, number>();
  for (const term of title) add(named, term, FIELD_WEIGHTS.title);
  for (const term of new Set(termsOf(document.labels, document.language))) add(named, term, FIELD_WEIGHTS.labels);

  const counts = new Map(named);
  const lengthNorm = 1 - LENGTH_BIAS + (LENGTH_BIAS * length) / Math.max(1, query.averageLength);
  for (const { term, weight } of occurrences) add(counts, term, weight / lengthNorm);

  // Every passage is read under its title and labels.
  const window = bestWindow(query, occurrences, named);
  const pairs = pairScore(query, occurrences, lengthNorm);
  const score = (1 - WINDOW_SHARE) * scoreCounts(query, counts) + WINDOW_SHARE * window.score + PAIR_BONUS * pairs;
  const together = new Set([...named.keys(), ...window.occurrences.map(({ term }) => term)]);
  return { score, line: bestLine(query, window.occurrences), together, found: new Set(counts.keys()) };
}

function add<Key>(counts: Map<Key, number>, key: Key, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

function saturate(count: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION);
}

function scoreCounts({ weights }: WeighedQuery, counts: ReadonlyMap<string, number>): number {
  let score = 0;
  for (const [term, count] of counts) score += (weights.get(term) ?? 0) * saturate(count);
  return score;
}

function findOccurrences(
  { weights }: WeighedQuery,
  { body, language }: SearchDocument,
): { occurrences: Occurrence[]; length: number } {
  const occurrences: Occurrence[] = [];
  const lineAt = lineFinder(body);
  let position = 0;
  let current = { line: -1, weight: 0 };
  const visit = (term: string, offset: number): void => {
    position++;
    if (term === "" || !weights.has(term)) return;
    const line = lineAt(offset) - 1;
    if (line !== current.line) {
      const lineStart = body.lastIndexOf("\n", offset) + 1;
      current = {
        line,
        weight: FIELD_WEIGHTS.body + (headingOn(body.slice(lineStart, lineStart + 10)) ? FIELD_WEIGHTS.headings : 0),
      };
    }
    if (occurrences.length < MAX_OCCURRENCES) occurrences.push({ term, position, line, weight: current.weight });
  };
  scannerOf(language).scan(body, visit, startsOf(weights.keys(), language));
  return { occurrences, length: position };
}

function bestWindow(
  query: WeighedQuery,
  occurrences: readonly Occurrence[],
  named: ReadonlyMap<string, number>,
): { score: number; occurrences: Occurrence[] } {
  const counts = new Map(named);
  let score = scoreCounts(query, counts);
  let best = { score, start: 0, end: 0 };
  const shift = (term: string, step: number): void => {
    const count = counts.get(term) ?? 0;
    counts.set(term, count + step);
    score += (query.weights.get(term) ?? 0) * (saturate(count + step) - saturate(count));
  };
  let start = 0;
  for (const [index, { term, position }] of occurrences.entries()) {
    shift(term, 1);
    for (let first = occurrences[start]; first && first.position <= position - WINDOW_TERMS; first = occurrences[++start])
      shift(first.term, -1);
    if (score > best.score + 1e-9) best = { score, start, end: index + 1 };
  }
  return { score: best.score, occurrences: occurrences.slice(best.start, best.end) };
}

function pairScore({ terms, weights }: WeighedQuery, occurrences: readonly Occurrence[], lengthNorm: number): number {
  const pairs = new Map<string, number>();
  for (const [index, second] of terms.entries()) {
    const first = terms[index - 1];
    if (first !== undefined) pairs.set(`${first} ${second}`, ((weights.get(first) ?? 0) + (weights.get(second) ?? 0)) / 2);
  }
  const counts = new Map<string, number>();
  for (const [index, second] of occurrences.entries()) {
    const first = occurrences[index - 1];
    if (first && second.position - first.position <= PAIR_REACH)
      add(counts, `${first.term} ${second.term}`, 1 / Math.sqrt(lengthNorm));
  }
  let score = 0;
  for (const [pair, weight] of pairs) score += weight * saturate(counts.get(pair) ?? 0);
  return score;
}

/** The line of the window with the most of the question in it. A heading only repeats the topic, so text is preferred. */
function bestLine({ weights }: WeighedQuery, window: readonly Occurrence[]): number {
  let best = { line: 0, score: 0 };
  for (const [line, found] of Map.groupBy(window, (occurrence) => occurrence.line)) {
    const total = [...new Set(found.map(({ term }) => term))].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    const score = total / (found[0]?.weight ?? 1);
    if (score > best.score) best = { line, score };
  }
  return best.line;
}
