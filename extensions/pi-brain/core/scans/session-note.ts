import { digestOf } from "../digest.ts";
import { splitTitle } from "../markdown/headings.ts";
import { visitLinks } from "../markdown/links.ts";
import { formatNote, PERSONAL_SCOPE } from "../notes/note.ts";
import { parsePage, setFields } from "../pages/frontmatter.ts";
import { applySplices, type Splice, slugify } from "../text.ts";
import { type Fields, textOf } from "../yaml/values.ts";
import type { FieldChanges } from "../yaml/write.ts";

const RELATED = "\n\n## Related\n\n";

export interface SessionNote {
  title: string;
  summary: string;
  /** Page ids, such as `personal/notes/kiln`. */
  links: readonly string[];
  created: string;
  updated: string;
  fields: FieldChanges;
}

const bodyDigest = (body: string): string => digestOf(body.replaceAll("\r\n", "\n").trim()).slice(0, 16);

/** How much of a transcript a note covers, and a digest of that much: `5120:9f2c…`. */
export const coverageOf = (covered: string): string => `${covered.length}:${digestOf(covered).slice(0, 16)}`;

/** How many characters of a transcript a note already covers. None, if the conversation took another branch. */
export function coveredLength(fields: Fields, transcript: string): number {
  const coverage = textOf(fields, "session_covered");
  const length = Number.parseInt(coverage, 10) || 0;
  return coverageOf(transcript.slice(0, length)) === coverage ? length : 0;
}

/** A note, which records its own digest so that a later edit by hand can be told. Of `earlier` it keeps the header. */
export function formatSessionNote({ title, summary, links, created, updated, fields }: SessionNote, earlier?: string): string {
  const body = `${splitTitle(summary).rest.trim()}${RELATED}${links.map((id) => `- [[${id}]]`).join("\n")}`;
  const fresh = formatNote({ title, body, tags: ["session"], source: "generated", created, updated });
  const written = parsePage(fresh).body;
  const note = earlier === undefined ? fresh : earlier.slice(0, parsePage(earlier).bodyStart) + written;
  return setFields(note, { title, updated, ...fields, generated_digest: bodyDigest(written) });
}

/** The model's part of a note, or nothing if somebody has changed the note since. */
export function untouchedSummary(note: string): string | undefined {
  const { fields, body } = parsePage(note);
  if (textOf(fields, "generated_digest") !== bodyDigest(body)) return undefined;
  const text = body.replaceAll("\r\n", "\n");
  return splitTitle(text.slice(0, text.lastIndexOf(RELATED))).rest;
}

/** Leaves the brackets only on links to notes that exist. */
export function withKnownLinks(summary: string, known: readonly string[]): string {
  const splices: Splice[] = [];
  visitLinks(summary, ({ wiki }) => {
    if (!wiki || known.includes(wiki.target)) return;
    splices.push({ start: wiki.from, end: wiki.from + wiki.written.length, text: wiki.label ?? wiki.target });
  });
  return applySplices(summary, splices);
}

/** The page that every conversation in one folder links to. Its backlinks list them. */
export function projectPage(cwd: string, today: string): { path: string; text: string } {
  const name = cwd.split(/[\\/]/).findLast(Boolean) ?? "unknown";
  const body = "The conversations that pi had in a folder of this name link here.";
  return {
    path: `wiki/${PERSONAL_SCOPE}/projects/${slugify(name) || "unknown"}.md`,
    text: formatNote({ title: name, body, tags: ["project"], source: "generated", created: today, updated: today }),
  };
}
