import { join, posix } from "node:path";
import { type Attachment, type Copy, freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { isKeyText, SECRET_FILE } from "../../core/secrets/files.ts";
import type { Redaction, redact } from "../../core/secrets/redact.ts";
import { decodeText } from "../../core/sources/decode.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readPacked } from "../../store/sources/convert.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { readWithin } from "../../store/sources/read.ts";

const PICTURE_OR_SOUND = /\.(?:png|jpe?g|gif|webp|avif|bmp|heic|ico|tiff?|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv)$/i;

export interface PlacedAttachment {
  /** Its path in the home. */
  to: string;
  /** Absent if the home has it already. */
  change?: Attachment | Copy;
  redaction: Redaction;
  remark?: string | undefined;
}

interface Surroundings {
  /** Files of the same name in the home, since an earlier import's may have moved. */
  namesakes: readonly string[];
  taken: ReadonlySet<string>;
  redactor: typeof redact;
}

/** Finds an attachment's place: where an earlier import put it, else the first free name. Its secrets stay behind. */
export async function placeAttachment(
  home: Home,
  root: string,
  path: string,
  wanted: string,
  { namesakes, taken, redactor }: Surroundings,
): Promise<PlacedAttachment | Skipped> {
  const original = readWithin(root, path);
  if ("cause" in original) return original;
  const { text = "", isPacked, unread } = await textIn(path, original);
  if (isKeyText(text)) return { path, cause: SECRET_FILE };
  const redaction = await redactor(text);
  const isChanged = redaction.secrets > 0;
  const bytes = isChanged ? Buffer.from(redaction.text) : original;

  // A secret cannot be cut out of a PDF or an office file, so its text comes in its place.
  const name = isChanged && isPacked ? `${wanted}.txt` : wanted;
  const holdsIt = (other: string): boolean => readHomeBytes(home, other)?.equals(bytes) === true;
  const { ext } = posix.parse(name);
  const isTaken = (other: string): boolean => taken.has(other) || (hasFile(home, other) && !holdsIt(other));
  const to = freePath(name.slice(0, name.length - ext.length), isTaken, ext);
  const known = hasFile(home, to) ? to : namesakes.find((other) => !taken.has(other) && holdsIt(other));
  if (known) return { to: known, redaction };
  const remark =
    name === wanted
      ? unread && `It comes unchecked for secrets. ${unread}`
      : `It holds secrets, so only its text comes, as ${to}.`;
  return { to, change: isChanged ? { path: to, bytes } : { path: to, copyOf: join(root, path) }, redaction, remark };
}

/** `unread` says why a file that may hold text could not be read. */
async function textIn(name: string, bytes: Buffer): Promise<{ text?: string; isPacked?: true; unread?: string }> {
  if (PICTURE_OR_SOUND.test(name)) return {};
  try {
    const packed = await readPacked({ name, bytes }, async () => {});
    if (packed) return { text: packed.text, isPacked: true };
  } catch (error) {
    if (error instanceof BrainError) return { unread: `${error.message.split(". ", 1)[0]}.` };
    throw error;
  }
  return decodeText(bytes) ?? { unread: "It is binary." };
}
