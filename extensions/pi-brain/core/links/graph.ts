import type { Entry } from "../pages/entry.ts";
import { findKind } from "../pages/kinds.ts";
import { INDEX } from "../pages/paths.ts";
import { byCodePoint } from "../text.ts";
import type { Resolver } from "./resolve.ts";

export interface Edge {
  source: string;
  /** A path, or for a dead link the target as it was written. */
  target: string;
  kind: string;
  provenance: "body" | "frontmatter";
  line: number;
}

export interface Graph {
  edges: Edge[];
  deadLinks: Edge[];
}

const HUB_LINKS = 3;
const MAX_SUGGESTIONS = 50;
/** Sharing a page that everything links to says nothing about two pages. */
const MAX_TELLING_LINKS = 8;

/** The links that people and agents wrote. Generated lists do not count. */
export function buildGraph(pages: Iterable<Pick<Entry, "path" | "links">>, resolve: Resolver): Graph {
  const graph: Graph = { edges: [], deadLinks: [] };
  for (const { path, links } of pages) {
    const seen = new Set<string>();
    for (const link of links) {
      if (link.generated) continue;
      const resolved = resolve(path, link);
      const target = resolved ?? link.target;
      const key = `${link.kind} ${target}`;
      if (resolved === path || seen.has(key)) continue;
      seen.add(key);
      const provenance = link.inHeader ? "frontmatter" : "body";
      graph[resolved ? "edges" : "deadLinks"].push({ source: path, target, kind: link.kind, provenance, line: link.line });
    }
  }
  return graph;
}

/** For each target, the pages that link to it. */
export function backlinksOf({ edges }: Graph): Map<string, Set<string>> {
  const backlinks = new Map<string, Set<string>>();
  for (const { source, target } of edges) backlinks.set(target, (backlinks.get(target) ?? new Set<string>()).add(source));
  return backlinks;
}

/** Pages that nothing links to. Views are where reading starts, so they need no link. */
export function orphansOf(pages: readonly Pick<Entry, "path" | "kind">[], backlinks: ReadonlyMap<string, unknown>): string[] {
  return pages
    .filter(({ path, kind }) => path !== INDEX && findKind(kind)?.layer !== "view" && !backlinks.has(path))
    .map(({ path }) => path);
}

export function hubsOf(backlinks: ReadonlyMap<string, ReadonlySet<string>>): { path: string; incoming: number }[] {
  return [...backlinks]
    .map(([path, sources]) => ({ path, incoming: sources.size }))
    .filter(({ incoming }) => incoming >= HUB_LINKS)
    .sort((a, b) => b.incoming - a.incoming || byCodePoint(a.path, b.path));
}

export interface Suggestion {
  source: string;
  target: string;
  via: string;
}

/** Pairs of pages that link to the same page but not to each other, those that share the rarest page first. */
export function suggestLinks(backlinks: ReadonlyMap<string, ReadonlySet<string>>): Suggestion[] {
  const suggestions = new Map<string, Suggestion>();
  const shared = [...backlinks].filter(([, sources]) => sources.size <= MAX_TELLING_LINKS).sort((a, b) => a[1].size - b[1].size);
  for (const [via, sources] of shared) {
    for (const source of sources) {
      for (const target of sources) {
        if (source >= target || backlinks.get(source)?.has(target) || backlinks.get(target)?.has(source)) continue;
        if (!suggestions.has(`${source}\n${target}`)) suggestions.set(`${source}\n${target}`, { source, target, via });
        if (suggestions.size === MAX_SUGGESTIONS) return [...suggestions.values()];
      }
    }
  }
  return [...suggestions.values()];
}
