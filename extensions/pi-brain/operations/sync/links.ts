import { BrainError } from "../../core/errors.ts";
import { backlinksOf, type Graph, hubsOf, orphansOf, suggestLinks } from "../../core/links/graph.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { locate } from "../pages/locate.ts";

function list(heading: string, lines: readonly string[], limit = 10): string[] {
  return lines.length === 0 ? [] : [`${heading}:`, ...firstLines(lines, limit, "--json lists all").map((line) => `  ${line}`)];
}

export async function links(context: Context, input: { path?: string }): Promise<Outcome> {
  const home = requireHome(context);
  const { pages, graph } = await withCatalog(home, (catalog) => ({ pages: catalog.pages(), graph: graphOf(catalog) }));
  if (input.path !== undefined) {
    const path = locate(context, home, input.path);
    if (!path) throw new BrainError(`Nothing at ${input.path}. Give a path in the home, such as wiki/org/adrs/name.md.`);
    return linksOf(path, graph);
  }
  const backlinks = backlinksOf(graph);
  const data = {
    edges: graph.edges,
    dead_links: graph.deadLinks,
    orphans: orphansOf(pages, backlinks),
    hubs: hubsOf(backlinks),
    suggestions: suggestLinks(backlinks),
  };
  const text = joinLines(
    `${count(pages.length, "page")}, ${count(data.edges.length, "link")}, ${count(data.dead_links.length, "dead link")}, ${count(data.orphans.length, "orphan")}.`,
    list(
      "Dead links",
      data.dead_links.map(({ source, line, target }) => `${source}:${line} → ${target}`),
    ),
    list("Orphans", data.orphans),
    list(
      "Hubs",
      data.hubs.map(({ path, incoming }) => `${path} (${count(incoming, "backlink")})`),
      5,
    ),
    list(
      "Suggested links",
      data.suggestions.map(({ source, target, via }) => `${source} ↔ ${target} (both link to ${via})`),
      5,
    ),
  );
  return { text, data };
}

function linksOf(path: string, graph: Graph): Outcome {
  const backlinks = graph.edges.filter(({ target }) => target === path);
  const edges = graph.edges.filter(({ source }) => source === path);
  const dead = graph.deadLinks.filter(({ source }) => source === path);
  const text = joinLines(
    `${path}: ${count(backlinks.length, "backlink")}, ${count(edges.length, "link")}.`,
    list(
      "Linked from",
      backlinks.map(({ source, line }) => `${source}:${line}`),
      30,
    ),
    list(
      "Links to",
      edges.map(({ target }) => target),
      30,
    ),
    list(
      "Dead links",
      dead.map(({ line, target }) => `line ${line} → ${target}`),
    ),
  );
  return { text, data: { path, backlinks, edges, dead_links: dead } };
}
