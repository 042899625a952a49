import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import type { Graph } from "../../core/links/graph.ts";
import { formatLinksFile, LINKS_FILE, type LinkReport, reportOn } from "../../core/links/report.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { locateByName } from "../pages/locate.ts";

/** Written only on request, since two branches' copies of this file always conflict. */
const STALE_NOTICE = `${LINKS_FILE} was left as it is. \`links --write\` refreshes it.`;

function list(heading: string, lines: readonly string[], limit = 10): string[] {
  return lines.length === 0 ? [] : [`${heading}:`, ...firstLines(lines, limit, "--json lists all").map((line) => `  ${line}`)];
}

export async function links(context: Context, input: { path?: string; write?: boolean }): Promise<Outcome> {
  const home = requireHome(context);
  const { pages, graph } = await withCatalog(home, (catalog) => ({ pages: catalog.pageSummaries(), graph: graphOf(catalog) }));
  if (input.path !== undefined) {
    const path = locateByName(context, home, input.path);
    if (!path) throw new BrainError(`Nothing at ${input.path}. Give a path in the home, such as wiki/org/adrs/name.md.`);
    return linksOf(path, graph);
  }
  const data = reportOn(pages, graph);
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
    input.write ? await writeLinksFile(context, home, pages, data) : hasFile(home, LINKS_FILE) && STALE_NOTICE,
  );
  return { text, data };
}

async function writeLinksFile(context: Context, home: Home, pages: readonly Summary[], report: LinkReport): Promise<string> {
  const { applyChanges } = await late(() => import("../../store/write/apply.ts"));
  await applyChanges(home, [{ path: LINKS_FILE, amend: () => formatLinksFile(pages, report, context.now()), verbatim: true }]);
  return `Wrote ${LINKS_FILE}.`;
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
