import { join } from "node:path";
import { BrainError, StaleError } from "../../core/errors.ts";
import { type Adr, adrOf } from "../../core/import/adr.ts";
import type { Original } from "../../core/import/original.ts";
import { contentOf, fingerprint } from "../../core/import/provenance.ts";
import { extractLinks } from "../../core/links/extract.ts";
import type { Link } from "../../core/pages/link.ts";
import { type Redaction, redact } from "../../core/secrets/redact.ts";
import type { Fields } from "../../core/yaml/values.ts";
import { toOriginal } from "../../store/import/originals.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { readPageText, rereadPageText } from "../../store/sources/read.ts";
import type { Context } from "../context.ts";
import { paced } from "../sources/target.ts";
import { type Folder, isAlwaysAttached } from "./folder.ts";

/** What the other pages need to know of a page. Its text is not kept, so that a large vault is never in memory twice. */
export interface Reading {
  path: string;
  fields: Fields;
  /** Only where a link may decide a file's fate, or lead to one that is left behind. */
  links: Link[];
  adr: Adr | undefined;
  /** Its fingerprints: see `Imported`. */
  place: string;
  content: string;
  /** The fingerprint that it has with its secrets, as after an import that kept them. */
  wholeContent: string;
  redaction: Omit<Redaction, "text">;
  /** Its text, if that is not what the file holds as UTF-8. */
  text: string | undefined;
  encoding: string | undefined;
  /** The YAML file that holds its status. */
  sidecar: string | undefined;
}

const MAX_MARKDOWN_LENGTH = 500 * 1024 * 1024;

export async function readPages(
  context: Context,
  folder: Folder,
  redactor = redact,
): Promise<{ readings: Reading[]; skipped: Skipped[] }> {
  const readings: Reading[] = [];
  const skipped: Skipped[] = [];
  const needsLinks = folder.format === "adrs" || !folder.others.every((path) => isAlwaysAttached(folder, path));
  let length = 0;
  for await (const path of paced(context, "Reading", folder.pages)) {
    const read = readPageText(folder.root, path);
    if ("cause" in read) {
      skipped.push(read);
      continue;
    }
    length += read.text.length;
    if (length > MAX_MARKDOWN_LENGTH)
      throw new BrainError(`${folder.root} is over the limit of 500 MB of Markdown. Import its folders one by one.`);
    const { text: redacted, ...redaction } = await redactor(read.text);
    const original = originalIn(folder, path, redacted);
    const { text, page } = original;
    // A slice of a string keeps the whole of it alive, and a clone does not.
    const facts = structuredClone({
      fields: page.fields,
      links: needsLinks || text.includes("(../") ? extractLinks(text, page) : [],
      adr: folder.format === "adrs" ? adrOf(original) : undefined,
    });
    const content = contentOf(original);
    readings.push({
      path,
      ...facts,
      place: fingerprint(join(folder.root, path)),
      content,
      wholeContent: redaction.secrets > 0 ? contentOf(originalIn(folder, path, read.text)) : content,
      redaction,
      text: redaction.secrets > 0 || read.encoding ? redacted : undefined,
      encoding: read.encoding,
      sidecar: original.sidecar?.path,
    });
  }
  return { readings, skipped };
}

const originalIn = ({ root, format }: Folder, path: string, text: string): Original =>
  toOriginal(root, path, text, format === "adrs");

/** A page again, refused if it is no longer the text that was checked for secrets. */
export function readAgain(folder: Folder, { path, text, content }: Reading): Original {
  const original = originalIn(folder, path, text ?? rereadPageText(folder.root, path));
  if (contentOf(original) !== content) throw new StaleError(join(folder.root, path));
  return original;
}
