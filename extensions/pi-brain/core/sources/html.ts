import { createDocument } from "@mixmark-io/domino";
import { BrainError } from "../errors.ts";
import { splitTitle } from "../markdown/headings.ts";
import { escapeMarkdown } from "../markdown/write.ts";
import { oneLine } from "../text.ts";
import { type Content, cutText, type Pause } from "./document.ts";
import { removeFurniture } from "./furniture.ts";
import { toMarkdown } from "./html-to-markdown.ts";

const WHOLE_LENGTH = 4_000_000;
const PIECE_LENGTH = 500_000;
const BLOCK_STARTS = ["><h1", "><h2", "><h3", "><table", "><p>", "><p ", "><tr", "><li", "><div", "><", "\n", " "];
const MAX_DEPTH = 400;

/** All that a web page says, without its menus. A tree takes much memory and cannot be interrupted, so long markup goes in pieces. */
export async function readArticle(html: string, pause: Pause, url?: string): Promise<Content> {
  const markup = html.replace(/data:[\w/+.-]{1,40};base64,[\w+/=]*/g, "data:");
  // Scripts and styles are most of a large saved page.
  const lean = markup.length <= WHOLE_LENGTH ? markup : markup.replace(/<(script|style)[\s>].*?(?:<\/\1\s*>|$)/gis, "");
  const pieces = lean.length <= WHOLE_LENGTH ? [lean] : piecesOf(lean);
  const parts: Part[] = [];
  for (const [index, piece] of pieces.entries()) {
    if (index > 0) await pause(`part ${index + 1} of ${pieces.length}`);
    parts.push(convertPiece(piece, url));
  }
  const whole = parts.map(({ text }) => text).join("\n\n");
  if (!/\S/.test(whole))
    throw new BrainError("It holds no text, perhaps because scripts build it. Save the page from a browser and ingest that.");
  const { title = "", byline = "" } = parts[0] ?? {};
  const { title: heading, rest } = splitTitle(whole);
  const text = [heading && `# ${heading}`, escapeMarkdown(byline), rest].filter(Boolean).join("\n\n");
  return { title, text, isConverted: true };
}

interface Part {
  title: string;
  /** The author and the date that the page declares. */
  byline: string;
  text: string;
}

function convertPiece(markup: string, url: string | undefined): Part {
  const document = createDocument(markup, true);
  refuseDeepNesting(document);
  const declared = (name: string): string =>
    document.querySelector(`meta[name="${name}"], meta[property="${name}"]`)?.getAttribute("content") ?? "";
  const title = oneLine(declared("og:title") || document.title);
  const byline = [declared("author"), declared("article:published_time")].filter(Boolean).join(", ");
  removeFurniture(document.body);
  return { title, byline, text: toMarkdown(document.body, url) };
}

/** Cuts before a block. A table or a listing that is cut is opened again, so that it keeps its lines. */
function piecesOf(html: string): string[] {
  const tight = html.replace(/>\s+(?=<(?:h[1-6]|p|table|tr|li|div)\b)/gi, ">");
  let reopen = "";
  return cutText(tight, PIECE_LENGTH, BLOCK_STARTS).map((cut) => {
    const piece = reopen + cut;
    const last = piece.match(/<\/?(?:table|pre)\b/gi)?.at(-1) ?? "</";
    reopen = last.startsWith("</") ? "" : `${last}>`;
    return piece;
  });
}

function refuseDeepNesting(document: Document): void {
  let level: Element[] = [document.documentElement];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) throw new BrainError(`Its elements nest deeper than the limit of ${MAX_DEPTH}. Save it as PDF.`);
    level = level.flatMap((element) => Array.from(element.children));
  }
}
