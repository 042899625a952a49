import { Defuddle, type DefuddleOptions } from "defuddle/node";
import { parseHTML } from "linkedom";
import { BrainError } from "../errors.ts";
import { escapeMarkdown } from "../markdown/write.ts";
import { oneLine } from "../text.ts";
import type { Pause } from "./convert.ts";
import { type Content, cutText } from "./document.ts";

type Converted = Content & { byline: string };

const WHOLE_LENGTH = 4_000_000;
const PIECE_LENGTH = 500_000;
const BLOCK_STARTS = ["><h1", "><h2", "><h3", "><table", "><p>", "><p ", "><tr", "><li", "><div", "><", "\n", " "];
const MAX_DEPTH = 400;

/**
 * What defuddle would change: it closes up "use .NET", drops the joiners of emoji and of Persian, and escapes `snake_case`,
 * which hides tokens from redaction. Each passes through as a noncharacter.
 */
const FRAGILE = / (?=[.:!?][\w./]|\. )|\u200C|\u200D|(?<=[a-z\d])_(?=[a-z\d])/gi;
const ORIGINALS = " \u200C\u200D_";
const STAND_INS = "\uFDD0\uFDD1\uFDD2\uFDD3";

const shield = (text: string): string => text.replace(FRAGILE, (found) => STAND_INS.charAt(ORIGINALS.indexOf(found)));
const restore = (text: string): string => text.replace(/[\uFDD0-\uFDD3]/g, (found) => ORIGINALS.charAt(STAND_INS.indexOf(found)));

/** When one of these is malformed, defuddle prints an error over pi's screen. */
const NOISY_METADATA = 'script[type="application/ld+json"], link[rel="canonical"], meta[property$=":url"]';

const KEEP_EVERYTHING: DefuddleOptions = {
  contentSelector: "body",
  removeExactSelectors: false,
  removePartialSelectors: false,
  removeHiddenElements: false,
  removeLowScoring: false,
  removeContentPatterns: false,
};

/** A web page's article, without its menus. */
export async function readArticle(html: string, pause: Pause, url?: string): Promise<Content> {
  // Scoring by words drops real sections, such as one on "/usr/share", and a lost section costs more than a stray link.
  const { byline, ...content } = await toMarkdown(html, { ...(url && { url }), removeLowScoring: false }, pause);
  if (!/\S/.test(content.text))
    throw new BrainError("It holds no text, perhaps because scripts build it. Save the page from a browser and ingest that.");
  return byline ? { ...content, text: `${escapeMarkdown(byline)}\n\n${content.text}` } : content;
}

/** All of a document that has no menus to lose. */
export function readMarkup(html: string, pause: Pause): Promise<Content> {
  // defuddle drops a byline after an <h1>, and headings that nothing follows. So it sees no <h1>, and a blank last paragraph.
  const [opening = "", title = ""] = /^<h1>(.*?)<\/h1>/s.exec(html) ?? [];
  const body = html.slice(opening.length).replace(/(?<=<\/?)h1>/g, "h2>");
  const page = `<title>${title.replace(/<[^<>]*>/g, "")}</title>${body}<p>${STAND_INS.charAt(0)}</p>`;
  return toMarkdown(page, KEEP_EVERYTHING, pause);
}

/** Nothing can interrupt defuddle, which takes a second and much memory for each megabyte. So long markup goes in pieces. */
async function toMarkdown(html: string, options: DefuddleOptions, pause: Pause): Promise<Converted> {
  const markup = html.replace(/data:[\w/+.-]{1,40};base64,[\w+/=]*/g, "");
  if (markup.length <= WHOLE_LENGTH) return convertPiece(markup, options);
  // Scripts and styles are most of a large saved page.
  const lean = markup.replace(/<(script|style)[\s>].*?(?:<\/\1\s*>|$)/gis, "");
  if (lean.length <= WHOLE_LENGTH) return convertPiece(lean, options);

  const pieces = piecesOf(lean);
  const parts: Converted[] = [];
  for (const [index, piece] of pieces.entries()) {
    await pause(`part ${index + 1} of ${pieces.length}`);
    // No piece is the article, so each keeps all but what is marked as a menu.
    parts.push(await convertPiece(piece, { ...KEEP_EVERYTHING, removeExactSelectors: true, ...options }));
  }
  return { byline: "", title: "", ...parts[0], text: parts.map(({ text }) => text).join("\n\n") };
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

async function convertPiece(markup: string, { url, ...options }: DefuddleOptions): Promise<Converted> {
  const { document } = parseHTML(withBody(markup).replace(/>[^<>]+/g, shield));
  refuseDeepNesting(document);
  protectContent(document);
  for (const element of document.querySelectorAll(NOISY_METADATA)) element.remove();
  // Without `useAsync: false`, defuddle may ask third parties about the page.
  const { title, author, published, content } = await Defuddle(document, url, { ...options, markdown: true, useAsync: false });
  const byline = restore([author, published].filter(Boolean).join(", "));
  return { byline, title: oneLine(restore(title)), text: restore(content), isConverted: true };
}

function refuseDeepNesting(document: Document): void {
  let level: Element[] = [document.documentElement];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) throw new BrainError(`Its elements nest deeper than the limit of ${MAX_DEPTH}. Save it as PDF.`);
    level = level.flatMap((element) => [...element.children]);
  }
}

/** Takes the marks off what documentation means as content, and defuddle would take for clutter. */
function protectContent(document: Document): void {
  const letters = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, "");
  // A section's id repeats its heading, which may well be "Uploads" or "Comments".
  for (const { parentElement: section, textContent } of document.querySelectorAll("h1, h2, h3, h4, h5, h6")) {
    if (section?.id && letters(section.id) === letters(textContent)) section.removeAttribute("id");
  }
  for (const footnote of document.querySelectorAll("aside.footnote, aside.footnote-list"))
    footnote.replaceWith(...footnote.childNodes);
}

/** HTML may leave out `<html>` and `<body>`, or go on after them. A browser mends that, and linkedom does not. */
function withBody(html: string): string {
  const end = html.search(/<\/body\s*>|$/i);
  const goesOn = /<(?:body|p|div|h\d|table|[ou]l|pre|section|article)[\s>]/i.test(html.slice(end));
  if (/<html[\s>]/i.test(html) && /<body[\s>]/i.test(html) && !goesOn) return html;
  const inner = html.replace(/<(?:!doctype|\/?(?:html|head|body))(?:\s[^<>]*)?>/gi, "");
  const title = /<title[^<>]*>[^<]*<\/title>/i.exec(inner)?.[0] ?? "";
  return `<html><head>${title}</head><body>${inner.replace(title, "")}</body></html>`;
}
