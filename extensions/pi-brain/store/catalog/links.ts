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
export function existsBeside(catalog: Catalog, answers?: Map<string, boolean>): (path: string) => boolean {
  return (path) => {
    if (/^(?:wiki\/(?!_state\/)|sources\/).*\.md$/.test(path)) return false;
    const exists = hasFile(catalog.home, path);
    answers?.set(path, exists);
    return exists;
  };
}

/** `answers` takes down what the disk said of each path that was looked for there. */
export function newResolver(catalog: Catalog, answers?: Map<string, boolean>): Resolver {
  const aliased = catalog.entries({ type: "page", withKey: "aliases" });
  return createResolver(allPaths(catalog), aliased, existsBeside(catalog, answers));
}

function graph(catalog: Catalog): Graph {
  return buildGraph(catalog.linksByPage(), resolverOf(catalog));
}

const successors = (catalog: Catalog): Entry[] => catalog.entries({ type: "page", withLink: "supersedes" });

/** What it takes to follow a superseded page to its successor. */
export function lookupOf(catalog: Catalog): Lookup {
  return { resolve: resolverOf(catalog), entry: (path) => catalog.entry(path), successors: () => catalog.remember(successors) };
}

export const resolverOf = (catalog: Catalog): Resolver => catalog.remember(newResolver);
export const graphOf = (catalog: Catalog): Graph => catalog.remember(graph);
