import type { Actor } from "../actor.ts";
import { formatPage, parsePage, setFields } from "../pages/frontmatter.ts";
import { appendLines, applySplices, localDate, oneLine, slugify, withLineEndsOf } from "../text.ts";
import { type Fields, listOf, wordOf } from "../yaml/values.ts";
import type { FieldChanges } from "../yaml/write.ts";

/** The scope of the personal brain under which notes and memory are kept. */
export const PERSONAL_SCOPE = "personal";

/** Who wrote a note: a person, an agent at a person's side, or a program with nobody watching. */
export type Source = "human" | "agent" | "generated";

export function sourceOf(actor: Actor): Source {
  if (actor === "person") return "human";
  return actor === "background" ? "generated" : "agent";
}

/** A note that does not name a machine as its source was typed by hand. */
export function noteSource(fields: Fields): Source {
  const source = wordOf(fields, "source");
  return source === "agent" || source === "generated" ? source : "human";
}

/** `tags: "#kiln, glaze"` and `tags: [kiln, glaze]` are the same two tags. */
export function noteTags(fields: Fields): string[] {
  const tags = listOf(fields, "tags").flatMap((tag) => tag.split(","));
  return [...new Set(tags.map((tag) => oneLine(tag).replace(/^#/, "")).filter(Boolean))];
}

const foldTag = (tag: string): string => tag.normalize("NFC").toLowerCase();

/** Those of `wanted` that are not among `tags`, in any letter case. */
export function missingTags(tags: readonly string[], wanted: readonly string[]): string[] {
  return wanted.filter((tag) => !tags.some((held) => foldTag(held) === foldTag(tag)));
}

export function addTags(note: string, tags: string[]): string {
  const held = noteTags(parsePage(note).fields);
  const added = missingTags(held, noteTags({ tags }));
  return added.length === 0 ? note : setFields(note, { tags: [...held, ...added] });
}

export interface Note {
  title: string;
  body: string;
  tags: readonly string[];
  source: Source;
  created: string;
  updated: string;
  /** Other header keys, such as where an imported note came from. They cannot replace the note's own. */
  fields?: FieldChanges;
}

/** Text that joins a note, with who wrote it and when. */
export interface Addition {
  text: string;
  source: Source;
  now: Date;
}

const ORIGINAL = "## Original words";

/** `wiki/personal/notes/kiln-log`, to which `freePath` adds the rest. */
export function noteStem(scope: string, title: string): string {
  return `wiki/${scope}/notes/${slugify(title) || "untitled"}`;
}

/** `2031-04-09 14:05`, on the user's own clock. */
export function localMinute(time: Date): string {
  return `${localDate(time)} ${time.toTimeString().slice(0, 5)}`;
}

export function formatNote({ title, body, tags, source, created, updated, fields }: Note): string {
  const own = {
    kind: "note",
    status: "draft",
    confidence: "low",
    title: oneLine(title),
    created,
    updated,
    tags: [...tags],
    source,
  };
  const others = Object.entries(fields ?? {}).filter(([key]) => !Object.hasOwn(own, key.toLowerCase()));
  const heading = `# ${own.title}`;
  const [firstLine = ""] = body.trim().split("\n", 1);
  const text = firstLine.trim() === heading ? body.trim() : `${heading}\n\n${trimLines(body)}`.trimEnd();
  return formatPage({ ...own, ...Object.fromEntries(others) }, `${text}\n`);
}

export function appendToNote(note: string, addition: Addition): string {
  const text = appendLines(note, `\n${attributed(note, addition, "Added")}`);
  return setFields(text, { updated: localDate(addition.now) });
}

/** Puts a tidy version under the title. It only inserts, so the words below it stay byte for byte. */
export function finalizeNote(note: string, tidy: Addition): string {
  const { body, bodyStart } = parsePage(note);
  const title = /^\s*# .*\n?/.exec(body)?.[0] ?? "";
  const at = bodyStart + title.length;
  const divider = body.includes(`\n${ORIGINAL}`) ? "## Earlier version" : ORIGINAL;
  const withoutTitle = { ...tidy, text: tidy.text.replace(/^\s*# .*\n/, "") };
  const text = withLineEndsOf(note, `\n${attributed(note, withoutTitle, "Tidied")}\n\n${divider}\n`);
  return setFields(applySplices(note, [{ start: at, end: at, text }]), { status: "final", updated: localDate(tidy.now) });
}

/** In a person's note, a machine's text goes in a quote, which nothing in that text can close. */
function attributed(note: string, { text, source, now }: Addition, verb: string): string {
  if (source === "human" || noteSource(parsePage(note).fields) !== "human") return trimLines(text);
  return [`[!agent] ${verb} by the agent, ${localMinute(now)}`, ...trimLines(text).split(/\r\n?|\n/)]
    .map((line) => (line === "" ? ">" : `> ${line}`))
    .join("\n");
}

/** Drops blank lines at both ends, and keeps the indent of the first that is not. */
function trimLines(text: string): string {
  const indentStart = text.lastIndexOf("\n", text.length - text.trimStart().length) + 1;
  return text.slice(indentStart).trimEnd();
}
