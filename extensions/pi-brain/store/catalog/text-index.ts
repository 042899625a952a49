import type { Period } from "../../core/history/period.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { isElsewhere, OTHER_SCOPE } from "../../core/search/fusion.ts";
import type { Language } from "../../core/search/languages.ts";
import { FIELD_WEIGHTS } from "../../core/search/rank.ts";
import { termsOf } from "../../core/search/terms.ts";
import type { Collection } from "../../core/search/weigh.ts";
import { type Catalog, parseCached } from "./catalog.ts";

const MAX_PHRASE_TERMS = 64;

/** Each list allows any of its values. An empty one allows all. */
export interface Filter {
  scope?: readonly string[];
  kind?: readonly string[];
  status?: readonly string[];
  path?: readonly string[];
  period?: Period | undefined;
  /** The scope at hand. It and the shared ones rank first. */
  near?: string | undefined;
}

/** Terms hold only letters, digits and marks, so quotes are all that they need. */
export const anyTerm = (terms: readonly string[]): string => terms.map((term) => `"${term}"`).join(" OR ");

/** What FTS5 matches a phrase by, in each language of the home. */
export function phraseExpression(catalog: Catalog, phrase: string): string {
  const spellings = collectionOf(catalog).languages.map((language) =>
    termsOf(phrase, language).slice(0, MAX_PHRASE_TERMS).join(" "),
  );
  return anyTerm([...new Set(spellings)]);
}

export const collectionOf = (catalog: Catalog): Collection => catalog.remember(collection);

function collection(catalog: Catalog): Collection {
  const groups = catalog.select<{ language: Language; documents: number; length: number }>(
    "SELECT language, count(*) AS documents, sum(length) AS length FROM files WHERE length IS NOT NULL GROUP BY language",
  );
  const documents = groups.reduce((sum, group) => sum + group.documents, 0);
  const counts = new Map<string, number>();
  return {
    documents,
    averageLength: groups.reduce((sum, { length }) => sum + length, 0) / Math.max(1, documents),
    languages: [...new Set(["english" as const, ...groups.map(({ language }) => language)])],
    containing(term) {
      const sql = "SELECT count(*) AS amount FROM terms WHERE terms MATCH ?";
      if (!counts.has(term)) counts.set(term, catalog.select<{ amount: number }>(sql, anyTerm([term]))[0]?.amount ?? 0);
      return counts.get(term) ?? 0;
    },
    startingWith(prefix, maxLength) {
      const sql = "SELECT json_group_array(word) AS words FROM words WHERE word >= ? AND word < ? AND length(word) <= ?";
      return parseCached(catalog.select<{ words: string }>(sql, prefix, `${prefix}\u{10FFFF}`, maxLength)[0]?.words);
    },
  };
}

function conditionsOf(filter: Filter): [sql: string, ...values: string[]] {
  const columns = (["scope", "kind", "status", "path"] as const).filter((column) => filter[column]?.length);
  const conditions = columns.map((column) => `AND ${column} COLLATE NOCASE IN (SELECT value FROM json_each(?))`);
  const values = columns.map((column) => JSON.stringify(filter[column]));
  const { period } = filter;
  return period
    ? [`${conditions.join(" ")} AND date BETWEEN ? AND ?`, ...values, period.since, period.until]
    : [conditions.join(" "), ...values];
}

export const allowsAll = (filter: Filter): boolean => conditionsOf(filter).length === 1;

export type Listed = Pick<Summary, "path" | "title" | "kind" | "status" | "date" | "seal">;

/** The pages that a filter allows, the newest first. */
export function pagesByDate(catalog: Catalog, filter: Filter): Listed[] {
  const [conditions, ...values] = conditionsOf(filter);
  // One JSON array crosses into JavaScript several times faster than a row for each page.
  const sql = `SELECT json_group_array(json_object('path', path, 'title', title, 'kind', kind, 'status', status, 'date', date, 'seal', seal)
    ORDER BY date DESC, path) AS pages FROM files WHERE type = 'page' ${conditions}`;
  return parseCached(catalog.select<{ pages: string }>(sql, ...values)[0]?.pages);
}

const scopes = (catalog: Catalog): string[] =>
  catalog.select<{ scope: string }>("SELECT DISTINCT scope FROM files").map(({ scope }) => scope);

/** The paths of the files that FTS5 ranks best for an expression. */
export function bestMatches(catalog: Catalog, expression: string, filter: Filter, amount: number): string[] {
  const [conditions, ...values] = conditionsOf(filter);
  const { title, labels, headings, body } = FIELD_WEIGHTS;
  const others = filter.near === undefined ? [] : catalog.remember(scopes).filter((scope) => isElsewhere(scope, filter.near));
  const byPlace = others.length > 0 ? ` * iif(scope IN (${others.map(() => "?")}), ${OTHER_SCOPE}, 1)` : "";
  const sql = `SELECT path FROM terms CROSS JOIN files ON files.id = terms.rowid WHERE terms MATCH ? ${conditions}
    ORDER BY bm25(terms, ${title}, ${labels}, ${headings}, ${body}) * weight${byPlace}, path DESC LIMIT ?`;
  return catalog.select<{ path: string }>(sql, expression, ...values, ...others, amount).map(({ path }) => path);
}

/** The searched files that a filter allows and that the model can read, which knows English only. */
export function englishFiles(catalog: Catalog, filter: Filter = {}): [path: string, digest: string, title: string][] {
  const [conditions, ...values] = conditionsOf(filter);
  const sql = `SELECT json_group_array(json_array(path, digest, title)) AS files FROM files WHERE language = 'english' ${conditions}`;
  return parseCached(catalog.select<{ files: string }>(sql, ...values)[0]?.files);
}

/** What the index knows of a searched file beside its entry. */
interface IndexFacts {
  language: Language;
  bodyStart: number;
  length: number;
  /** The snapshot that names it as the one before. */
  newer: string | null;
}

export function indexFacts(catalog: Catalog, path: string): IndexFacts | undefined {
  const sql = `SELECT language, length, body_start AS bodyStart, (SELECT max(path) FROM files AS newer WHERE newer.replaces = files.path) AS newer
    FROM files WHERE path = ? AND language IS NOT NULL`;
  return catalog.select<IndexFacts>(sql, path)[0];
}
