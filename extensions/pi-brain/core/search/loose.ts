import type { SearchDocument } from "./document.ts";
import { parseQuery } from "./query.ts";
import { matchDocument, rarity, type WeighedQuery } from "./rank.ts";
import { type Passage, passageAt } from "./snippet.ts";
import { termsOf } from "./terms.ts";

/** Ranks documents that no catalog holds, such as the parts of a file, as `ask` would. The best come first. */
export function rankDocuments<Document extends SearchDocument>(
  question: string,
  documents: readonly Document[],
  limit: number,
): (Passage & { document: Document; score: number })[] {
  const { terms } = parseQuery(question);
  const wanted = new Set(terms);
  const containing = new Map<string, number>();
  let length = 0;
  const candidates = documents.filter(({ title, labels, body }) => {
    const all = termsOf(`${title} ${labels} ${body}`);
    const found = new Set(all.filter((term) => wanted.has(term)));
    length += all.length;
    for (const term of found) containing.set(term, (containing.get(term) ?? 0) + 1);
    return found.size > 0;
  });
  const weights = new Map([...containing].map(([term, amount]) => [term, rarity(documents.length, amount)]));
  const query: WeighedQuery = { terms, weights, averageLength: length / documents.length };
  return candidates
    .map((document) => ({ document, ...matchDocument(query, document) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ document, score, line }) => ({ document, score, ...passageAt(query, document, line) }));
}
