import { posix } from "node:path";
import type { Entry } from "../pages/entry.ts";
import type { Link } from "../pages/link.ts";
import { toPosix } from "../pages/paths.ts";
import { slugify } from "../text.ts";
import { listOf } from "../yaml/values.ts";

/** The path that a link on page `from` leads to, or `undefined` for a dead link. */
export type Resolver = (from: string, link: Pick<Link, "kind" | "target" | "alternative">) => string | undefined;

const fold = (name: string): string => name.normalize("NFC").toLowerCase();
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
  for (const path of exact) folded.set(fold(path), path);
  const aliases = new Map(
    pages.flatMap(({ path, fields }) => listOf(fields, "aliases").map((alias) => [fold(alias), path] as const)),
  );
  let byName: Map<string, [string, string][]> | undefined;

  const at = (path: string): string | undefined => {
    if (exact.has(path)) return path;
    return exact.has(`${path}.md`) ? `${path}.md` : (folded.get(fold(path)) ?? folded.get(fold(`${path}.md`)));
  };

  /** Obsidian's way: any file whose path ends like this, and the nearest of several. */
  const named = (from: string, target: string): string | undefined => {
    byName ??= Map.groupBy(folded, ([path]) => nameOf(path));
    const ending = `/${fold(target)}`;
    let best: string | undefined;
    for (const [path, spelled] of byName.get(nameOf(ending)) ?? []) {
      if (!path.endsWith(ending) && !path.endsWith(`${ending}.md`)) continue;
      if (best === undefined || isNearer(from, spelled, best)) best = spelled;
    }
    return best ?? aliases.get(fold(target));
  };

  const find = (from: string, kind: string, written: string): string | undefined => {
    const target = toPosix(written);
    const beside = target.startsWith("/") ? target.slice(1) : posix.join(posix.dirname(from), target);
    if (kind === "citation" || kind === "sources") return at(target) ?? (exists(target) ? target : undefined);
    if (kind === "markdown") return at(beside) ?? (exists(beside) ? beside : undefined);
    const places = kind === "wiki" ? [beside, `wiki/${target}`, target] : [`wiki/${target}`, target, beside];
    // Pages made here are filed under their title's slug, so `[[Kiln schedule]]` also finds kiln-schedule.md.
    const byTitle = (): string | undefined =>
      kind === "wiki" && !target.includes("/") ? named(from, slugify(target)) : undefined;
    return places.map(at).find(Boolean) ?? named(from, target) ?? byTitle();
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
