import type { MarkdownIt, StateCore, StateInline, Token } from "markdown-it";
import { TAG } from "../tags.ts";

const HIGHLIGHT = /==(?=[^\s=])((?:[^=\n]|=(?!=)){1,2000}?)(?<=\S)==/y;
/** As in Pandoc, no space is inside either `$` and no digit follows, so that "$5 or $10" stays a price. */
const MATH = /\$\$([^$]{1,5000})\$\$|\$(?=[^\s$])((?:\\.|[^\\$`\n]){1,1000}?)(?<=\S)\$(?![\p{L}\d])/uy;

function matchAt(pattern: RegExp, { src, pos, posMax }: StateInline): RegExpExecArray | null {
  pattern.lastIndex = pos;
  const match = pattern.exec(src);
  return pattern.lastIndex <= posMax ? match : null;
}

function highlight(state: StateInline, silent: boolean): boolean {
  const match = silent || state.src[state.pos] !== "=" ? null : matchAt(HIGHLIGHT, state);
  if (!match || /\w/.test(state.src[state.pos - 1] ?? "")) return false;
  const [end, max] = [state.pos + match[0].length, state.posMax];
  state.push("mark_open", "mark", 1);
  [state.pos, state.posMax] = [state.pos + 2, end - 2];
  state.md.inline.tokenize(state);
  state.push("mark_close", "mark", -1);
  [state.pos, state.posMax] = [end, max];
  return true;
}

/** A rule that makes one token of a match. Its content is the group that matched, and `markup` how the match starts. */
function tokenRule(type: string, opener: string, pattern: RegExp) {
  return (state: StateInline, silent: boolean): boolean => {
    const match = state.src[state.pos] === opener ? matchAt(pattern, state) : null;
    if (!match) return false;
    if (!silent) Object.assign(state.push(type, "", 0), { content: match[1] ?? match[2], markup: match[0].slice(0, 2) });
    state.pos += match[0].length;
    return true;
  };
}

/** A link's words are no tag, and one link cannot hold another. */
function untagLinks({ tokens }: StateCore): void {
  for (const { children } of tokens) {
    let depth = 0;
    for (const token of children ?? []) {
      if (token.tag === "a") depth += token.nesting;
      if (depth > 0 && token.type === "tag") Object.assign(token, { type: "text", content: `#${token.content}` });
    }
  }
}

/** `==highlights==`, `$math$` and `#tags`. */
export function inlineExtensions(parser: MarkdownIt): void {
  parser.inline.ruler.push("highlight", highlight);
  parser.inline.ruler.push("math", tokenRule("math", "$", MATH));
  parser.inline.ruler.push("tag", tokenRule("tag", "#", new RegExp(TAG, "uy")));
  parser.core.ruler.push("untag_links", untagLinks);
}

/** The inline tokens of a document, in order. */
export const inlinesOf = (tokens: readonly Token[]): Token[] => tokens.flatMap(({ children }) => children ?? []);
