import { buildGraph, type Graph } from "../../core/links/graph.ts";
import { createResolver, type Resolver } from "../../core/links/resolve.ts";
import type { Entry } from "../../core/pages/entry.ts";
import type { Lookup } from "../../core/pages/succession.ts";
import { hasFile } from "../home/files.ts";
import { type Catalog, parseCached } from "./catalog.ts";

export function allPaths(catalog: Catalog): string[] {
  return parseCached(catalog.select<{ paths: string }>("SELECT json_group_array(path) AS paths FROM files")[0]?.paths ?? "[]");
}

/** Whether something that the catalog does not hold, such as a folder or the README, is at a path. */
export function existsBeside(catalog: Catalog): (path: string) => boolean {
  return (path) => !/^(?:wiki\/(?!_state\/)|sources\/).*\.md$/.test(path) && hasFile(catalog.home, path);
}

function resolver(catalog: Catalog): Resolver {
  const aliased = catalog.entries({ type: "page", withKey: "aliases" });
  return createResolver(allPaths(catalog), aliased, existsBeside(catalog));
}

function graph(catalog: Catalog): Graph {
  return buildGraph(catalog.linksByPage(), resolverOf(catalog));
}

const successors = (catalog: Catalog): Entry[] => catalog.entries({ type: "page", withLink: "supersedes" });

/** What it takes to follow a superseded page to its successor. */
export function lookupOf(catalog: Catalog): Lookup {
  return { resolve: resolverOf(catalog), entry: (path) => catalog.entry(path), successors: () => catalog.remember(successors) };
}

export const resolverOf = (catalog: Catalog): Resolver => catalog.remember(resolver);
export const graphOf = (catalog: Catalog): Graph => catalog.remember(graph);
