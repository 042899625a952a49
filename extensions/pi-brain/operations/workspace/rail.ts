import { join } from "node:path";
import type { Edge } from "../../core/links/graph.ts";
import { INDEX } from "../../core/pages/paths.ts";
import { clip } from "../../core/text.ts";
import { reasonOf } from "../../core/why/why.ts";
import { edgesByPath, lineageOf, statesDescent } from "../../core/workspace/lineage.ts";
import { GHOST, LINEAGE, type RailSection, type Reference, referenceTo, TAG } from "../../core/workspace/model.ts";
import { plainNode } from "../../core/workspace/nodes.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readBytes } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";
import { bearingOfPage, pagesBearingOn } from "../why/bearing.ts";
import type { Checkout } from "./checkouts.ts";
import { proseOf } from "./find.ts";
import { type Survey, surveyOf, type Workspace } from "./workspace.ts";

const MAX_ENTRIES = 200;

const edgesOf = (catalog: Catalog): Map<string, Edge[]> => edgesByPath(graphOf(catalog).edges);

/** What surrounds a file, a section for each kind of tie that it has, but for the one of `readGoverned`. */
export async function readRail(workspace: Workspace, id: string): Promise<RailSection[]> {
  let sections: Record<string, Reference[]>;
  if (id.startsWith(GHOST)) {
    const wanting = await workspace.readAll((catalog, survey) =>
      graphOf(catalog).deadLinks.flatMap(({ source, target, line }) =>
        GHOST + target === id ? refer(survey, source, undefined, line) : [],
      ),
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
    sections =
      "space" in location
        ? await withCatalog(space.home, (catalog) => aroundPage(catalog, survey, path))
        : await aroundCode(survey, path, location.checkout);
    const name = "space" in location ? (survey.byPath.get(path)?.title ?? "") : path;
    const tied = (sections.Backlinks ?? sections["Governed by"] ?? []).map((entry) => entry.id);
    sections.Mentions = await mentionsOf(survey, name, [id, ...tied]);
  }
  return toSections(sections);
}

/** The code that a page governs. Finding it can mean reading every file, so the rest of the rail does not wait for it. */
export async function readGoverned(workspace: Workspace, id: string): Promise<RailSection[]> {
  if (id.startsWith(GHOST) || id.startsWith(TAG)) return [];
  const location = await workspace.locate(id);
  if (!("space" in location) || location.space.prefix !== "") return [];
  return toSections({ Governs: await governedCode(location.space.home, location.path, await workspace.checkouts.list()) });
}

function toSections(sections: Record<string, Reference[]>): RailSection[] {
  return Object.entries(sections)
    .map(([title, all]) => ({ title, entries: [...new Map(all.map((entry) => [entry.id, entry])).values()] }))
    .filter(({ entries }) => entries.length > 0)
    .map(({ title, entries }) => ({ title, entries: entries.slice(0, MAX_ENTRIES), total: entries.length }));
}

function refer({ byPath, prefix }: Survey, path: string, detail?: string, line?: number): Reference[] {
  if (path.startsWith("..")) return [];
  return [{ ...referenceTo(byPath.get(path) ?? plainNode(prefix + path, "file"), detail), ...(line && { line }) }];
}

/** A header key says how two pages relate. A link in the text says only that they do. */
const relation = ({ kind, provenance }: Edge): string | undefined =>
  provenance === "frontmatter" && kind !== "sources" && kind !== "related" ? kind.replace("_", " ") : undefined;

function aroundPage(catalog: Catalog, survey: Survey, path: string): Record<string, Reference[]> {
  const node = survey.byPath.get(path);
  if (!node) return {};
  const edgesAt = (page: string): Edge[] => catalog.remember(edgesOf).get(page) ?? [];
  const incoming = edgesAt(path).filter(({ target }) => target === path);
  const outgoing = edgesAt(path).filter(({ source }) => source === path);
  const dead = graphOf(catalog).deadLinks.filter(({ source }) => source === path);
  const lineage = lineageOf(path, edgesAt, (page) => survey.byPath.get(page)?.kind ?? "");
  return {
    [LINEAGE]: lineage.flatMap((page) => {
      const from = edgesAt(page).flatMap((edge) =>
        edge.source === page && statesDescent(edge) ? survey.prefix + edge.target : [],
      );
      return refer(survey, page).map((reference) => ({ ...reference, from }));
    }),
    Links: [
      ...outgoing.flatMap((edge) => refer(survey, edge.target, relation(edge))),
      ...dead.map(({ target, line }) => ({ id: GHOST + target, title: target, detail: `no target, line ${line}` })),
    ],
    Backlinks: incoming.flatMap((edge) =>
      refer(survey, edge.source, undefined, edge.provenance === "body" ? edge.line : undefined),
    ),
    Tags: (node.tags ?? []).map((tag) => ({ id: TAG + tag, title: `#${tag}` })),
  };
}

async function aroundCode(survey: Survey, path: string, checkout: Checkout): Promise<Record<string, Reference[]>> {
  const [bearing = []] = await pagesBearingOn(survey.home, [checkout.scopedFilesOf(path)]);
  return { "Governed by": bearing.flatMap((found) => refer(survey, found.page.path, reasonOf(found))) };
}

/** The files for which `why` gives this page, the closest first. */
async function governedCode(home: Home, path: string, checkouts: readonly Checkout[]): Promise<Reference[]> {
  const files = checkouts.flatMap((checkout) => [...checkout.paths].map((file) => ({ checkout, file })));
  const bearing = await bearingOfPage(
    home,
    path,
    files.map(({ checkout, file }) => checkout.scopedFilesOf(file)),
  );
  return files
    .flatMap((place, index) => [bearing[index] ?? []].flat().map((found) => ({ ...place, found })))
    .sort((a, b) => b.found.score - a.found.score)
    .map(({ checkout, file, found }) => ({ id: `${checkout.id}/${file}`, title: file, detail: reasonOf(found) }));
}

/** Files that name something without linking to it. */
async function mentionsOf(survey: Survey, name: string, knownIds: readonly string[]): Promise<Reference[]> {
  if (name.length < 4) return [];
  const holdsName = (path: string): boolean =>
    readBytes(join(survey.home.root, path))?.toString().toLowerCase().includes(name.toLowerCase()) === true;
  const { hits } = await search(survey.home, `"${name.replace(/["“”„]/g, " ")}"`, {
    limit: MAX_ENTRIES + knownIds.length,
    wordsOnly: true,
  });
  return hits
    .filter(
      ({ path }) =>
        path !== INDEX && !knownIds.includes(survey.prefix + path) && survey.byPath.get(path)?.provenance !== "generated",
    )
    .filter(({ path }) => survey.byPath.has(path) && holdsName(path))
    .flatMap((hit) => refer(survey, hit.path, clip(proseOf(survey.home, hit, name), 120), hit.line));
}
