import { withoutForgotten } from "../../core/forgetting/marks.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { labelsOf, type SearchDocument, searchDocument } from "../../core/search/document.ts";
import { namesAskedBy } from "../../core/search/names.ts";
import type { Query } from "../../core/search/query.ts";
import type { WeighedQuery } from "../../core/search/weigh.ts";
import { readLog } from "../branches/read.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { anyTerm, bestMatches, collectionOf, type Filter, indexFacts, phraseExpression } from "../catalog/text-index.ts";
import { readHomeBytes } from "../home/files.ts";

/** FTS5 scores every file that holds any term. In a large home the commonest terms are left to the reranking. */
const MAX_SCORED_MATCHES = 40_000;
/** So is a term in this many files and this share of all. It hardly moves a file, and each file that has it costs time. */
const COMMONPLACE = { files: 2000, share: 0.2 };
const MIN_LEADING_TERMS = 2;
const MAX_REPEATS = 4;
const MAX_PHRASES = 8;
const MAX_NAMESAKES = 10;

export interface Candidates {
  paths: string[];
  /** Those that hold a quoted phrase. */
  quoting: ReadonlySet<string>;
  /** Whether any file has the question for a name. */
  isName: boolean;
}

/** The files that are worth reading for a question, by FTS5's own ranking. A phrase narrows them only when it is the whole question. */
export function findCandidates(
  catalog: Catalog,
  query: Query,
  weighed: WeighedQuery,
  filter: Filter,
  amount: number,
): Candidates {
  const { containing, documents } = collectionOf(catalog);
  const best = (expression: string, limit = amount): string[] =>
    expression ? bestMatches(catalog, expression, filter, limit) : [];
  const rarestFirst = [...weighed.weights.keys()].sort((a, b) => containing(a) - containing(b));
  // FTS5 counts a term once for each time that it is named.
  const repeats = Map.groupBy(weighed.terms, (term) => term);
  const expressionOf = (terms: string[]): string =>
    anyTerm(terms.flatMap((term) => repeats.get(term)?.slice(0, MAX_REPEATS) ?? term));
  const commonplace = Math.max(COMMONPLACE.files, COMMONPLACE.share * documents);
  let matches = 0;
  const leading = rarestFirst.filter((term, index) => {
    matches += containing(term);
    return index < MIN_LEADING_TERMS || (matches <= MAX_SCORED_MATCHES && containing(term) < commonplace);
  });

  const named = best(anyTerm(namesAskedBy(query.text)), MAX_NAMESAKES);
  const isName = named.length > 0;
  const phrases = query.phrases.slice(0, MAX_PHRASES).map((phrase) => phraseExpression(catalog, phrase));
  const quoting =
    phrases.length > 0 && leading.length > 0 ? best(`(${phrases.join(" OR ")}) AND (${expressionOf(leading)})`) : [];
  if (query.isPhrase && quoting.length > 0) return { paths: quoting, quoting: new Set(quoting), isName };
  const found = best(expressionOf(leading));
  const more = found.length < amount && leading.length < rarestFirst.length ? best(expressionOf(rarestFirst)) : [];
  return { paths: [...named, ...quoting, ...found, ...more], quoting: new Set(quoting), isName };
}

export interface OpenFile {
  /** A snapshot that a newer one replaces has the status `superseded`. */
  page: Entry;
  text: string;
  document: SearchDocument;
  /** The number of terms in its body. */
  length: number;
}

/** A file as search reads it, or `undefined` if it has just gone. */
export function openFile(catalog: Catalog, path: string): OpenFile | undefined {
  const [entry, facts] = [catalog.entry(path), indexFacts(catalog, path)];
  const stored = facts && readHomeBytes(catalog.home, path)?.toString();
  if (!entry || !facts || stored === undefined) return undefined;
  // A merge can bring forgotten items back, which stay in the file until the next write.
  const text = entry.type === "inbox" ? withoutForgotten(stored, readLog(catalog.home)).inbox : stored;
  const document = {
    ...searchDocument(entry.title, labelsOf(path, entry.fields), text, facts.bodyStart),
    language: facts.language,
  };
  return { page: facts.newer ? { ...entry, status: "superseded" } : entry, text, document, length: facts.length };
}
