import { posix } from "node:path";
import type { Entry } from "../pages/entry.ts";
import type { Link } from "../pages/link.ts";
import { isMarkdown, toPosix, withoutEnding } from "../pages/paths.ts";
import { slugify } from "../text.ts";
import { listOf } from "../yaml/values.ts";

/** The path that a link on page `from` leads to, or `undefined` for a dead link. */
export type Resolver = (from: string, link: Pick<Link, "kind" | "target" | "alternative">) => string | undefined;

/** Files on the move, and how links resolve before and after. */
export interface Relocation {
  moves: ReadonlyMap<string, string>;
  before: Resolver;
  after: Resolver;
  /** Each page's title and aliases, by its old path. */
  names?: ReadonlyMap<string, readonly string[]>;
}

/** A name as a disk that ignores case compares it. */
export const foldName = (name: string): string => name.normalize("NFC").toLowerCase();
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/, "");

/**
 * @param paths every file of the wiki and the sources
 * @param pages the pages, for their `aliases`
 * @param exists whether something else, such as a folder or the README, is at a path
 */
export function createResolver(
  paths: Iterable<string>,
  pages: readonly Pick<Entry, "path" | "fields">[] = [],
  exists: (path: string) => boolean = () => false,
): Resolver {
  const exact = new Set(paths);
  const folded = new Map<string, string>();
  for (const path of exact) folded.set(foldName(path), path);
  // A link without an ending finds `x.markdown` as it finds `x.md`.
  for (const path of exact) {
    const plain = isMarkdown(path) && !path.endsWith(".md") && foldName(`${withoutEnding(path)}.md`);
    if (plain && !folded.has(plain)) folded.set(plain, path);
  }
  const aliases = new Map(
    pages.flatMap(({ path, fields }) => listOf(fields, "aliases").map((alias) => [foldName(alias), path] as const)),
  );
  let byName: Map<string, [string, string][]> | undefined;

  const at = (path: string): string | undefined => {
    if (exact.has(path)) return path;
    return exact.has(`${path}.md`) ? `${path}.md` : (folded.get(foldName(path)) ?? folded.get(foldName(`${path}.md`)));
  };

  /** Obsidian's way: any file whose path ends like this, and the nearest of several. */
  const named = (from: string, target: string, except?: string): string | undefined => {
    byName ??= Map.groupBy(folded, ([path]) => nameOf(path));
    const ending = `/${foldName(target)}`;
    let best: string | undefined;
    for (const [path, spelled] of byName.get(nameOf(ending)) ?? []) {
      if (spelled === except) continue;
      if (!path.endsWith(ending) && !path.endsWith(`${ending}.md`)) continue;
      if (best === undefined || isNearer(from, spelled, best)) best = spelled;
    }
    return best ?? [aliases.get(foldName(target))].find((path) => path !== except);
  };

  const find = (from: string, kind: string, written: string): string | undefined => {
    const target = toPosix(written);
    const beside = target.startsWith("/") ? target.slice(1) : posix.join(posix.dirname(from), target);
    if (kind === "citation" || kind === "sources") return at(target) ?? (exists(target) ? target : undefined);
    if (kind === "markdown") return at(beside) ?? (exists(beside) ? beside : undefined);
    const places = kind === "wiki" ? [beside, `wiki/${target}`, target] : [`wiki/${target}`, target, beside];
    const search = (except?: string): string | undefined =>
      places.map(at).find((path) => path && path !== except) ??
      named(from, target, except) ??
      // Pages made here are filed under their title's slug, so `[[Kiln schedule]]` also finds kiln-schedule.md.
      (target.includes("/") ? undefined : named(from, slugify(target), except));
    const found = search();
    // A pitch, its PRD and its record often share a name, and none of them means itself by it.
    return found === from && !target.includes("/") ? (search(from) ?? from) : found;
  };

  return (from, { kind, target, alternative }) =>
    find(from, kind, target) ?? (alternative ? find(from, kind, alternative) : undefined);
}

function isNearer(from: string, path: string, than: string): boolean {
  const sharedFolders = (other: string): number => {
    let shared = 0;
    for (let index = 0; index < from.length && from[index] === other[index]; index++) if (from[index] === "/") shared++;
    return shared;
  };
  return (sharedFolders(path) - sharedFolders(than) || than.length - path.length || Number(path < than)) > 0;
}
