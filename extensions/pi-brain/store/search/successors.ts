import type { Entry } from "../../core/pages/entry.ts";
import { latest } from "../../core/pages/succession.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { lookupOf } from "../catalog/links.ts";
import { indexFacts } from "../catalog/text-index.ts";

/** The path of the page or the snapshot that now stands in a superseded one's place. */
export function successorOf(catalog: Catalog, page: Entry): string | undefined {
  if (page.status !== "superseded") return undefined;
  // A set visits what is added to it on the way, and nothing twice.
  const chain = new Set([page.type === "source" ? page.path : latest(page, lookupOf(catalog)).path]);
  for (const path of chain) chain.add(indexFacts(catalog, path)?.newer ?? path);
  return [...chain].filter((path) => path !== page.path).at(-1);
}
