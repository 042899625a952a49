import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

const CALLOUT = /^\[!([\p{L}\p{N}_-]{1,40})(?:\|[^\]\n]*)?\]([+-]?)[ \t]*([^\n]*)\n?/u;
const TASK = /^\[([^\]\n])\] /;
const BLOCK_ID = /(?:^|(\n)|[ \t]|(?<=\]\]))\^([A-Za-z\d-]{1,100})$/;

/** `$$` opens it at the start of a line, and closes it at the end of one. */
function mathBlock(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const lineAt = (line: number): string =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trimEnd();
  if (!state.src.startsWith("$$", (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0))) return false;
  const lines = [lineAt(first).slice(2)];
  while (!lines.at(-1)?.includes("$$") && first + lines.length < limit) lines.push(lineAt(first + lines.length));
  const content = lines.join("\n");
  if (content.length < 3 || content.indexOf("$$") !== content.length - 2) return false;
  if (silent) return true;
  state.line = first + lines.length;
  Object.assign(state.push("math", "", 0), { content: content.slice(0, -2), markup: "$$", map: [first, state.line] });
  return true;
}

/** The token that closes the one at `index`, which is that token itself if it stands alone. */
export function closingOf(tokens: readonly Token[], index: number): number {
  let end = index;
  for (let depth = tokens[index]?.nesting ?? 0; depth > 0 && end < tokens.length - 1; depth += tokens[end]?.nesting ?? 0) end++;
  return end;
}

/** `> [!warning]- Title` gets a title of its own, and with `+` or `-` it folds. */
function callouts(state: StateCore): void {
  const { tokens, Token } = state;
  const around = (type: string, tag: string): [Token, Token] => [
    new Token(`${type}_open`, tag, 1),
    new Token(`${type}_close`, tag, -1),
  ];
  const result: Token[] = [];
  /** For each open quote, what must close before it does. */
  const closers: Token[][] = [];
  for (const [index, token] of tokens.entries()) {
    result.push(...(token.type === "blockquote_close" ? (closers.pop() ?? []) : []), token);
    if (token.type !== "blockquote_open") continue;
    const [paragraph, inline, paragraphEnd] = tokens.slice(index + 1, index + 4);
    const [opening, name = "", fold, title] = (paragraph?.type === "paragraph_open" && CALLOUT.exec(inline?.content ?? "")) || [];
    const [[foldOpen, foldClose], [open, close]] = [around("fold", "details"), around("title", fold ? "summary" : "p")];
    closers.push(fold ? [foldClose] : []);
    if (opening === undefined || !paragraph?.map || !inline || !paragraphEnd) continue;

    const type = name.toLowerCase();
    const content = title || type.replace(/^./u, (letter) => letter.toUpperCase());
    token.attrSet("data-callout", type);
    open.attrSet("class", "callout-title");
    if (fold === "+") foldOpen.attrSet("open", "");
    result.push(...(fold ? [foldOpen] : []), open, Object.assign(new Token("inline", "", 0), { content, children: [] }), close);
    inline.content = inline.content.slice(opening.length);
    paragraph.hidden = paragraphEnd.hidden = inline.content === "";
    paragraph.map = inline.map = [paragraph.map[0] + 1, paragraph.map[1]];
  }
  state.tokens = result;
}

/** As in Obsidian, any character in the box ticks it. */
function tasks({ tokens }: StateCore): void {
  for (const [index, inline] of tokens.entries()) {
    const item = tokens[index - 2];
    if (item?.type !== "list_item_open" || inline.type !== "inline" || !TASK.test(inline.content)) continue;
    item.attrSet("class", "task");
    inline.content = inline.content.replace(TASK, (_box, mark) => (mark === " " ? "☐ " : "☑ "));
  }
}

/** `^id` names its paragraph or list item. On a line of its own it names the quote that it ends, or the block above it. */
function blockIds({ tokens }: StateCore): void {
  const open: Token[] = [];
  let previous: Token | undefined;
  for (const token of tokens) {
    if (token.nesting === 1) open.push(token);
    else if (token.nesting === -1) previous = open.pop();
    else if (token.type !== "inline") previous = token;
    const match = token.type === "inline" && BLOCK_ID.exec(token.content);
    if (!match) continue;
    token.content = token.content.slice(0, match.index);
    const [own, holder] = [open.at(-1), open.at(-2)];
    const quote = match[1] ? open.findLast(({ type }) => type === "blockquote_open") : undefined;
    const isInItem = holder?.type === "list_item_open";
    const table = open.find(({ type }) => type === "table_open");
    const named = table ?? (token.content === "" ? previous : isInItem ? holder : (quote ?? own));
    named?.attrSet("data-anchor", `^${match[2]?.toLowerCase()}`);
  }
}

/** Math blocks, callouts, task boxes and block ids. */
export function blockExtensions(parser: MarkdownIt): void {
  parser.block.ruler.before("fence", "math_block", mathBlock, { alt: ["paragraph", "blockquote", "list"] });
  for (const rule of [callouts, tasks, blockIds]) parser.core.ruler.before("inline", rule.name, rule);
}
