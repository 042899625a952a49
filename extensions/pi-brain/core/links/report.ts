import type { Summary } from "../pages/entry.ts";
import { pageId } from "../pages/paths.ts";
import { backlinksOf, type Edge, type Graph, hubsOf, orphansOf, type Suggestion, suggestLinks } from "./graph.ts";

export const LINKS_FILE = "wiki/_state/links.json";

export interface LinkReport {
  edges: Edge[];
  dead_links: Edge[];
  orphans: string[];
  hubs: { path: string; incoming: number }[];
  suggestions: Suggestion[];
}

export function reportOn(pages: readonly Summary[], graph: Graph): LinkReport {
  const backlinks = backlinksOf(graph);
  return {
    edges: graph.edges,
    dead_links: graph.deadLinks,
    orphans: orphansOf(pages, backlinks),
    hubs: hubsOf(backlinks),
    suggestions: suggestLinks(backlinks),
  };
}

/** `links.json` as the earlier tool wrote it, for the scripts that read it. */
export function formatLinksFile(pages: readonly Summary[], report: LinkReport, now: Date): string {
  const belowWiki = (path: string): string => path.replace(/^wiki\//, "");
  const byIds = (link: Edge | Suggestion): object => ({ ...link, source: pageId(link.source), target: pageId(link.target) });
  const file = {
    generated_at: now.toISOString(),
    node_count: pages.length,
    edge_count: report.edges.length,
    nodes: pages.map(({ path, kind, status, confidence, title }) => ({
      path: belowWiki(path),
      kind,
      status,
      confidence,
      title,
    })),
    edges: report.edges.map(byIds),
    orphans: report.orphans.map(belowWiki),
    hubs: report.hubs.map(({ path, incoming }) => ({ path: belowWiki(path), incoming })),
    dead_links: report.dead_links.map(byIds),
    suggestions: report.suggestions.map((suggestion) => ({ ...byIds(suggestion), via: [pageId(suggestion.via)] })),
  };
  return `${JSON.stringify(file, undefined, 2)}\n`;
}
