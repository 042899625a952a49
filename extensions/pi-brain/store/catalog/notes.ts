import { posix } from "node:path";
import { createResolver } from "../../core/links/resolve.ts";
import { missingTags, noteTags } from "../../core/notes/note.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { oneLine, slugify } from "../../core/text.ts";
import type { Catalog } from "./catalog.ts";
import { phraseExpression } from "./text-index.ts";

/** A file that was dropped on the shelf with no header, or a broken one, is a note too. */
const NOTES = "type = 'page' AND (kind = 'note' OR (kind = '' AND path GLOB 'wiki/*/notes/*'))";

/** Every note, the last updated first. SQLite reads only the two keys, which is much cheaper than parsing each header. */
function byUpdate(catalog: Catalog): { path: string; scope: string; tags: string[] }[] {
  const rows = catalog.select<{ path: string; scope: string; tags: string | null }>(
    `SELECT path, scope, json -> '$.fields.tags' AS tags FROM files JOIN details USING (id) WHERE ${NOTES}
     ORDER BY coalesce(json ->> '$.fields.updated', json ->> '$.fields.created') DESC, id DESC`,
  );
  return rows.map(({ path, scope, tags }) => ({ path, scope, tags: noteTags({ tags: JSON.parse(tags ?? "[]") }) }));
}

/** The notes that carry all of `tags`: how many there are, and the `limit` that were updated last. No scope means any. */
export function newestNotes(
  catalog: Catalog,
  { scope, tags = [] }: { scope?: string | undefined; tags?: readonly string[] },
  limit: number,
): { total: number; notes: Entry[] } {
  const found = catalog
    .remember(byUpdate)
    .filter((note) => note.scope === (scope ?? note.scope) && missingTags(note.tags, tags).length === 0);
  return { total: found.length, notes: found.slice(0, limit).flatMap(({ path }) => catalog.entry(path) ?? []) };
}

/** The notes that a name means. A path or a file's name wins over a title, and an exact title over a similar one. */
export function notesNamed(catalog: Catalog, name: string, scope: string | undefined): Entry[] {
  // "C#" is not like "C++", although both are kept as `c.md`.
  const slug = /[#+]/.test(name) ? "" : slugify(name);
  const [file, title, likeness] = [`${name.replace(/\.md$/i, "")}.md`, oneLine(name), `${slug}.md`];
  const found = catalog.entriesWhere(
    `id IN (SELECT id FROM files NOT INDEXED WHERE (instr(path, ?) OR title = ? COLLATE NOCASE OR instr(path, ?))
       AND ${NOTES} AND scope = coalesce(?, scope))`,
    file,
    title,
    likeness === ".md" ? file : `/${likeness}`,
    scope ?? null,
  );
  const meanings = [
    found.filter(({ path }) => `/${path}`.endsWith(`/${file}`)),
    found.filter((note) => note.title.toLowerCase() === title.toLowerCase()),
    found.filter(({ path }) => path.endsWith(`/${likeness}`)),
  ];
  return meanings.find((notes) => notes.length > 0) ?? [];
}

/** The pages that link to a note. The text index finds those that name it, which spares building the whole graph. */
export function pagesLinkingTo(catalog: Catalog, note: Entry): Entry[] {
  const phrases = [note.title, posix.basename(note.path, ".md")].map((name) => phraseExpression(catalog, name));
  const resolve = createResolver([note.path], [note]);
  return catalog
    .entriesWhere(`id IN (SELECT rowid FROM terms WHERE terms MATCH ?) AND NOT instr(json, '"links":[]')`, phrases.join(" OR "))
    .filter(({ path, links }) => path !== note.path && links.some((link) => resolve(path, link) === note.path));
}
