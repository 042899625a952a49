import { digestOf } from "../../core/digest.ts";
import { parseInbox } from "../../core/inbox/items.ts";
import { distinctLinks } from "../../core/links/extract.ts";
import { buildGraph, type Edge } from "../../core/links/graph.ts";
import { createResolver, type Relocation } from "../../core/links/resolve.ts";
import { withFolders } from "../../core/moves/folders.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { INBOX, isMarkdown } from "../../core/pages/paths.ts";
import { splitLines } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import { readInbox } from "../branches/read.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { allPaths, existsBeside, newResolver, resolverOf } from "../catalog/links.ts";
import { hasFile, listHomeFolder, readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";

/** The files that hold links but are no pages: the inbox, and those at the top, such as the README. */
export function looseFiles(home: Home): Map<string, string> {
  const paths = listHomeFolder(home, ".").filter(isMarkdown);
  return new Map(paths.map((path) => [path, readHomeBytes(home, path)?.toString() ?? ""])).set(INBOX, readInbox(home));
}

/** Nobody mends a closed inbox item, so its links do not count. */
function looseLinks([path, text]: [string, string]): Pick<Entry, "path" | "links"> {
  const links = distinctLinks(text);
  if (path !== INBOX || links.length === 0) return { path, links };
  const lines = splitLines(text);
  for (const { resolved, start, end } of parseInbox(text)) if (resolved !== undefined) lines.fill("\n", start, end);
  return { path, links: distinctLinks(lines.join("")) };
}

/** The dead links of the pages and the loose files. They are kept, since following every link is most of what `sync` costs. */
export function deadLinksOf(catalog: Catalog): Edge[] {
  const loose = [...looseFiles(catalog.home)];
  const looseDigest = digestOf(JSON.stringify(loose));
  return catalog.keep(
    "dead links",
    () => {
      const onDisk = new Map<string, boolean>();
      const resolve = newResolver(catalog, onDisk);
      const links = [catalog.linksByPage(), loose.map(looseLinks)].flatMap((files) => buildGraph(files, resolve).deadLinks);
      return { links, looseDigest, onDisk: [...onDisk] };
    },
    (kept) => kept.looseDigest === looseDigest && kept.onDisk.every(([path, was]) => hasFile(catalog.home, path) === was),
  ).links;
}

/** How links resolve now, and how they will once these files have moved. */
export function relocationOf(catalog: Catalog, files: ReadonlyMap<string, string>): Relocation {
  const [paths, pages] = [allPaths(catalog), catalog.pages()];
  const moves = withFolders(files, paths);
  const moved = (path: string): string => moves.get(path) ?? path;
  const [made, exists] = [new Set(moves.values()), existsBeside(catalog)];
  const aliased = pages.map(({ path, fields }) => ({ path: moved(path), fields }));
  return {
    moves,
    before: resolverOf(catalog),
    after: createResolver(paths.map(moved), aliased, (path) => made.has(path) || (!moves.has(path) && exists(path))),
    names: new Map(pages.map(({ path, title, fields }) => [path, [title, ...listOf(fields, "aliases")]])),
  };
}
