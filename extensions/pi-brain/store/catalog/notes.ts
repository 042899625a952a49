import { posix } from "node:path";
import { createResolver } from "../../core/links/resolve.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { termsOf } from "../../core/search/terms.ts";
import { oneLine, slugify } from "../../core/text.ts";
import type { Catalog } from "./catalog.ts";

/** A file that was dropped on the shelf with no header, or a broken one, is a note too. */
const NOTES = "type = 'page' AND (kind = 'note' OR (kind = '' AND path GLOB 'wiki/*/notes/*'))";
/** Without a scope, every scope. */
const IN_SCOPE = `${NOTES} AND scope = coalesce(?, scope)`;
const HAS_TAG = "EXISTS (SELECT 1 FROM json_each(details.json, '$.fields.tags') WHERE ltrim(value, '#') = ? COLLATE NOCASE)";

/** The notes that carry all of `tags`: how many there are, and the `limit` that were updated last. */
export function newestNotes(
  catalog: Catalog,
  { scope, tags = [] }: { scope?: string | undefined; tags?: readonly string[] },
  limit: number,
): { total: number; notes: Entry[] } {
  const rows = catalog.select<{ path: string; total: number }>(
    `SELECT path, count(*) OVER () AS total FROM files JOIN details USING (id)
     WHERE ${[IN_SCOPE, ...tags.map(() => HAS_TAG)].join(" AND ")}
     ORDER BY coalesce(json ->> '$.fields.updated', json ->> '$.fields.created') DESC, id DESC LIMIT ?`,
    scope ?? null,
    ...tags,
    limit,
  );
  return { total: rows[0]?.total ?? 0, notes: rows.flatMap(({ path }) => catalog.entry(path) ?? []) };
}

/** The notes that a name means. A path or a file's name wins over a title, and a title over its likeness. */
export function notesNamed(catalog: Catalog, name: string, scope: string | undefined): Entry[] {
  const file = `${name.replace(/\.md$/i, "")}.md`;
  const meanings: [condition: string, value: string][] = [
    ["path = ?2", file],
    ["substr(path, -length(?2)) = ?2", `/${file}`],
    ["title = ?2 COLLATE NOCASE", oneLine(name)],
    ["substr(path, -length(?2)) = ?2", `/${slugify(name)}.md`],
  ];
  for (const [condition, value] of meanings) {
    const found = catalog.entries(`${IN_SCOPE} AND ${condition}`, scope ?? null, value);
    if (found.length > 0) return found;
  }
  return [];
}

/** The pages that link to a note. The text index finds those that name it, which spares building the whole graph. */
export function pagesLinkingTo(catalog: Catalog, note: Entry): Entry[] {
  const phrases = [note.title, posix.basename(note.path, ".md")].map((name) => `"${termsOf(name).join(" ")}"`);
  const resolve = createResolver([note.path], [note]);
  return catalog
    .entries(`id IN (SELECT rowid FROM terms WHERE terms MATCH ?) AND NOT instr(json, '"links":[]')`, phrases.join(" OR "))
    .filter(({ path, links }) => path !== note.path && links.some((link) => resolve(path, link) === note.path));
}
