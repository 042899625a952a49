import { extractTextItems, getDocumentProxy, getMeta, type StructuredTextItem } from "unpdf";
import { BrainError, messageOf } from "../errors.ts";
import { pageHeading } from "../markdown/pdf-pages.ts";
import { clip, count, oneLine } from "../text.ts";
import type { Content, Pause } from "./document.ts";

/** A gap of this many font sizes between two lines starts a paragraph. */
const PARAGRAPH_GAP = 1.6;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)[-\u00AD\u2010]\n(\p{Ll}+)(\S*) ?/gu;

/** A PDF's text, under one heading a page. */
export async function readPdf(bytes: Buffer, pause: Pause): Promise<Content> {
  // pdf.js takes the array over, and would print its warnings.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(refuse);
  try {
    const pages: string[] = [];
    for (let page = 1; page <= pdf.numPages; page++) {
      await pause(`page ${page} of ${pdf.numPages}`);
      const { items } = await extractTextItems(pdf, { pages: [page] }).catch(refuse);
      pages.push(textOf(items.flat()));
    }
    const blank = pages.flatMap((text, index) => (text ? [] : [index + 1]));
    if (blank.length === pages.length)
      throw new BrainError(
        "It holds no text: it is a scanned PDF, or its fonts are not embedded. Run OCR on it, as with ocrmypdf, and try again.",
      );
    const { info } = await getMeta(pdf).catch(refuse);
    const text = pages.map((page, index) => `${pageHeading(index + 1)}\n\n${page || "(No text on this page.)"}`).join("\n\n");
    const warning = `No text on ${count(blank.length, "page")}, blank or scanned: ${clip(blank.join(", "), 100)}.`;
    return { title: titleOf(info.Title), text: mendWords(text), isConverted: true, ...(blank.length > 0 && { warning }) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function refuse(error: unknown): never {
  throw new BrainError(
    error instanceof Error && error.name === "PasswordException"
      ? "It is an encrypted PDF. Save a copy without the password, and try again."
      : `It is a damaged PDF (${messageOf(error)}). Export or download it again.`,
  );
}

/** Programs fill in titles that say less than the file's name does. */
function titleOf(title = ""): string {
  return /^(?:untitled|\(anonymous\)|document\d*|microsoft \w+ - .*|.*\.\w{3,4})$/i.test(title.trim()) ? "" : oneLine(title);
}

function textOf(items: readonly StructuredTextItem[]): string {
  let text = "";
  let above: StructuredTextItem | undefined;
  let startsLine = false;
  for (const item of items) {
    const isVisible = item.str.trim() !== "";
    if (isVisible && above) {
      const gap = Math.abs(above.y - item.y) / Math.max(item.fontSize, above.fontSize);
      if (startsLine || gap > 1) text += gap > PARAGRAPH_GAP ? "\n\n" : "\n";
    }
    text += item.str;
    if (isVisible) above = item;
    startsLine = item.hasEOL || (startsLine && !isVisible);
  }
  return text.split("\n").map(plainLine).join("\n").trim();
}

/** Escapes what would turn into a heading, a fence or a tag, so that the only headings are the pages'. */
function plainLine(line: string): string {
  return oneLine(line)
    .replace(/[\uFB00-\uFB06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/^(?=#|```|~~~|[-=]+$)|(?=<[a-z/!])/gi, "\\");
}

/** Rejoins words that were split at a line's end. "well-\nknown" keeps its hyphen, because both halves are words of this text. */
function mendWords(text: string): string {
  const words = new Set(
    text
      .replace(BROKEN_WORD, " ")
      .toLowerCase()
      .match(/\p{L}+/gu),
  );
  const isWord = (word: string): boolean => words.has(word.toLowerCase());
  return text
    .replace(BROKEN_WORD, (_, head: string, tail: string, rest: string) => {
      const isCompound = !isWord(head + tail) && isWord(head) && isWord(tail);
      return `${head}${isCompound ? "-" : ""}${tail}${rest}\0`;
    })
    .replace(/\0\n?/g, "\n");
}
