import mammoth from "mammoth";
import { BrainError, messageOf } from "../errors.ts";
import type { Pause } from "./convert.ts";
import type { Content } from "./document.ts";
import { readMarkup } from "./html.ts";

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const ZIP_ENTRY = "PK\x01\x02";

const OPTIONS = {
  styleMap: [
    "p[style-name='Title'] => h1:fresh",
    "p[style-name='Source Code'] => pre:separator('\\n')",
    "comment-reference => sup",
  ],
  convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
};

/** A .docx file with its headings, lists, tables, notes and comments. Pictures are left out. */
export async function readWord(bytes: Buffer, pause: Pause): Promise<Content> {
  if (unpackedText(bytes) > MAX_UNPACKED_BYTES) throw new BrainError("Its text unpacks to over the limit of 100 MB. Split it.");
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, OPTIONS).catch((error: unknown) => {
    throw new BrainError(`It is a damaged Word file (${messageOf(error)}). Open it in Word and save it again.`);
  });
  return readMarkup(value, pause);
}

/** The size of the archive's XML, by its directory. A small archive can unpack to gigabytes. */
function unpackedText(zip: Buffer): number {
  let total = 0;
  for (let at = zip.indexOf(ZIP_ENTRY); at !== -1 && at + 46 <= zip.length; at = zip.indexOf(ZIP_ENTRY, at + 1)) {
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    if (zip.toString("latin1", nameEnd - 4, nameEnd) === ".xml") total += zip.readUInt32LE(at + 24);
  }
  return total;
}
