import { join } from "node:path";
import type { Edge } from "../../core/links/graph.ts";
import { INDEX } from "../../core/pages/paths.ts";
import { appliesIn } from "../../core/rules/rules.ts";
import { clip } from "../../core/text.ts";
import { lineageOf } from "../../core/workspace/lineage.ts";
import { GHOST, type RailSection, type Reference, referenceTo, TAG } from "../../core/workspace/model.ts";
import { plainNode } from "../../core/workspace/nodes.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { readBytes } from "../../store/disk/files.ts";
import { search } from "../../store/search/search.ts";
import { findGoverningPages } from "../why/why.ts";
import type { Checkout } from "./checkouts.ts";
import { type Survey, surveyOf, type Workspace } from "./workspace.ts";

const MAX_ENTRIES = 200;
const MAX_MENTIONS = 12;

function edgesByPath(catalog: Catalog): Map<string, Edge[]> {
  const edges = new Map<string, Edge[]>();
  for (const edge of graphOf(catalog).edges) {
    for (const path of [edge.source, edge.target]) edges.get(path)?.push(edge) ?? edges.set(path, [edge]);
  }
  return edges;
}

/** What surrounds a file, a section for each kind of tie that it has. */
export async function readRail(workspace: Workspace, id: string): Promise<RailSection[]> {
  const checkouts = await workspace.checkouts.list();
  let sections: Record<string, Reference[]>;
  if (id.startsWith(GHOST)) {
    const wanting = await workspace.readAll((catalog, survey) =>
      graphOf(catalog).deadLinks.flatMap(({ source, target }) => (GHOST + target === id ? refer(survey, source) : [])),
    );
    sections = { Backlinks: wanting.flat() };
  } else if (id.startsWith(TAG)) {
    const tagged = await workspace.readAll((_catalog, { nodes }) =>
      nodes.filter(({ tags }) => tags?.includes(id.slice(TAG.length))),
    );
    sections = { Tagged: tagged.flat().map((node) => referenceTo(node)) };
  } else {
    const location = await workspace.locate(id);
    const space = "space" in location ? location.space : workspace.team && { prefix: "", home: workspace.team };
    if (!space) return [];
    const { path } = location;
    const survey = await withCatalog(space.home, (catalog) => surveyOf(catalog, space));
    sections = await withCatalog(space.home, (catalog) =>
      "space" in location
        ? aroundPage(catalog, survey, path, space.prefix === "" ? checkouts : [])
        : aroundCode(catalog, survey, path, location.checkout),
    );
    const name = "space" in location ? (survey.byPath.get(path)?.title ?? "") : path;
    const tied = (sections.Backlinks ?? sections["Governed by"] ?? []).map((entry) => entry.id);
    sections.Mentions = await mentionsOf(survey, name, [id, ...tied]);
  }
  return Object.entries(sections)
    .map(([title, all]) => ({ title, entries: [...new Map(all.map((entry) => [entry.id, entry])).values()] }))
    .filter(({ entries }) => entries.length > 0)
    .map(({ title, entries }) => ({ title, entries: entries.slice(0, MAX_ENTRIES), total: entries.length }));
}

function refer({ byPath, prefix }: Survey, path: string, detail?: string): Reference[] {
  return path.startsWith("..") ? [] : [referenceTo(byPath.get(path) ?? plainNode(prefix + path, "file"), detail)];
}

/** A header key says how two pages relate. A link in the text says only that they do. */
const relation = ({ kind, provenance }: Edge): string | undefined =>
  provenance === "frontmatter" && kind !== "sources" && kind !== "related" ? kind.replace("_", " ") : undefined;

function aroundPage(catalog: Catalog, survey: Survey, path: string, checkouts: readonly Checkout[]): Record<string, Reference[]> {
  const node = survey.byPath.get(path);
  if (!node) return {};
  const edgesAt = (page: string): Edge[] => catalog.remember(edgesByPath).get(page) ?? [];
  const incoming = edgesAt(path).filter(({ target }) => target === path);
  const outgoing = edgesAt(path).filter(({ source }) => source === path);
  const dead = graphOf(catalog).deadLinks.filter(({ source }) => source === path);
  const lineage = lineageOf(path, edgesAt, (page) => survey.byPath.get(page)?.kind ?? "");
  return {
    "From pitch to record": lineage.flatMap((page) => refer(survey, page)),
    Links: [
      ...outgoing.flatMap((edge) => refer(survey, edge.target, relation(edge))),
      ...dead.map(({ target, line }) => ({ id: GHOST + target, title: target, detail: `no target, line ${line}` })),
    ],
    Backlinks: incoming.flatMap((edge) => refer(survey, edge.source)),
    Governs: governedCode(catalog, path, checkouts),
    Tags: (node.tags ?? []).map((tag) => ({ id: TAG + tag, title: `#${tag}` })),
  };
}

function aroundCode(catalog: Catalog, survey: Survey, path: string, checkout: Checkout): Record<string, Reference[]> {
  const governing = findGoverningPages(catalog, checkout.scopedFilesOf(path)).map(({ page }) => page.path);
  return { "Governed by": governing.flatMap((page) => refer(survey, page)) };
}

function governedCode(catalog: Catalog, path: string, checkouts: readonly Checkout[]): Reference[] {
  const rule = rulesOf(catalog).find(({ page }) => page.path === path);
  if (!rule) return [];
  const governs = (file: string): boolean => rule.constrains(file) || rule.authorizes(file) || rule.implements(file);
  return checkouts
    .filter(({ scopedFilesOf }) => scopedFilesOf("").some((scoped) => scoped.path === "" && appliesIn(rule, scoped)))
    .flatMap(({ id, paths }) => [...paths].filter(governs).map((file) => ({ id: `${id}/${file}`, title: file })));
}

/** Files that name something without linking to it. */
async function mentionsOf(survey: Survey, name: string, knownIds: readonly string[]): Promise<Reference[]> {
  if (name.length < 4) return [];
  const holdsName = (path: string): boolean =>
    readBytes(join(survey.home.root, path))?.toString().toLowerCase().includes(name.toLowerCase()) === true;
  const { hits } = await search(survey.home, `"${name.replace(/["“”„]/g, " ")}"`, { limit: MAX_MENTIONS });
  return hits
    .filter(
      ({ path }) =>
        path !== INDEX && !knownIds.includes(survey.prefix + path) && survey.byPath.get(path)?.provenance !== "generated",
    )
    .filter(({ path }) => survey.byPath.has(path) && holdsName(path))
    .flatMap(({ path, snippet }) => refer(survey, path, clip(snippet, 120)));
}
