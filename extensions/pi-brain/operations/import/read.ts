import { join, posix } from "node:path";
import { BrainError, StaleError } from "../../core/errors.ts";
import { type Adr, readAdr } from "../../core/import/adr.ts";
import { type Original, readOriginal } from "../../core/import/original.ts";
import { fingerprint } from "../../core/import/provenance.ts";
import { extractLinks } from "../../core/links/extract.ts";
import type { Link } from "../../core/pages/link.ts";
import { redact } from "../../core/secrets/redact.ts";
import type { Fields } from "../../core/yaml/values.ts";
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
  secrets: number;
  /** Its text, if that had secrets. */
  redacted: string | undefined;
}

const MAX_MARKDOWN_LENGTH = 500 * 1024 * 1024;

const contentOf = ({ path, text }: Original): string => fingerprint(`${posix.basename(path)}\n${text}`);

export async function readPages(context: Context, folder: Folder): Promise<{ readings: Reading[]; skipped: Skipped[] }> {
  const readings: Reading[] = [];
  const skipped: Skipped[] = [];
  const needsLinks = folder.format === "adrs" || !folder.others.every((path) => isAlwaysAttached(folder, path));
  let length = 0;
  for await (const path of paced(context, "Reading", folder.pages)) {
    const written = readPageText(folder.root, path);
    if (typeof written !== "string") {
      skipped.push(written);
      continue;
    }
    length += written.length;
    if (length > MAX_MARKDOWN_LENGTH)
      throw new BrainError(`${folder.root} is over the limit of 500 MB of Markdown. Import its folders one by one.`);
    const { text: redacted, secrets } = await redact(written);
    const original = readOriginal(path, redacted);
    const { text, page } = original;
    // A slice of a string keeps the whole of it alive, and a clone does not.
    const facts = structuredClone({
      fields: page.fields,
      links: needsLinks || text.includes("(../") ? extractLinks(text, page) : [],
      adr: folder.format === "adrs" ? readAdr(text, page.fields) : undefined,
    });
    const place = fingerprint(join(folder.root, path));
    readings.push({ path, ...facts, place, content: contentOf(original), secrets, redacted: secrets > 0 ? redacted : undefined });
  }
  return { readings, skipped };
}

/** A page again, refused if it is no longer the text that was checked for secrets. */
export function readAgain({ root }: Folder, { path, redacted, content }: Reading): Original {
  const original = readOriginal(path, redacted ?? rereadPageText(root, path));
  if (contentOf(original) !== content) throw new StaleError(join(root, path));
  return original;
}
