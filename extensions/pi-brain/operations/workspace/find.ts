import { backlinksOf, orphansOf } from "../../core/links/graph.ts";
import { passageAt } from "../../core/markdown/html/passage.ts";
import { isMarkdown } from "../../core/pages/paths.ts";
import { type Links, type Reference, referenceTo, type ViewNode } from "../../core/workspace/model.ts";
import { filterNodes } from "../../core/workspace/tree.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";
import { surveyOf, type Workspace } from "./workspace.ts";

/** How many names are offered for each passage. */
const NAME_SHARE = 0.6;
const MAX_FAULTS = 1000;

/** A hit's passage as the page shows it: without marks, and without a comment that opened lines before. */
export function proseOf(
  home: Home,
  { path, line, snippet }: { path: string; line: number; snippet: string },
  question: string,
): string {
  return isMarkdown(path) ? passageAt(readHomeBytes(home, path)?.toString() ?? "", line, question) : snippet;
}

/** Ranked passages, as `ask` gives them. Names follow, which finds code. */
export async function find(workspace: Workspace, text: string, limit = 10): Promise<Reference[]> {
  if (text.trim() === "") return [];
  const named = (nodes: readonly ViewNode[]): Reference[] =>
    filterNodes(nodes, { text })
      .sort((a, b) => a.title.length - b.title.length)
      .slice(0, Math.ceil(limit * NAME_SHARE))
      .map((node) => referenceTo(node, ""));
  const homes = await Promise.all(
    workspace.spaces.map(async (space) => {
      const { hits } = await search(space.home, text, { limit, halfTyped: true });
      const { byPath, nodes } = await withCatalog(space.home, (catalog) => surveyOf(catalog, space));
      const passages = hits.flatMap((hit) => {
        const node = byPath.get(hit.path);
        return node ? [{ ...referenceTo(node, proseOf(space.home, hit, text)), line: hit.line }] : [];
      });
      return { names: named(nodes), passages };
    }),
  );
  const code = (await workspace.checkouts.list()).flatMap(({ nodes }) => named(nodes));
  const passages = homes.flatMap((found) => found.passages);
  const names = [...homes.flatMap((found) => found.names), ...code];
  const rest = names.filter(({ id }) => !passages.some((passage) => passage.id === id));
  // The best passages lead, but a long list of weak ones must not bury a file that has the very name.
  return [...passages.slice(0, 3), ...rest, ...passages.slice(3)];
}

/** Every link between files, with the links that lead nowhere and the pages that nothing leads to. */
export async function readLinks(workspace: Workspace): Promise<Links> {
  const homes = await workspace.readAll((catalog, { prefix, byPath }) => {
    const graph = graphOf(catalog);
    const refer = (path: string, detail?: string, line?: number): Reference[] => {
      const node = byPath.get(path);
      return node ? [{ ...referenceTo(node, detail), ...(line && { line }) }] : [];
    };
    return {
      edges: graph.edges
        .filter(({ target }) => byPath.has(target))
        .map(({ source, target }): [string, string] => [prefix + source, prefix + target]),
      dead: graph.deadLinks.flatMap(({ source, target, line }) => refer(source, `line ${line} → ${target}`, line)),
      orphans: orphansOf(catalog.pageSummaries(), backlinksOf(graph)).flatMap((path) => refer(path)),
    };
  });
  const faults = {
    "Dead links": homes.flatMap(({ dead }) => dead),
    "Pages that nothing links to": homes.flatMap(({ orphans }) => orphans),
  };
  return {
    edges: homes.flatMap(({ edges }) => edges),
    health: Object.entries(faults).map(([title, all]) => ({ title, entries: all.slice(0, MAX_FAULTS), total: all.length })),
  };
}
