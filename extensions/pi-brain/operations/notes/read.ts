import { bodyOf } from "../../core/markdown/split.ts";
import { missingTags, noteTags } from "../../core/notes/note.ts";
import type { Entry } from "../../core/pages/entry.ts";
import type { Passage } from "../../core/search/snippet.ts";
import { clip, count, firstLines, joinLines } from "../../core/text.ts";
import { textOf, wordOf } from "../../core/yaml/values.ts";
import { newestNotes, pagesLinkingTo } from "../../store/catalog/notes.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readHomeFile } from "../../store/home/files.ts";
import { search } from "../../store/search/search.ts";
import type { Context, Outcome } from "../context.ts";
import { nameOfHome } from "../home/personal.ts";
import { findNote, findShelf, noSuchNote } from "./shelf.ts";

const LIST_LIMIT = 30;
/** A model is given this much of a note, and the path for the rest. */
const MODEL_LIMIT = 20_000;
/** Tags are looked for among this many of the best hits. */
const TAGGED_CANDIDATES = 200;
const NO_NOTES = "There are no notes yet.";

/** `source` is empty for a note that names none. */
type NoteSummary = Record<"path" | "title" | "status" | "source" | "created" | "updated", string> & { tags: string[] };

function summarise({ path, title, status, fields }: Entry): NoteSummary {
  const created = textOf(fields, "created");
  const updated = textOf(fields, "updated") || created;
  return { path, title, status, source: wordOf(fields, "source"), tags: noteTags(fields), created, updated };
}

/** `wiki/personal/notes/kiln-log.md [human, draft, 2031-04-09] Kiln log #firing` */
function formatNoteLine({ path, title, status, source, tags, updated }: NoteSummary): string {
  const facts = [source, status, updated.slice(0, 10)].filter(Boolean).join(", ");
  return `${path} [${facts}] ${title} ${clip(tags.map((tag) => `#${tag}`).join(" "), 100)}`.trimEnd();
}

export async function listNotes(
  context: Context,
  { scope, tags = [], limit = LIST_LIMIT }: { scope?: string; tags?: string[]; limit?: number },
): Promise<Outcome<{ total: number; notes: NoteSummary[] }>> {
  const shelf = await findShelf(context, scope);
  if (!shelf) return { text: NO_NOTES, data: { total: 0, notes: [] } };
  const filter = { scope: shelf.scope, tags: noteTags({ tags }) };
  const { total, notes: entries } = await withCatalog(shelf.home, (catalog) => newestNotes(catalog, filter, limit));
  const notes = entries.map(summarise);
  if (total === 0) return { text: tags.length > 0 ? "No note has those tags." : NO_NOTES, data: { total, notes } };
  const text = joinLines(
    `${count(total, "note")} in ${nameOfHome(context, shelf.home)}, newest first:`,
    notes.map(formatNoteLine),
    total > notes.length && `… and ${count(total - notes.length, "older note")}. Search, or filter by tags.`,
  );
  return { text, data: { total, notes } };
}

export async function getNote(
  context: Context,
  { title, scope }: { title: string; scope?: string },
): Promise<Outcome<NoteSummary & { body: string; backlinks: string[] }>> {
  const shelf = await findShelf(context, scope);
  if (!shelf) throw noSuchNote(title);
  const { note, backlinks } = await withCatalog(shelf.home, (catalog) => {
    const entry = findNote(catalog, shelf.scope, title);
    return { note: summarise(entry), backlinks: pagesLinkingTo(catalog, entry).map(({ path }) => path) };
  });
  const body = bodyOf(readHomeFile(shelf.home, note.path) ?? "").trim();
  const shown = context.actor === "person" ? body : clip(body, MODEL_LIMIT);
  const text = joinLines(
    formatNoteLine(note),
    `\n${shown}\n`,
    shown !== body && `Cut at ${count(MODEL_LIMIT, "character")}. Read the rest in ${shelf.home.root}/${note.path}.`,
    backlinks.length > 0 && `Linked from: ${firstLines(backlinks, 20).join(", ")}`,
  );
  return { text: text.trimEnd(), data: { ...note, body, backlinks } };
}

export async function searchNotes(
  context: Context,
  { query, scope, tags = [], limit = 10 }: { query: string; scope?: string; tags?: string[]; limit?: number },
): Promise<Outcome<{ hits: (NoteSummary & Passage)[] }>> {
  const shelf = await findShelf(context, scope);
  if (!shelf) return { text: NO_NOTES, data: { hits: [] } };
  const filter = { kind: ["note", ""], scope: shelf.scope ? [shelf.scope] : [] };
  const wanted = noteTags({ tags });
  const found = await search(shelf.home, query, {
    ...filter,
    limit: wanted.length > 0 ? Math.max(limit, TAGGED_CANDIDATES) : limit,
  });
  const hits = found.hits
    .map((hit) => ({ ...summarise(hit), line: hit.line, snippet: hit.snippet }))
    .filter((hit) => missingTags(hit.tags, wanted).length === 0)
    .slice(0, limit);
  const heading = `${count(hits.length, "note")} in ${nameOfHome(context, shelf.home)}:`;
  const lines = hits.map((hit) => `${formatNoteLine(hit)}\n  ${hit.snippet}`);
  return { text: hits.length === 0 ? "No note matches. Try other words." : joinLines(heading, lines), data: { hits } };
}
