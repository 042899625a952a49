import { bodyLineAt, type SearchDocument } from "./document.ts";
import { parseQuery } from "./query.ts";
import { matcherFor } from "./rank.ts";
import { type Passage, passageAt } from "./snippet.ts";
import { termsOf } from "./terms.ts";
import { weighQuery } from "./weigh.ts";

const SPARE_CANDIDATES = 200;

/** Ranks documents that no catalog holds, such as the parts of a file, as `ask` would. The best come first. */
export function rankDocuments<Document extends SearchDocument>(
  question: string,
  documents: readonly Document[],
  limit: number,
): (Passage & { document: Document; score: number })[] {
  const wanted = new Set(termsOf(question));
  const containing = new Map<string, number>();
  let length = 0;
  const matching = documents.flatMap((document) => {
    const all = termsOf(`${document.title} ${document.labels} ${document.body}`);
    const counts = new Map<string, number>();
    for (const term of all) if (wanted.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const term of counts.keys()) containing.set(term, (containing.get(term) ?? 0) + 1);
    length += all.length;
    return counts.size > 0 ? [{ document, counts, length: all.length }] : [];
  });
  const collection = {
    documents: documents.length,
    averageLength: length / documents.length,
    languages: ["english"] as const,
    containing: (term: string) => containing.get(term) ?? 0,
    startingWith: () => [],
  };
  const query = weighQuery(parseQuery(question).words, collection);
  // As in the catalog, a plain BM25 picks the candidates, since the full ranking reads each one again.
  const rough = ({ counts, length: own }: (typeof matching)[number]): number =>
    [...counts].reduce(
      (sum, [term, times]) => sum + ((query.weights.get(term) ?? 0) * times) / (times + 0.3 + own / query.averageLength),
      0,
    );
  const match = matcherFor(query);
  return matching
    .map((found) => ({ ...found, score: rough(found) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit + SPARE_CANDIDATES)
    .map(({ document, length: own }) => ({ document, ...match(document, own) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ document, score, offset }) => ({
      document,
      score,
      ...passageAt(query, document, bodyLineAt(document, offset)),
    }));
}
