import type { Entry } from "./entry.ts";
import { classOf } from "./kinds.ts";
import type { Link } from "./link.ts";

export interface Lookup {
  resolve(from: string, link: Link): string | undefined;
  entry(path: string): Entry | undefined;
  /** The pages that say that they supersede others. */
  successors(): readonly Entry[];
}

/** The last approved page in the chain that starts at a superseded one, or that page itself. */
export function latest(first: Entry, { resolve, entry, successors }: Lookup): Entry {
  const targets = (page: Entry, key: string): (string | undefined)[] =>
    page.links.filter(({ kind }) => kind === key).map((link) => resolve(page.path, link));
  const visited = new Set<string>();
  let page = first;
  while (page.status === "superseded" && !visited.has(page.path)) {
    const { path } = page;
    visited.add(path);
    const next =
      entry(targets(page, "superseded_by")[0] ?? "") ?? successors().find((other) => targets(other, "supersedes").includes(path));
    if (next && classOf(next.status) !== "unapproved") page = next;
  }
  return page;
}
