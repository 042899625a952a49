import { withCatalog } from "../catalog/open.ts";
import { type Filter, type Hit, search as searchWords } from "../catalog/search.ts";
import type { Home } from "../home/home.ts";

export interface SearchOptions extends Filter {
  limit: number;
}

/** The files of a home that best answer a question, the best first. */
export async function search(home: Home, question: string, { limit, ...filter }: SearchOptions): Promise<{ hits: Hit[] }> {
  return { hits: await withCatalog(home, (catalog) => searchWords(catalog, question, limit, filter)) };
}
