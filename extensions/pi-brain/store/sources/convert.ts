import { posix } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { isMarkdown } from "../../core/pages/paths.ts";
import { isKeyText, SECRET_FILE } from "../../core/secrets/files.ts";
import { decodeText } from "../../core/sources/decode.ts";
import type { Content, Pause, Raw } from "../../core/sources/document.ts";
import { readNotebook } from "../../core/sources/notebook.ts";
import { withoutBom } from "../../core/text.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a log saved from a terminal holds them
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;
/** A zip archive, an Office file from before 2007, or RTF. */
const OFFICE_STARTS = ["PK\x03\x04", "\xD0\xCF\x11\xE0", "{\\rtf"];

export function isHtml({ name, type = "" }: Omit<Raw, "bytes">): boolean {
  return type ? /^(?:text\/html|application\/xhtml)/i.test(type) : /\.x?html?$/i.test(name);
}

/** Turns a document into text. Throws a `BrainError` with the cause for one that cannot or must not be read. */
export async function convert(raw: Raw, pause: Pause): Promise<Content> {
  const content = (await readPacked(raw, pause)) ?? (await readPlain(raw, pause));
  if (!/\S/.test(content.text)) throw new BrainError("It holds no text.");
  return { ...content, title: content.title || raw.name, text: content.text.replace(COLOUR_CODE, "") };
}

/** The text of a PDF or an office file, or `undefined` for anything else. */
export async function readPacked(raw: Raw, pause: Pause): Promise<Content | undefined> {
  const start = raw.bytes.toString("latin1", 0, 8);
  if (start.startsWith("%PDF-") || (/\.pdf$/i.test(raw.name) && !isHtml(raw)))
    return (await late(() => import("../../core/sources/pdf.ts"))).readPdf(raw.bytes, pause);
  return OFFICE_STARTS.some((mark) => start.startsWith(mark))
    ? (await late(() => import("./office.ts"))).readOffice(raw)
    : undefined;
}

async function readPlain(raw: Raw, pause: Pause): Promise<Content> {
  const declarations = `${raw.type} ${isHtml(raw) ? raw.bytes.toString("latin1", 0, 2000) : ""}`;
  const decoded = decodeText(raw.bytes, /charset=["']?([\w-]+)/i.exec(declarations)?.[1]);
  if (!decoded) throw new BrainError("It is binary. Save it as text, HTML, PDF or an office file.");
  const text = withoutBom(decoded.text).replace(/\r\n?/g, "\n");
  if (isKeyText(text)) throw new BrainError(SECRET_FILE);
  const warning = decoded.encoding && `It was read as ${decoded.encoding}. If letters look wrong, save it as UTF-8.`;
  return { ...(warning && { warning }), ...(await interpret(raw, text, pause)) };
}

async function interpret(raw: Raw, text: string, pause: Pause): Promise<Content> {
  const { name, type = "" } = raw;
  const isUnlabelled = !type && (raw.url !== undefined || !name.includes("."));
  if (isHtml(raw) || (isUnlabelled && /^\s*<(?:!doctype )?html/i.test(text)))
    return (await late(() => import("../../core/sources/html.ts"))).readArticle(text, pause, raw.url);
  if (isMarkdown(name) || /^text\/(?:x-)?markdown/i.test(type)) return { title: "", text };
  const notebook = /\.ipynb$/i.test(name) ? readNotebook(text) : undefined;
  return notebook ?? { title: "", text, language: /^\.(\w{1,12})$/.exec(posix.extname(name).toLowerCase())?.[1] ?? "text" };
}
