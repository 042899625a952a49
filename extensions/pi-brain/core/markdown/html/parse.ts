import type { StateCore, Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { slugify } from "../../text.ts";
import { withoutAsides } from "../asides.ts";
import { wikilinkAt } from "../patterns.ts";
import { splitPage } from "../split.ts";
import { createParser } from "../syntax.ts";
import { findAnchor } from "./anchors.ts";
import { blockExtensions, closingOf } from "./blocks.ts";
import { inlineExtensions, inlinesOf } from "./inline.ts";

/** `[[Page#Part]]` reads as "Page > Part". */
export function wikilinkWords(written: string): string {
  const { target = "", anchor = "", label } = wikilinkAt(written) ?? {};
  return label || [target, ...anchor.split("#")].filter(Boolean).join(" > ");
}

function wordsOfInline({ type, content }: Token): string {
  if (type === "wikilink") return content.startsWith("!") ? "" : wikilinkWords(content);
  if (type === "tag") return `#${content}`;
  return type.endsWith("break") ? " " : ["html_inline", "image"].includes(type) ? "" : content;
}

/** What a reader sees of some blocks, as plain text with a line for each. */
export function wordsOf(tokens: readonly Token[]): string {
  const ofBlock = ({ type, children, content }: Token): string =>
    children?.map(wordsOfInline).join("") ?? (type === "html_block" ? content.replace(/<[^<>]*>/g, "") : content);
  return tokens.map(ofBlock).filter(Boolean).join("\n");
}

/** A repeated heading is numbered, as on GitHub. */
function markHeadings({ tokens }: StateCore): void {
  const seen = new Map<string, number>();
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "heading_open" || token.attrGet("data-anchor")) continue;
    const slug = slugify(wordsOf(tokens.slice(index + 1, index + 2)));
    const repeats = seen.get(slug) ?? 0;
    seen.set(slug, repeats + 1);
    token.attrSet("data-anchor", repeats === 0 ? slug : `${slug}-${repeats}`);
  }
}

/** The Markdown of a home, with all that Obsidian adds to it. */
export const parser = createParser({ linkify: true }).use(footnotes).use(blockExtensions).use(inlineExtensions);
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.core.ruler.push("mark_headings", markHeadings);

/** The tokens of a file's body. Their `map` counts from the file's first line. */
export function parseBody(text: string): Token[] {
  const { bodyStart, bodyLine } = splitPage(text);
  return parser.parse(withoutAsides("\n".repeat(bodyLine - 1) + text.slice(bodyStart)), {});
}

/** The title's heading is left out where the title shows above the text. */
export function withoutTitle(tokens: readonly Token[]): Token[] {
  const first = tokens.findIndex(({ level, type }) => level === 0 && !/^(?:blockquote|html|title|fold)_|^inline$/.test(type));
  return tokens[first]?.tag === "h1" ? tokens.toSpliced(first, 3) : [...tokens];
}

/** The section or the block that an anchor names, with the footnotes that it needs. */
export function partOf(tokens: readonly Token[], anchor: string): Token[] | undefined {
  const start = findAnchor(
    tokens.map((token) => String(token.attrGet("data-anchor") ?? "")),
    anchor,
  );
  const first = tokens[start];
  if (!first) return undefined;
  const endsSection = ({ type, tag, level }: Token, index: number): boolean =>
    index > start && (level < first.level || type === "footnote_block_open" || (type === "heading_open" && tag <= first.tag));
  const end = first.type === "heading_open" ? tokens.findIndex(endsSection) : closingOf(tokens, start) + 1;
  const part = tokens.slice(start, end === -1 ? undefined : end);
  if (first.type === "list_item_open") return parser.parse("-", {}).toSpliced(1, 2, ...part);
  const hasNotes = inlinesOf(part).some(({ type }) => type === "footnote_ref");
  return hasNotes ? [...part, ...tokens.slice(tokens.findIndex(({ type }) => type === "footnote_block_open"))] : part;
}
