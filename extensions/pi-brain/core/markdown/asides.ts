import { applySplices, type Splice } from "../text.ts";
import { codeBlocksOf } from "./blocks.ts";

const SPAN_OR_MARK = /\\.|(?<!`)(`{1,5})(?!`)(?:[^\n]|\n(?!\s*\n)){1,1000}?(?<!`)\1(?!`)|%%/g;

/** A file without its `%%comments%%`, which may span paragraphs. Every line keeps its number, and code keeps its `%%`. */
export function withoutAsides(text: string): string {
  if (!text.includes("%%")) return text;
  const code = codeBlocksOf(text);
  const marks = new RegExp(SPAN_OR_MARK);
  const splices: Splice[] = [];
  let next = 0;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const start = match.index;
    while ((code[next]?.to ?? Infinity) <= start) next++;
    const block = code[next];
    if (block && block.from <= start) marks.lastIndex = block.to;
    else if (match[0] === "%%") {
      const closing = text.indexOf("%%", start + 2);
      // One that is never closed hides the rest only if it starts a line, so that "100%%" hides nothing.
      if (closing === -1 && start > 0 && text[start - 1] !== "\n") break;
      marks.lastIndex = closing === -1 ? text.length : closing + 2;
      splices.push({ start, end: marks.lastIndex, text: text.slice(start, marks.lastIndex).replace(/[^\n]+/g, "") });
    }
  }
  return applySplices(text, splices);
}
