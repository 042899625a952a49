import { Defuddle, type DefuddleOptions } from "defuddle/node";
import { parseHTML } from "linkedom";
import { BrainError } from "../errors.ts";
import { oneLine } from "../text.ts";
import type { Content } from "./document.ts";

/** Conversion cannot be interrupted, and takes seconds a megabyte. */
const MAX_MARKUP_LENGTH = 10_000_000;

/** defuddle closes up a space before punctuation, which would turn "use .NET" into "use.NET". A stand-in keeps it. */
const SPACE_BEFORE_DOT = / (?=[.:!?][\w./]|\. )/g;
const KEPT_SPACE = "\uFDD0";

const KEEP_EVERYTHING: DefuddleOptions = {
  contentSelector: "body",
  removeExactSelectors: false,
  removePartialSelectors: false,
  removeHiddenElements: false,
  removeLowScoring: false,
  removeContentPatterns: false,
};

/** A web page's article, without its menus. */
export async function readArticle(html: string, url?: string): Promise<Content> {
  // Scoring by words drops real sections, such as one on "/usr/share", and a lost section costs more than a stray link.
  const content = await toMarkdown(html, url, { removeLowScoring: false });
  if (!/\S/.test(content.text))
    throw new BrainError("It holds no text, perhaps because scripts build it. Save the page from a browser and ingest that.");
  return content;
}

/** All of a document that has no menus to lose. */
export function readMarkup(html: string): Promise<Content> {
  return toMarkdown(html, undefined, KEEP_EVERYTHING);
}

async function toMarkdown(html: string, url: string | undefined, options: DefuddleOptions): Promise<Content> {
  const markup = html.replace(/data:[\w/+.-]{1,40};base64,[\w+/=]*/g, "");
  if (markup.length > MAX_MARKUP_LENGTH)
    throw new BrainError("Its markup is over the limit of 10 MB. Split it, or save it as PDF.");
  const { document } = parseHTML(withBody(markup).replace(/>[^<>]+/g, (text) => text.replace(SPACE_BEFORE_DOT, KEPT_SPACE)));
  protectContent(document);
  // Without `useAsync: false`, defuddle may ask third parties about the page.
  const { title, content } = await Defuddle(document, url, { ...options, markdown: true, useAsync: false });
  return { title: oneLine(title.replaceAll(KEPT_SPACE, " ")), text: content.replaceAll(KEPT_SPACE, " "), isConverted: true };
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

/** HTML may leave out `<html>` and `<body>`, and linkedom does not supply them. */
function withBody(html: string): string {
  if (/<html[\s>]/i.test(html) && /<body[\s>]/i.test(html)) return html;
  const inner = html.replace(/<(?:!doctype|\/?(?:html|head|body))(?:\s[^<>]*)?>/gi, "");
  const title = /<title[^<>]*>[^<]*<\/title>/i.exec(inner)?.[0] ?? "";
  return `<html><head>${title}</head><body>${inner.replace(title, "")}</body></html>`;
}
