import { isUtf8 } from "node:buffer";
import { join, posix } from "node:path";
import { type Attachment, type Copy, freePath } from "../../core/edits.ts";
import { isKeyText, SECRET_FILE } from "../../core/secrets/files.ts";
import { redact } from "../../core/secrets/redact.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { readWithin } from "../../store/sources/read.ts";

export interface PlacedAttachment {
  /** Its path in the home. */
  to: string;
  /** Absent if the home has it already. */
  change?: Attachment | Copy;
  secrets: number;
}

/** Finds an attachment's place: where an earlier import put it (`namesakes` may have moved), else the first free name. */
export async function placeAttachment(
  home: Home,
  root: string,
  path: string,
  wanted: string,
  { namesakes, taken }: { namesakes: readonly string[]; taken: ReadonlySet<string> },
): Promise<PlacedAttachment | Skipped> {
  const original = readWithin(root, path);
  if ("cause" in original) return original;
  // A PDF can be plain text too, and changing its length would break it.
  const text = isUtf8(original) && !original.includes(0) && !/\.pdf$/i.test(path) ? original.toString() : "";
  if (isKeyText(text)) return { path, cause: SECRET_FILE };
  const { text: redacted, secrets } = await redact(text);
  const bytes = secrets > 0 ? Buffer.from(redacted) : original;

  const holdsIt = (other: string): boolean => readHomeBytes(home, other)?.equals(bytes) === true;
  const { ext } = posix.parse(wanted);
  const isTaken = (other: string): boolean => taken.has(other) || (hasFile(home, other) && !holdsIt(other));
  const to = freePath(wanted.slice(0, wanted.length - ext.length), isTaken, ext);
  const known = hasFile(home, to) ? to : namesakes.find((other) => !taken.has(other) && holdsIt(other));
  if (known) return { to: known, secrets: 0 };
  return { to, change: secrets > 0 ? { path: to, bytes } : { path: to, copyOf: join(root, path) }, secrets };
}
