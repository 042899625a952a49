import { join } from "node:path";
import type { Entry } from "../../core/pages/entry.ts";
import { labelsOf, searchDocument } from "../../core/search/document.ts";
import { parseQuery } from "../../core/search/query.ts";
import { FIELD_WEIGHTS, matchDocument, rarity, standingWeight, type WeighedQuery } from "../../core/search/rank.ts";
import { type Passage, passageAt } from "../../core/search/snippet.ts";
import { byCodePoint } from "../../core/text.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { withCatalog } from "../catalog/open.ts";
import { readBytes } from "../disk/files.ts";
import type { Home } from "../home/home.ts";

const CANDIDATES = 24;
/** A pasted page has hundreds of terms. The rarest say what it is about. */
const MAX_TERMS = 40;

/** FTS5 scores every file that holds any term. In a large home the commonest terms are left to the reranking. */
const MAX_SCORED_MATCHES = 40_000;
const MIN_LEADING_TERMS = 2;

interface Candidate {
  path: string;
  /** A newer snapshot names it as the one before. */
  replaced: number;
}

/** Each list allows any of its values. An empty one allows all. */
export interface Filter {
  scope?: readonly string[];
  kind?: readonly string[];
  status?: readonly string[];
}

export interface Hit extends Entry, Passage {
  score: number;
}

/** The files of a home that best answer a question, the best first. */
export async function search(home: Home, question: string, options: Filter & { limit: number }): Promise<{ hits: Hit[] }> {
  return { hits: await withCatalog(home, (catalog) => searchWords(catalog, question, options.limit, options)) };
}

/** FTS5 picks candidates, and `core/search` reranks them from the files themselves. */
function searchWords(catalog: Catalog, question: string, limit: number, filter: Filter): Hit[] {
  const { terms, phrases } = parseQuery(question);
  const { query, leading } = weigh(catalog, terms);
  if (query.weights.size === 0) return [];

  const anyOf = (some: readonly string[]): string => some.map(quote).join(" OR ");
  const anyTerm = anyOf([...query.weights.keys()]);
  const amount = Math.max(CANDIDATES, limit + 10);
  // A phrase narrows the search, unless nothing holds it.
  const required = phrases
    .slice(0, 8)
    .map((phrase) => quote(phrase.slice(0, 64).join(" ")))
    .filter((phrase) => countMatches(catalog, phrase) > 0);
  const exact = required.length > 0 ? candidates(catalog, `(${anyTerm}) AND ${required.join(" AND ")}`, filter, amount) : [];
  const broad = (): Candidate[] => {
    const found = candidates(catalog, anyOf(leading), filter, amount);
    return found.length < amount && leading.length < query.weights.size ? candidates(catalog, anyTerm, filter, amount) : found;
  };
  return (exact.length > 0 ? exact : broad())
    .flatMap(({ path, replaced }) => {
      const entry = catalog.entry(path);
      const text = readBytes(join(catalog.home.root, path))?.toString();
      if (!entry || text === undefined) return [];
      const page = replaced ? { ...entry, status: "superseded" } : entry;
      const document = searchDocument(page.title, labelsOf(path, page.fields), text);
      const { score, line } = matchDocument(query, document);
      return [{ page, document, line, score: score * standingWeight(page) }];
    })
    .sort((a, b) => b.score - a.score || byCodePoint(a.page.path, b.page.path))
    .slice(0, limit)
    .map(({ page, document, line, score }) => ({
      ...page,
      ...passageAt(query, document, line),
      score: Number(score.toPrecision(5)),
    }));
}

/** Terms hold only letters, digits and marks, so quotes are all that they need. */
const quote = (term: string): string => `"${term}"`;

function countMatches(catalog: Catalog, expression: string): number {
  return (
    catalog.select<{ amount: number }>("SELECT count(*) AS amount FROM terms WHERE terms MATCH ?", expression)[0]?.amount ?? 0
  );
}

function collectionSize(catalog: Catalog): { documents: number; averageLength: number } {
  const [size] = catalog.select<{ documents: number; averageLength: number }>(
    "SELECT count(length) AS documents, avg(length) AS averageLength FROM files",
  );
  return size ?? { documents: 0, averageLength: 0 };
}

/** `leading` are the rarest terms, as many as can pick candidates cheaply. */
function weigh(catalog: Catalog, terms: readonly string[]): { query: WeighedQuery; leading: string[] } {
  const { documents, averageLength } = catalog.remember(collectionSize);
  const rarest = [...new Set(terms)]
    .map((term) => ({ term, containing: countMatches(catalog, quote(term)) }))
    .filter(({ containing }) => containing > 0)
    .sort((a, b) => a.containing - b.containing)
    .slice(0, MAX_TERMS);
  const weights = new Map(rarest.map(({ term, containing }) => [term, rarity(documents, containing)]));
  let matches = 0;
  const leading = rarest.filter(({ containing }, index) => {
    matches += containing;
    return index < MIN_LEADING_TERMS || matches <= MAX_SCORED_MATCHES;
  });
  return { query: { terms, averageLength, weights }, leading: leading.map(({ term }) => term) };
}

function candidates(catalog: Catalog, expression: string, filter: Filter, amount: number): Candidate[] {
  const columns = (["scope", "kind", "status"] as const).filter((column) => filter[column]?.length);
  const conditions = columns.map((column) => `AND ${column} COLLATE NOCASE IN (SELECT value FROM json_each(?))`);
  const { title, labels, headings, body } = FIELD_WEIGHTS;
  return catalog.select(
    `SELECT path, EXISTS (SELECT 1 FROM files AS newer WHERE newer.replaces = best.path) AS replaced FROM (
       SELECT path FROM terms CROSS JOIN files ON files.id = terms.rowid WHERE terms MATCH ? ${conditions.join(" ")}
       ORDER BY bm25(terms, ${title}, ${labels}, ${headings}, ${body}) * weight, path DESC LIMIT ?
     ) AS best`,
    expression,
    ...columns.map((column) => JSON.stringify(filter[column])),
    amount,
  );
}
