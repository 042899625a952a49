import type { StateBlock, Token } from "markdown-it";
import { splitPage } from "./split.ts";
import { readingParser } from "./syntax.ts";

/** Where something lies in a file. */
export interface Place {
  /** 1-based lines: its first, and the first after it. */
  line: number;
  end: number;
  /** The offsets at which those two lines start. */
  from: number;
  to: number;
}

export interface Block extends Place {
  token: Token;
  /** Its lines with the marks of quotes and lists blanked, so that an offset in them is `from` less than in the file. */
  source(): string;
}

export interface CodeBlock extends Place {
  /** A fence's info string; "" for a bare fence or indented code. */
  info: string;
  content: string;
  /** Inside a list or a quote. */
  nested: boolean;
}

/** Gives each leaf block of a file's body to `visit` as it is parsed. No token is kept, so a huge page needs little memory. */
export function visitBlocks(text: string, visit: (block: Block, opening: Token | undefined) => void): void {
  const { bodyStart, bodyLine } = splitPage(text);
  // A space for each carriage return keeps the offsets, and the lines as git counts them.
  const body = text.slice(bodyStart).replaceAll("\r", " ");
  const parser = readingParser();
  const state = new parser.block.State(body, parser, {}, []);
  const startOf = (line: number): number => (line === 0 ? 0 : Math.min(body.length, (state.eMarks[line - 1] ?? 0) + 1));
  let opening: Token | undefined;

  // A rule fills its token in after pushing it, so each is complete only when the next one comes.
  const flush = (): void => {
    const token = state.tokens.pop();
    if (token?.map && (token.nesting === 0 || token.type === "tr_open")) {
      const [first, next] = (opening?.type === "heading_open" && opening.map) || token.map;
      const [from, to] = [startOf(first), startOf(next)];
      const source = (): string => (token.level > 1 ? unmarked(state, first, next, startOf) : body.slice(from, to));
      visit({ token, line: bodyLine + first, end: bodyLine + next, from: bodyStart + from, to: bodyStart + to, source }, opening);
    }
    opening = token;
  };
  const push = state.push.bind(state);
  state.push = (type, tag, nesting) => {
    flush();
    return push(type, tag, nesting);
  };
  parser.block.tokenize(state, 0, state.lineMax);
  flush();
}

function unmarked({ src, bMarks, tShift }: StateBlock, first: number, next: number, startOf: (line: number) => number): string {
  let source = "";
  for (let line = first; line < next; line++) {
    source += src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), startOf(line + 1)).padStart(startOf(line + 1) - startOf(line));
  }
  return source;
}

export function codeBlocksOf(text: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  visitBlocks(text, ({ token, line, end, from, to }) => {
    if (token.type !== "fence" && token.type !== "code_block") return;
    const content = text[to - 2] === "\r" ? token.content.replaceAll(" \n", "\n") : token.content;
    blocks.push({ info: token.info.trim(), content, nested: token.level > 0, line, end, from, to });
  });
  return blocks;
}
