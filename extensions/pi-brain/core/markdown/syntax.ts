import type { MarkdownIt, MarkdownItOptions, StateInline } from "markdown-it";
import { onDemand } from "../on-demand.ts";
import { wikilinkAt } from "./patterns.ts";

const markdownIt = onDemand<(options: MarkdownItOptions) => MarkdownIt>("markdown-it");

/** From the colon of `(source: sources/plan.md, page 3; source: …)`. Only a path into the home is a link. */
const CITATION =
  /(?<=(?:\(|;\s{1,8})source)(:\s{1,40})(?=`?(?:sources|wiki|log)\/)(?:`([^`\n]{1,500})`|([^\n,;:()`]{1,200}?\.md(?=[\s,;)#:])|[^\s,;()`]{1,500}))/iy;

/** Pushes a `wikilink` token, whose content `wikilinkAt` reads. */
function wikilink(state: StateInline, silent: boolean): boolean {
  // A silent match would count as a link inside a link, and undo the outer one.
  const link = silent ? undefined : wikilinkAt(state.src, state.pos);
  if (!link || state.pos + link.written.length > state.posMax) return false;
  state.push("wikilink", "", 0).content = link.written;
  state.pos += link.written.length;
  return true;
}

/** Pushes a `citation` token, whose content is the cited path and whose markup is the backtick around it, if any. */
function citation(state: StateInline, silent: boolean): boolean {
  if (silent || state.src[state.pos] !== ":") return false;
  CITATION.lastIndex = state.pos;
  const [, lead = "", quoted, bare] = CITATION.exec(state.src) ?? [];
  const content = quoted ?? bare?.replace(/(?:#.*|:\d[\d-]*|\.)$/, "");
  if (content === undefined || CITATION.lastIndex > state.posMax) return false;
  state.pending += lead;
  state.pos += lead.length;
  const token = Object.assign(state.push("citation", "", 0), { content, markup: quoted ? "`" : "" });
  state.pos += content.length + 2 * token.markup.length;
  return true;
}

/** The Markdown of a home: CommonMark with tables, wikilinks and citations. Whatever reads or renders it starts here. */
export function createParser(options: MarkdownItOptions = {}): MarkdownIt {
  const parser = markdownIt()({ html: true, ...options });
  parser.inline.ruler.after("image", "wikilink", wikilink);
  parser.inline.ruler.push("citation", citation);
  parser.renderer.rules.wikilink = parser.renderer.rules.citation = (tokens, index) =>
    parser.utils.escapeHtml(tokens[index]?.content ?? "");
  return parser;
}

let reading: MarkdownIt | undefined;

/** The parser for finding things in a page. It leaves out the rules that only style text. */
export function readingParser(): MarkdownIt {
  reading ??= Object.assign(createParser().disable(["emphasis", "strikethrough", "entity", "newline"]), {
    normalizeLink: String,
  });
  return reading;
}
