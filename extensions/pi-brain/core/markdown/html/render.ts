import type { Token } from "markdown-it";
import { wikilinkAt } from "../patterns.ts";
import { anchorOf } from "./anchors.ts";
import { parseBody, parser, partOf, wikilinkWords, withoutTitle } from "./parse.ts";
import { safeHtml } from "./raw.ts";

/** How a page reaches other files. The workspace and a published site each have their own. */
export interface Surroundings {
  /** The id that a link on page `from` leads to, or `undefined` for a dead link. */
  locate(from: string, link: { kind: string; target: string; alternative?: string }): string | undefined;
  // Each of these is `undefined` for what the reader may not see, which then shows as the link's words alone.
  href(id: string, anchor: string): string | undefined;
  deadHref(target: string): string | undefined;
  tagHref(tag: string): string | undefined;
  imageSrc(id: string): string | undefined;
  /** Only a Markdown file is read. */
  read(id: string): { title: string; text: string } | undefined;
  /** The attribute that marks a heading or a block. `id` lets a browser find it unaided. */
  anchorAttribute: "id" | "data-anchor";
}

/** One page, or one embed within it. */
interface Rendering {
  id: string;
  around: Surroundings;
  /** The embeds that led here, to stop a loop. */
  trail: readonly string[];
  /** Shared by the whole page: a few embeds of embeds could stand for millions. */
  budget: { characters: number; embeds: number };
}

const IMAGE = /\.(?:png|jpe?g|gif|webp|avif|bmp|svg)$/i;
const SIZE = /(?:^|\|)\s*(\d{1,4})(?:x(\d{1,4}))?\s*$/;
const MAX_EMBED_DEPTH = 4;
const MAX_EMBEDDED_CHARACTERS = 2_000_000;

export const isImage = (path: string): boolean => IMAGE.test(path);
export const { escapeHtml } = parser.utils;

/** Where a link leads: out to the web, to an id, or, with neither, nowhere. */
interface Destination {
  target: string;
  anchor: string;
  url?: string;
  id?: string | undefined;
}

function decoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

function destinationOf({ id, around }: Rendering, address: string): Destination {
  if (/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(address)) return { target: "", anchor: "", url: address };
  const [, path = "", anchor = ""] = /^([^#?]*)[^#]*#?(.*)$/s.exec(address) ?? [];
  const target = decoded(path);
  return { target, anchor: decoded(anchor), id: target === "" ? id : around.locate(id, { kind: "markdown", target }) };
}

function openLink({ around }: Rendering, { url, id, target, anchor }: Destination): string {
  if (url !== undefined) {
    if (/^https?:/i.test(url)) return `<a href="${escapeHtml(url)}" target="_blank" rel="noreferrer noopener">`;
    return /^(?:mailto|tel|sms|obsidian):/i.test(url) ? `<a href="${escapeHtml(url)}">` : "<a>";
  }
  const href = id === undefined ? around.deadHref(target) : around.href(id, anchorOf(anchor));
  if (href === undefined) return "<a>";
  return `<a href="${escapeHtml(href)}"${id === undefined ? ' class="ghost" title="Nothing is at this link"' : ""}>`;
}

/** Only the home's own pictures load. Any other is a link, so that opening a page tells nobody. */
function embed(rendering: Rendering, to: Destination, label: string, name: string): string {
  const [, width, height] = SIZE.exec(label) ?? [];
  const words = escapeHtml(label.replace(SIZE, "").trim() || name);
  const src = to.id !== undefined && isImage(to.id) ? rendering.around.imageSrc(to.id) : undefined;
  if (src === undefined) return embedPage(rendering, to) ?? `${openLink(rendering, to)}${words}</a>`;
  const size = `${width ? ` width="${width}"` : ""}${height ? ` height="${height}"` : ""}`;
  return `<img src="${escapeHtml(src)}" alt="${words}"${size}${to.anchor === "icon" ? ' class="icon"' : ""} loading="lazy">`;
}

function embedPage(rendering: Rendering, to: Destination): string | undefined {
  const { around, trail, budget } = rendering;
  const { id = "" } = to;
  const place = `${id}#${anchorOf(to.anchor)}`;
  if (id === "" || trail.includes(place) || trail.length > MAX_EMBED_DEPTH || budget.characters < 0) return undefined;
  const page = around.read(id);
  if (!page) return undefined;
  budget.characters -= page.text.length + 1000;
  const tokens = parseBody(page.text);
  const part = to.anchor === "" ? withoutTitle(tokens) : partOf(tokens, anchorOf(to.anchor));
  if (!part) return undefined;
  budget.embeds++;
  const html = renderTokens({ ...rendering, id, trail: [...trail, place] }, part, `-${budget.embeds}`);
  return `<div class="embed"><p class="embed-source">${openLink(rendering, to)}${escapeHtml(page.title)}</a></p>\n${html}</div>`;
}

function wikilink(rendering: Rendering, written: string): string {
  const { target = "", anchor = "", label, isEmbed } = wikilinkAt(written) ?? {};
  const url = [target && anchor ? `${target}#${anchor}` : target, label].find((side) => /^https?:/i.test(side ?? ""));
  const locate = (name: string): string | undefined => rendering.around.locate(rendering.id, { kind: "wiki", target: name });
  let to: Destination = url ? { target, anchor, url } : { target, anchor, id: target === "" ? rendering.id : locate(target) };
  let words = url && url === label ? target : wikilinkWords(written);
  // Older homes put the target last.
  const [last = "", ...parts] = label?.split("#") ?? [];
  const reversed = !url && to.id === undefined && last !== "" && !isEmbed && locate(last);
  if (reversed) [to, words] = [{ target: last, anchor: parts.join("#"), id: reversed }, target];
  if (!isEmbed) return `${openLink(rendering, to)}${escapeHtml(words)}</a>`;
  return embed(rendering, to, written.slice(0, -2).split(/\\?\|/).slice(1).join("|"), wikilinkWords(`[[${target}#${anchor}]]`));
}

function code({ info, content }: Token, attributes: string): string {
  const language = /^[\w+#:-]*/.exec(info.trim())?.[0].toLowerCase();
  return `<pre${attributes} tabindex="0"><code${language ? ` data-language="${language}"` : ""}>${escapeHtml(content)}</code></pre>\n`;
}

/** `suffix` keeps an embed's footnotes apart from the page's own. Nothing else in an embed is a place to land on. */
function renderTokens(rendering: Rendering, tokens: Token[], suffix = ""): string {
  const { around } = rendering;
  const mark = (anchor: string): string => ` ${around.anchorAttribute}="${escapeHtml(anchor)}"`;
  const noteOf = ({ meta }: Token): number => Number(meta?.id) + 1;
  const toOwn = (anchor: string): string => escapeHtml(around.href(rendering.trail[0]?.slice(0, -1) ?? "", anchor) ?? "");
  const link = (address: string): string => openLink(rendering, destinationOf(rendering, address));
  const image = (address: string, label: string): string => embed(rendering, destinationOf(rendering, address), label, "image");
  const raw = ({ content }: Token): string => safeHtml(content, { link, image, mark: (name) => mark(anchorOf(name)) });
  const placeOf = (token: Token): string => {
    const anchor = token.attrGet("data-anchor");
    return suffix ? "" : `${anchor ? mark(String(anchor)) : ""}${token.map ? ` data-line="${token.map[0] + 1}"` : ""}`;
  };
  const rules: Record<string, (token: Token) => string> = {
    text: ({ content }) => escapeHtml(content),
    inline: ({ children }) => render(children ?? []),
    softbreak: () => "\n",
    hardbreak: () => "<br>\n",
    code_inline: ({ content }) => `<code>${escapeHtml(content)}</code>`,
    fence: (token) => code(token, placeOf(token)),
    code_block: (token) => code(token, placeOf(token)),
    html_block: raw,
    html_inline: raw,
    link_open: (token) => link(String(token.attrGet("href"))),
    image: (token) => image(String(token.attrGet("src")), token.content),
    wikilink: ({ content }) => wikilink(rendering, content),
    citation: ({ content }) => {
      const target = content.replace(/(?:#.*|:\d[\d-]*)$/, "");
      const id = around.locate(rendering.id, { kind: "citation", target });
      return `${openLink(rendering, { target, anchor: "", id })}${escapeHtml(content)}</a>`;
    },
    tag: ({ content }) => {
      const href = around.tagHref(content.toLowerCase());
      return `<a${href ? ` href="${escapeHtml(href)}"` : ""} class="tag">#${escapeHtml(content)}</a>`;
    },
    math: (token) =>
      `<span class="math${token.markup === "$$" ? " display" : ""}"${placeOf(token)}>${escapeHtml(token.content)}</span>`,
    table_open: (token) => `<table${placeOf(token)} tabindex="0">\n`,
    footnote_ref: (token) =>
      `<sup${token.meta?.subId ? "" : mark(`ref:${noteOf(token)}${suffix}`)}><a href="${toOwn(`note:${noteOf(token)}${suffix}`)}">[${noteOf(token)}]</a></sup>`,
    footnote_block_open: () => '<ol class="footnotes">\n',
    footnote_block_close: () => "</ol>\n",
    footnote_open: (token) => `<li${mark(`note:${noteOf(token)}${suffix}`)}>`,
    footnote_close: () => "</li>\n",
    footnote_anchor: (token) =>
      token.meta?.subId ? "" : ` <a href="${toOwn(`ref:${noteOf(token)}${suffix}`)}" aria-label="Back to the text">↩︎</a>`,
  };
  const element = (token: Token): string => {
    if (token.hidden) return "";
    if (token.nesting === -1) return `</${token.tag}>${token.block ? "\n" : ""}`;
    const attributes = (token.attrs ?? []).flatMap(([name, value]) => {
      // The content policy forbids inline styles.
      if (name === "style") return ` align="${String(value).replace("text-align:", "")}"`;
      return name === "data-anchor" ? [] : ` ${name}="${escapeHtml(String(value))}"`;
    });
    return `<${token.tag}${attributes.join("")}${placeOf(token)}>`;
  };
  const render = (part: readonly Token[]): string => part.map((token) => (rules[token.type] ?? element)(token)).join("");
  return render(tokens);
}

/** A file's body as HTML that runs nothing and loads only the home's own images. Each block has its line as `data-line`. */
export function renderHtml(id: string, text: string, around: Surroundings, tokens = parseBody(text)): string {
  const budget = { characters: MAX_EMBEDDED_CHARACTERS, embeds: 0 };
  return renderTokens({ id, around, trail: [`${id}#`], budget }, withoutTitle(tokens));
}
