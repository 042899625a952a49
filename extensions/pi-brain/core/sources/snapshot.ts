import { digestOf } from "../digest.ts";
import { type Attachment, freePath } from "../edits.ts";
import type { Entry } from "../pages/entry.ts";
import { formatPage } from "../pages/frontmatter.ts";
import { markedLines, type Place, placesIn } from "../secrets/notice.ts";
import { redact } from "../secrets/redact.ts";
import { slugify } from "../text.ts";
import { textOf } from "../yaml/values.ts";
import { bodiesOf, type Content } from "./document.ts";

/** Something from outside, and where its snapshot goes. */
export interface Material extends Content {
  /** `doc`, `web`, `github`…: the folder under `sources/`. */
  kind: string;
  /** A URL, or a path that says nothing of this machine. Snapshots with the same origin are versions of one thing. */
  origin: string;
  /** For a file, whose `origin` may be another file's too. */
  file?: { id: string; absolute: string };
  /** What the file is named after, such as `notes/plan.md`. */
  name: string;
  /** The path without `.md`, where it is not to be `sources/<kind>/DATE--<name>-<tag>`. */
  stem?: string;
  /** More header keys. */
  fields?: Readonly<Record<string, string | undefined>>;
}

/** Material without its secrets, ready to be compared and written. */
export interface Prepared extends Omit<Material, keyof Content> {
  /** As bytes, to keep a large folder off the heap. Not Buffers, whose shared pool would keep each file's raw bytes alive too. */
  bodies: Uint8Array[];
  hash: string;
  secrets: number;
  /** Where they stood, if the text is a file's own. */
  redacted: Place[];
}

export interface Snapshot {
  origin: string;
  /** The new snapshot, or the one that holds this content already. */
  path: string;
  /** Empty when the content is there already. */
  edits: Attachment[];
  /** Every earlier snapshot of the origin, which the new one puts out of date. */
  older: string[];
  secrets: number;
  redacted: Place[];
}

export type Known = Pick<Entry, "path" | "fields">;

const SLUG_LENGTH = 64;
const TAG_LENGTH = 6;
const REMOVED_PART = Buffer.from("# Removed\n\nThe document now ends before this part.\n");

/** The hash is taken after redaction, so that it cannot be used to guess a secret. */
export async function prepare(material: Material, redactor = redact): Promise<Prepared> {
  const { kind, origin, file, name, stem, title, text, language, isConverted, fields = {} } = material;
  const redaction = await redactor(text);
  const clean = async (value: string): Promise<string> => (await redact(value)).text;
  const header: Record<string, string> = {};
  for (const [key, value] of Object.entries(fields)) if (value) header[key] = await clean(value);
  return {
    kind,
    ...(stem && { stem }),
    ...(file && { file }),
    origin: await clean(origin),
    name: await clean(name),
    fields: header,
    bodies: bodiesOf({ title: await clean(title), text: redaction.text, ...(language !== undefined && { language }) }).map(
      (body) => new TextEncoder().encode(body),
    ),
    hash: `sha256:${digestOf(redaction.text)}`,
    secrets: redaction.secrets,
    redacted: file && !isConverted ? placesIn(name, redaction.lines) : [],
  };
}

/** What the versions of one source have in common. */
export const originOf = ({ fields }: Known): string =>
  textOf(fields, "source_url") || textOf(fields, "source_id") || textOf(fields, "source_path");
const hashOf = ({ fields }: Known): string => textOf(fields, "content_hash");
const partOf = ({ fields }: Known): number => Number(textOf(fields, "part")) || 1;

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function unsuperseded(sources: readonly Known[]): Known[] {
  const superseded = new Set(sources.map(({ fields }) => textOf(fields, "supersedes")));
  return sources.filter(({ path }) => !superseded.has(path));
}

/** One origin's current snapshots, oldest first. A merge, or a home from an older version, may have left several. */
function currentOf(versions: readonly Known[]): Known[] {
  const age = ({ fields, path }: Known): string => `${textOf(fields, "ingested_at")} ${path.slice(0, -".md".length)}`;
  return unsuperseded(versions).sort((a, b) => byName(age(a), age(b)));
}

/**
 * Plans one snapshot for each material. None overwrites a file, content that the home holds adds nothing,
 * and changed content names the snapshot before it.
 */
export function planSnapshots(
  materials: readonly Prepared[],
  sources: readonly Known[],
  date: string,
  exists: (path: string) => boolean,
): Snapshot[] {
  // Snapshots of format 1 know a file by its absolute path.
  const keysOf = ({ origin, file }: Prepared): string[] => (file ? [file.id, file.absolute] : [origin]);
  const versions = Map.groupBy(sources, originOf);
  const arriving = new Map(materials.flatMap((material) => keysOf(material).map((key) => [key, material.hash])));
  const staysCurrent = (source: Known): boolean => (arriving.get(originOf(source)) ?? hashOf(source)) === hashOf(source);
  const lasting = unsuperseded(sources).filter((source) => partOf(source) === 1 && staysCurrent(source));
  const byHash = new Map(lasting.map((source) => [hashOf(source), source]));
  const planned = new Set<string>();

  return materials.map((material) => {
    const { kind, origin, file, name, fields, bodies, hash, secrets } = material;
    const older = keysOf(material).flatMap((key) => versions.get(key) ?? []);
    const before = new Map(currentOf(older).map((source) => [partOf(source), source]));
    // A copy of a known file adds nothing either, unless its own origin has a history to continue.
    const latest = before.get(1) ?? byHash.get(hash);
    if (latest && hashOf(latest) === hash) return { origin, path: latest.path, edits: [], older: [], secrets: 0, redacted: [] };

    // A document that shrank still has to supersede each part that it had.
    const parts = Math.max(bodies.length, ...before.keys());
    const header = {
      kind: "source",
      source_kind: kind,
      [/^[a-z][a-z\d+.-]+:\/\//i.test(origin) ? "source_url" : "source_path"]: origin,
      source_id: file?.id,
      ingested_at: date,
      content_hash: hash,
    };
    // Two clones that choose the same name have then written the same bytes, so git merges them.
    const tag = digestOf(JSON.stringify([header, fields, name, latest?.path])).slice(0, TAG_LENGTH);
    const stem = material.stem ?? `${datedStem(kind, date, name)}-${tag}`;
    const edits = Array.from({ length: parts }, (_, index): Attachment => {
      const path = freePath(index === 0 ? stem : `${stem}-part-${index + 1}`, (taken) => planned.has(taken) || exists(taken));
      planned.add(path);
      const lineage = { part: parts > 1 ? String(index + 1) : undefined, supersedes: before.get(index + 1)?.path };
      const opening = formatPage({ ...header, ...lineage, ...fields }, "");
      return { path, bytes: Buffer.concat([Buffer.from(opening), bodies[index] ?? REMOVED_PART]) };
    });
    const inSnapshot = ({ path, bytes }: Attachment): Place[] => placesIn(path, markedLines(new TextDecoder().decode(bytes)));
    const redacted = secrets > 0 && material.redacted.length === 0 ? edits.flatMap(inSnapshot) : material.redacted;
    return { origin, path: edits[0]?.path ?? "", edits, older: older.map(({ path }) => path), secrets, redacted };
  });
}

/** A long path loses its first folders, since its end says most. */
function datedStem(kind: string, date: string, name: string): string {
  const segments = name.split("/").filter(Boolean);
  while (segments.length > 1 && segments.join("/").length > SLUG_LENGTH) segments.shift();
  return `sources/${kind}/${date}--${slugify(segments.join("/"), SLUG_LENGTH) || "source"}`;
}
