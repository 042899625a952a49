import { headingOn } from "../markdown/patterns.ts";
import type { Summary } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { placeOf } from "../pages/paths.ts";
import type { SearchDocument } from "./document.ts";
import type { Language } from "./languages.ts";
import { scannerOf, sieveFor } from "./terms.ts";
import type { WeighedQuery } from "./weigh.ts";

/** What one occurrence counts for. A heading is also part of the body, so it counts twice. */
export const FIELD_WEIGHTS = { title: 3, labels: 1, headings: 1, body: 1 };
const SATURATION = 1.2;
const LENGTH_BIAS = 0.75;
const WINDOW_TERMS = 48;
const WINDOW_SHARE = 0.4;
/** A page says what it is about at its start: in a summary, or in the problem that it decides. */
const OPENING = { terms: 250, bonus: 0.15 };
const PAIR_BONUS = 0.2;
/** Two terms count as adjacent across this many positions, so that a dropped "of" does not part them. */
const PAIR_REACH = 2.3;
/** The words that the sieve skips are not counted, but reckoned from their length. */
const CHARACTERS_PER_TERM = 6.3;
/** Far fewer saturate any score, and each one takes memory. */
const MAX_OCCURRENCES = 100_000;

export interface Match {
  score: number;
  /** Where the line of the body starts that best answers the question. */
  offset: number;
  /** The question's terms in its title, its labels and its best passage. */
  together: ReadonlySet<string>;
  /** Those anywhere in it. */
  found: ReadonlySet<string>;
  /** It has every term of the question, each next to the one before. */
  isVerbatim: boolean;
}

/** How far a file's standing lowers its score: enough to rank below an equally good approved page, and no further. */
export function standingWeight({ path, type, status, seal }: Summary): number {
  if (classOf(status) === "past") return 0.7;
  if (type === "inbox" || classOf(status) === "unapproved" || (type === "page" && placeOf(path).suggestion)) return 0.92;
  if (seal === "missing" || seal === "broken") return 0.99;
  return seal === "valid" ? 1 : 0.98;
}

/** One term of the question, and its counts in the document at hand. */
interface Tally {
  term: string;
  worth: number;
  /** In the title and the labels, under which every passage is read. */
  named: number;
  /** In the body, where a heading counts for more. */
  body: number;
  opening: number;
  window: number;
  /** How often it follows each term that it follows in the question. */
  after: Map<Tally, number>;
}

interface Occurrence {
  tally: Tally;
  position: number;
  line: Line;
}

interface Line {
  start: number;
  end: number;
  /** What an occurrence on it counts for. */
  weight: number;
}

/** `length` is the number of terms in the body. */
export type Matcher = (document: SearchDocument, length: number) => Match;

/** Blends BM25F over the whole document with its best window, and rewards query terms that open it or stand side by side. */
export function matcherFor(query: WeighedQuery): Matcher {
  const sieves = new Map<Language | undefined, RegExp>();
  return (document, length) => {
    const { language } = document;
    const sieve = sieves.get(language) ?? sieveFor(query.weights.keys(), language);
    sieves.set(language, sieve);
    const tallies = talliesOf(query, document, sieve);
    const occurrences = findOccurrences(tallies, document, sieve);
    const window = bestWindow(occurrences);

    const all = [...tallies.values()];
    const lengthNorm = 1 - LENGTH_BIAS + (LENGTH_BIAS * length) / Math.max(1, query.averageLength);
    let score = WINDOW_SHARE * window.gain;
    for (const { worth, named, body, opening, after } of all) {
      const whole = saturate(named + body / lengthNorm);
      score += worth * ((1 - WINDOW_SHARE) * whole + WINDOW_SHARE * saturate(named) + OPENING.bonus * saturate(named + opening));
      for (const [first, times] of after)
        score += (PAIR_BONUS * (first.worth + worth) * saturate(times / Math.sqrt(lengthNorm))) / 2;
    }
    const inWindow = new Set(window.occurrences.map(({ tally }) => tally));
    const termsWhere = (has: (tally: Tally) => boolean): Set<string> => new Set(all.filter(has).map(({ term }) => term));
    const found = termsWhere(({ named, body }) => named + body > 0);
    return {
      score,
      offset: bestLine(window.occurrences),
      together: termsWhere((tally) => tally.named > 0 || inWindow.has(tally)),
      found,
      isVerbatim: query.terms.every((term) => found.has(term)) && all.every(({ after }) => ![...after.values()].includes(0)),
    };
  };
}

function saturate(count: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION);
}

function talliesOf({ weights, terms }: WeighedQuery, document: SearchDocument, sieve: RegExp): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const [title, labels] = [document.title, document.labels].map((text) => scannerOf(document.language).terms(text, sieve));
  for (const [term, worth] of weights) {
    const inTitle = title?.filter((other) => other === term).length ?? 0;
    const named = inTitle * FIELD_WEIGHTS.title + (labels?.includes(term) ? FIELD_WEIGHTS.labels : 0);
    tallies.set(term, { term, worth, named, body: 0, opening: 0, window: named, after: new Map() });
  }
  for (const [index, term] of terms.entries()) {
    const first = tallies.get(terms[index - 1] ?? "");
    if (first) tallies.get(term)?.after.set(first, 0);
  }
  return tallies;
}

/** Counts the question's terms in the body, and lists where they are. */
function findOccurrences(tallies: ReadonlyMap<string, Tally>, { body, language }: SearchDocument, sieve: RegExp): Occurrence[] {
  const occurrences: Occurrence[] = [];
  let [position, lastEnd] = [0, 0];
  let last: Occurrence | undefined;
  const visit = (term: string, start: number, end: number): void => {
    position += 1 + Math.max(0, start - lastEnd - 1) / CHARACTERS_PER_TERM;
    lastEnd = end;
    const tally = tallies.get(term);
    if (!tally || occurrences.length === MAX_OCCURRENCES) return;
    const line = last && start < last.line.end ? last.line : lineAt(body, start);
    tally.body += line.weight;
    if (position <= OPENING.terms) tally.opening++;
    const times = last && position - last.position <= PAIR_REACH ? tally.after.get(last.tally) : undefined;
    if (last && times !== undefined) tally.after.set(last.tally, times + 1);
    last = { tally, position, line };
    occurrences.push(last);
  };
  scannerOf(language).scan(body, visit, sieve);
  return occurrences;
}

function lineAt(body: string, offset: number): Line {
  const start = body.lastIndexOf("\n", offset) + 1;
  const weight = FIELD_WEIGHTS.body + (headingOn(body.slice(start, start + 10)) ? FIELD_WEIGHTS.headings : 0);
  return { start, end: body.indexOf("\n", offset) + 1 || body.length, weight };
}

/** The window that adds most to what the title and the labels score by themselves. */
function bestWindow(occurrences: readonly Occurrence[]): { gain: number; occurrences: Occurrence[] } {
  let best = { gain: 0, start: 0, end: 0 };
  let [gain, start, end] = [0, 0, 0];
  const shift = (tally: Tally, step: number): void => {
    gain += tally.worth * (saturate(tally.window + step) - saturate(tally.window));
    tally.window += step;
  };
  for (const { tally, position } of occurrences) {
    shift(tally, 1);
    end++;
    for (let first = occurrences[start]; first && first.position <= position - WINDOW_TERMS; first = occurrences[++start])
      shift(first.tally, -1);
    if (gain > best.gain + 1e-9) best = { gain, start, end };
  }
  return { gain: best.gain, occurrences: occurrences.slice(best.start, best.end) };
}

/** The start of the window's line with the most of the question in it. A heading only repeats the topic, so text is preferred. */
function bestLine(window: readonly Occurrence[]): number {
  let best = { start: 0, score: 0 };
  for (const [{ start, weight }, found] of Map.groupBy(window, ({ line }) => line)) {
    const score = [...new Set(found.map(({ tally }) => tally))].reduce((sum, { worth }) => sum + worth, 0) / weight;
    if (score > best.score) best = { start, score };
  }
  return best.start;
}
