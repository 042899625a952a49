import { join, posix } from "node:path";
import { createResolver } from "../../core/links/resolve.ts";
import { rewriteLinks } from "../../core/links/rewrite.ts";
import { originalOf } from "../../core/why/citations.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, readText } from "../../store/disk/files.ts";
import { removeFile } from "../../store/disk/write.ts";
import { filesMentioning } from "../../store/git/repository.ts";
import { type Replacement, replaceFiles } from "../../store/write/code.ts";
import { teamsOwn } from "../import/find.ts";
import { staleOriginals } from "../import/stale.ts";
import type { Target } from "./target.ts";

export interface MoveIn {
  /** Each original, and the page that takes its place. Both are paths in the repository. */
  moves: Map<string, string>;
  rewritten: Replacement[];
}

/** Plans to leave the home's pages as the only copy. An original that says more than its page stays. */
export async function planMoveIn({ top, home, scope, paths }: Target): Promise<MoveIn> {
  const pages = await withCatalog(home, (catalog) =>
    catalog.entries({ type: "page", kind: "decision", scope, withKey: "imported_from" }),
  );
  const { changed } = await staleOriginals(top, pages);
  const present = new Set(paths);
  const moves = new Map(
    pages
      .filter((page) => present.has(originalOf(page)) && !changed.includes(originalOf(page)))
      .map((page) => [originalOf(page), posix.join(pathWithin(top, home.root) ?? "", page.path)]),
  );
  const before = createResolver(paths);
  const relocation = {
    moves,
    before: (...link: Parameters<typeof before>) => [before(...link)].find((target) => moves.has(target ?? "")),
    after: createResolver(paths.map((path) => moves.get(path) ?? path)),
  };
  const names = [...moves.keys()].map((path) => posix.parse(path).name);
  // In a fixture or an example, the same path is data, and means a file of that made-up project.
  const own = new Set(teamsOwn(paths));
  const rewritten = (await filesMentioning(top, names))
    .filter((path) => own.has(path) && !moves.has(path))
    .flatMap((path) => {
      const file = join(top, path);
      const text = readText(file) ?? "";
      const linked = /\.(?:mdx?|markdown)$/i.test(path) ? rewriteLinks(relocation, path, text) : text;
      // Comments and prose name a file by its path from the root.
      const after = linked.replace(/[\w.@/-]+\.(?:mdx?|markdown)\b/g, (named) => moves.get(named) ?? named);
      return after === text ? [] : [{ file, before: text, after }];
    });
  return { moves, rewritten };
}

export function moveIn(top: string, { moves, rewritten }: MoveIn): void {
  replaceFiles(rewritten, top);
  for (const original of moves.keys()) removeFile(join(top, original));
}
