import MarkdownIt from "markdown-it";
import { splitPage } from "./split.ts";

// Blocks only: inline parsing is most of the cost, and reports no offsets.
const parser = MarkdownIt("commonmark", { html: false });
parser.core.ruler.enableOnly(["normalize", "block"]);

export interface Heading {
  level: number;
  text: string;
  /** 1-based lines in the file: the heading's first, and the first after it. */
  line: number;
  end: number;
}

export interface CodeBlock {
  /** A fence's info string; "" for a bare fence or indented code. */
  info: string;
  content: string;
  /** Inside a list or a quote. */
  nested: boolean;
  line: number;
  end: number;
}

export interface Outline {
  headings: Heading[];
  code: CodeBlock[];
}

/** Links, sections and checks all ask about one page in a row. */
let last: { text: string; outline: Outline } | undefined;

/** The headings and code blocks of a whole file, by CommonMark's rules. */
export function outlineOf(text: string): Readonly<Outline> {
  if (last?.text !== text) last = { text, outline: parseOutline(text) };
  return last.outline;
}

function parseOutline(text: string): Outline {
  const { bodyStart, bodyLine } = splitPage(text);
  // A lone carriage return would count as a line there and nowhere else.
  const tokens = parser.parse(text.slice(bodyStart).replace(/\r(?!\n)/g, " "), {});
  const outline: Outline = { headings: [], code: [] };
  for (const [index, { type, map, tag, info, content, level }] of tokens.entries()) {
    if (!map) continue;
    const lines = { line: bodyLine + map[0], end: bodyLine + map[1] };
    if (type === "heading_open" && level === 0) {
      outline.headings.push({ level: Number(tag.slice(1)), text: tokens[index + 1]?.content ?? "", ...lines });
    } else if (type === "fence" || type === "code_block") {
      outline.code.push({ info: info.trim(), content, nested: level > 0, ...lines });
    }
  }
  return outline;
}
