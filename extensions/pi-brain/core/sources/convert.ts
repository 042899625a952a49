import { posix } from "node:path";
import { BrainError, hasCode } from "../errors.ts";
import { late } from "../late.ts";
import { isKeyText, SECRET_FILE } from "../secrets/files.ts";
import type { Content } from "./document.ts";

export const MAX_INPUT_BYTES = 50 * 1024 * 1024;
export const tooLarge = (limit = MAX_INPUT_BYTES): string =>
  `It is over the limit of ${limit / 2 ** 20} MB. Split it, or ingest the part that matters.`;

/** The bytes of a file or a response, and what is known about them. */
export interface Raw {
  bytes: Buffer;
  /** The last part of its path. */
  name: string;
  url?: string;
  /** The Content-Type that a server gave. */
  type?: string;
}

/** Called between the steps of a long conversion. It may throw, to cancel. */
export type Pause = (progress: string) => Promise<void>;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a log saved from a terminal holds them
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;
const OLD_OFFICE = "\xD0\xCF\x11\xE0";

export function isHtml({ name, type = "" }: Omit<Raw, "bytes">): boolean {
  return type ? /^(?:text\/html|application\/xhtml)/i.test(type) : /\.x?html?$/i.test(name);
}

/** Turns a document into text. Throws a `BrainError` with the cause for one that cannot or must not be read. */
export async function convert(raw: Raw, pause: Pause): Promise<Content> {
  const content = await readAs(raw, pause);
  if (!/\S/.test(content.text)) throw new BrainError("It holds no text.");
  return { ...content, title: content.title || raw.name };
}

async function readAs(raw: Raw, pause: Pause): Promise<Content> {
  const { bytes, name, type = "" } = raw;
  const start = bytes.toString("latin1", 0, 8);
  if (start.startsWith("%PDF-") || (/\.pdf$/i.test(name) && !isHtml(raw)))
    return (await late(() => import("./pdf.ts"))).readPdf(bytes, pause);
  if (start.startsWith("PK") && bytes.includes("word/document"))
    return (await late(() => import("./word.ts"))).readWord(bytes, pause);
  if (start.startsWith(OLD_OFFICE))
    throw new BrainError("It is an encrypted or old-style Office file. Save it as .docx or PDF, without a password.");

  const text = decode(raw);
  if (isKeyText(text)) throw new BrainError(SECRET_FILE);
  const isUnlabelled = !type && (raw.url !== undefined || !name.includes("."));
  if (isHtml(raw) || (isUnlabelled && /^\s*<(?:!doctype )?html/i.test(text)))
    return (await late(() => import("./html.ts"))).readArticle(text, pause, raw.url);
  if (/\.(?:md|mdx|markdown|mdown)$/i.test(name) || /^text\/(?:x-)?markdown/i.test(type)) return { title: "", text };
  return { title: "", text, language: /^\.(\w{1,12})$/.exec(posix.extname(name).toLowerCase())?.[1] ?? "text" };
}

/** Text is UTF-8, unless its server or its markup declares otherwise. */
function decode(raw: Raw): string {
  const declarations = `${raw.type} ${isHtml(raw) ? raw.bytes.toString("latin1", 0, 2000) : ""}`;
  const charset = /charset=["']?([\w-]+)/i.exec(declarations)?.[1];
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(raw.bytes);
    if (!text.includes("\0")) return text.replace(COLOUR_CODE, "").replace(/\r\n?/g, "\n");
  } catch (error) {
    if (!hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA", "ERR_ENCODING_NOT_SUPPORTED")) throw error;
  }
  throw new BrainError(`It is binary, or text that is not ${charset ?? "UTF-8"}. Save it as UTF-8 text, HTML, PDF or .docx.`);
}
