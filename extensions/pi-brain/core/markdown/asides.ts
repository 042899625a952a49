import { applySplices, type Splice } from "../text.ts";
import { type CodeBlock, codeBlocksOf } from "./blocks.ts";
import { splitPage } from "./split.ts";

/** An escape, a code span (which ends with its paragraph or list item), or what opens a comment. */
const SPAN_OR_OPENING = /\\.|(?<!`)(`{1,5})(?!`)(?:[^\n]|\n(?!\s*\n|[ \t]*(?:[-*+]|#+|\d+[.)]) )){1,1000}?(?<!`)\1(?!`)|%%|<!--/g;
const STARTS_LINE = /(?<=^[ \t>]{0,40})/my;
const ENDS_LINE = /[ \t]*$/my;

export const mayHaveAsides = (text: string): boolean => text.includes("%%") || text.includes("<!--");

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** Gives the offset after the first `closer` from an offset on, or -1. Both closers are also Mermaid's, where they close nothing. */
function closerFinder(text: string, code: readonly CodeBlock[]): (closer: string, from: number) => number {
  const diagrams = code.filter(({ info }) => info === "mermaid");
  const absent = new Set<string>();
  let next = 0;
  return (closer, from) => {
    while ((diagrams[next]?.from ?? Infinity) < from) next++;
    let at = absent.has(closer) ? -1 : text.indexOf(closer, from);
    for (let index = next, diagram = diagrams[index]; diagram && diagram.from <= at; diagram = diagrams[++index])
      if (at < diagram.to) at = text.indexOf(closer, diagram.to);
    if (at === -1) absent.add(closer);
    return at === -1 ? -1 : at + closer.length;
  };
}

/**
 * A file without its comments, `%%…%%` and `<!-- … -->`. Unlike in CommonMark, one may span paragraphs, items and
 * cells wherever it starts. Every line keeps its number, and the header and code stay as they are.
 */
export function withoutAsides(text: string): string {
  if (!mayHaveAsides(text)) return text;
  const code = codeBlocksOf(text);
  const endOf = closerFinder(text, code);
  const marks = new RegExp(SPAN_OR_OPENING);
  marks.lastIndex = splitPage(text).bodyStart;
  const splices: Splice[] = [];
  let next = 0;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const [start, isHtml] = [match.index, match[0] === "<!--"];
    // A fence that opens within a comment is no code, so it cannot shelter the comments after it.
    while ((code[next]?.to ?? Infinity) <= start || (code[next]?.from ?? Infinity) < (splices.at(-1)?.end ?? 0)) next++;
    const block = code[next];
    if (block && block.from <= start) marks.lastIndex = block.to;
    else if (isHtml || match[0] === "%%") {
      const [closed, startsLine] = [endOf(isHtml ? "-->" : "%%", start + 2), matchesAt(STARTS_LINE, text, start)];
      // One that is never closed hides the rest only if it starts a line, so that "100%%" hides nothing.
      if (closed === -1 && !startsLine) continue;
      const end = closed === -1 ? text.length : closed;
      // On lines of its own, an HTML comment keeps two lists apart, and so does an empty one.
      const stub = isHtml && startsLine && matchesAt(ENDS_LINE, text, end) ? "<!---->" : "";
      splices.push({ start, end, text: stub + text.slice(start, end).replace(/[^\n]+/g, "") });
      marks.lastIndex = end;
    }
  }
  return applySplices(text, splices);
}
