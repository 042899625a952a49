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

/** The parser's memory grows with the number of lines, so a page that has more is read in pieces. */
const MAX_LINES = 30_000;
/** How many headings, code blocks or different links of one page are kept. */
export const MAX_FOUND = 50_000;

type Visitor = (block: Block, opening: Token | undefined) => void;

/** Gives each leaf block of a file's body to `visit` as it is parsed, until `isDone`. No token is kept. */
export function visitBlocks(text: string, visit: Visitor, isDone = (): boolean => false): void {
  let { bodyStart: from, bodyLine: line } = splitPage(text);
  let openFence = "";
  while (from < text.length && !isDone()) {
    const { to, lines } = pieceAt(text, from);
    // A fence that the last piece left open is opened again, on a line that is not the file's.
    const piece = openFence + text.slice(from, to);
    const [offset, firstLine] = [from - openFence.length, line - Number(openFence !== "")];
    openFence = "";
    parsePiece(piece, offset, firstLine, (block, opening) => {
      const { type, level, markup, content } = block.token;
      const isOpen =
        type === "fence" &&
        level === 0 &&
        block.to === to &&
        to < text.length &&
        content.split("\n").length === block.end - block.line;
      if (isOpen) openFence = `${markup}\n`;
      visit(block, opening);
    });
    [from, line] = [to, line + lines];
  }
}

/** Where the piece that starts at `from` ends: if it can, between a blank line and one that is not indented. */
function pieceAt(text: string, from: number): { to: number; lines: number } {
  let to = from;
  for (let lines = 1; text.length - from > MAX_LINES; lines++) {
    const start = to;
    to = text.indexOf("\n", to) + 1;
    if (to === 0) break;
    if (lines >= MAX_LINES * 2 || (lines >= MAX_LINES && to - start <= 2 && /^\r?\n\S/.test(text.slice(start, to + 1))))
      return { to, lines };
  }
  return { to: text.length, lines: 0 };
}

function parsePiece(piece: string, offset: number, firstLine: number, visit: Visitor): void {
  // A space for each carriage return keeps the offsets, and the lines as git counts them.
  const body = piece.replaceAll("\r", " ");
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
      visit({ token, line: firstLine + first, end: firstLine + next, from: offset + from, to: offset + to, source }, opening);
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
  visitBlocks(
    text,
    ({ token, line, end, from, to }) => {
      if (token.type !== "fence" && token.type !== "code_block") return;
      const content = text[to - 2] === "\r" ? token.content.replaceAll(" \n", "\n") : token.content;
      blocks.push({ info: token.info.trim(), content, nested: token.level > 0, line, end, from, to });
    },
    () => blocks.length > MAX_FOUND,
  );
  return blocks;
}
