import { createParser } from "../markdown/syntax.ts";
import { slugify } from "../text.ts";
import { addressOf, GHOST, readAddress } from "./model.ts";

/** The HTML that people write in Markdown for layout. It loses its attributes, and any other HTML shows as text. */
const LAYOUT_TAG =
  /^<(\/?(?:details|summary|br|hr|kbd|sub|sup|mark|b|i|u|s|em|strong|code|p|ul|ol|li|table|thead|tbody|tr|th|td))(?:\s[^<>]*)?\/?>$/i;
const ANCHOR = /^<a (?:name|id)=([^<>]*)>$/i;
const UNSEEN = /^(?:<!--|<\/a>$)/i;
const IMAGE = /\.(?:png|jpe?g|gif|webp|avif|svg)$/i;

export const isImage = (path: string): boolean => IMAGE.test(path);

const parser = createParser({ linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
const { escapeHtml } = parser.utils;
const { rules } = parser.renderer;

rules.html_inline = rules.html_block = (tokens, index) =>
  (tokens[index]?.content ?? "").replace(/<!--(?:(?!<!--).)*?-->|<[^<>]*>|[<>]/gs, (tag) => {
    const name = LAYOUT_TAG.exec(tag)?.[1];
    const anchor = ANCHOR.exec(tag)?.[1];
    if (anchor) return `<span data-heading="${slugify(anchor)}"></span>`;
    return name ? `<${name}>` : UNSEEN.test(tag) ? "" : escapeHtml(tag);
  });

rules.heading_open = (tokens, index) => {
  const words = tokens[index + 1]?.children?.filter(({ type }) => type !== "html_inline").map(({ content }) => content);
  return `<${tokens[index]?.tag} data-heading="${slugify(words?.join("") ?? "")}">`;
};

// The policy forbids inline styles.
rules.th_open = rules.td_open = (tokens, index) =>
  `<${tokens[index]?.tag} align="${String(tokens[index]?.attrGet("style") ?? "left").replace("text-align:", "")}">`;

function anchorTo(href: string, ownId: string): string {
  if (/^(?:https?|mailto):/i.test(href)) return `<a href="${escapeHtml(href)}" target="_blank" rel="noreferrer noopener">`;
  if (!href.startsWith("#")) return "<a>";
  const { id, heading } = readAddress(href.startsWith("#/") ? href : addressOf(ownId) + href);
  const address = addressOf(id) + (heading && `#${slugify(heading)}`);
  return `<a href="${address}"${id.startsWith(GHOST) ? ' class="ghost" title="Nothing is at this link"' : ""}>`;
}

rules.link_open = (tokens, index, _options, env) => anchorTo(String(tokens[index]?.attrGet("href")), String(env?.id));

/** Only the home's own pictures load. Any other is a link, so that opening a page tells nobody. */
rules.image = (tokens, index, _options, env) => {
  const source = String(tokens[index]?.attrGet("src"));
  const label = escapeHtml(tokens[index]?.content || "image");
  const { id } = readAddress(source);
  if (!isImage(id) || id.startsWith(GHOST)) return `${anchorTo(source, String(env?.id))}${label}</a>`;
  return `<img src="/api/image?id=${encodeURIComponent(id)}" alt="${label}" loading="lazy">`;
};

/** Task boxes, and callouts such as the one that marks the agent's text in a person's note. */
parser.core.ruler.push("marks", ({ tokens }) => {
  for (const [index, { children }] of tokens.entries()) {
    const [first, block] = [children?.[0], tokens[index - 2]];
    if (first?.type !== "text") continue;
    if (block?.type === "list_item_open") first.content = first.content.replace(/^\[ \] /, "☐ ").replace(/^\[x\] /i, "☑ ");
    const callout = block?.type === "blockquote_open" ? /^\[!(\w+)\] ?/.exec(first.content) : null;
    if (!callout) continue;
    block?.attrSet("data-callout", callout[1] ?? "");
    first.content = first.content.slice(callout[0].length);
    if (children?.[1]?.type === "softbreak" && first.content) children[1].type = "hardbreak";
  }
});

/** The HTML of a body whose links lead to ids. The title's heading is left out: the workspace shows it above. */
export function renderHtml(id: string, body: string): string {
  const tokens = parser.parse(body, {});
  const first = tokens.findIndex(({ level, type }) => level === 0 && !/^(?:blockquote|html)_/.test(type));
  if (tokens[first]?.tag === "h1") tokens.splice(first, 3);
  return parser.renderer.render(tokens, parser.options, { id });
}
