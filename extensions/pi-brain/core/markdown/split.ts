import type GrayMatter from "gray-matter";
import { onDemand } from "../on-demand.ts";
import { bomOf, lineFinder } from "../text.ts";

/** Where the parts of a Markdown file lie. */
export interface Parts {
  /** The YAML between the `---` lines, if there is a header. */
  header?: { start: number; end: number; line: number };
  bodyStart: number;
  /** The 1-based line on which the body starts. */
  bodyLine: number;
}

const grayMatter = onDemand<typeof GrayMatter>("gray-matter");
/** gray-matter would run a `---js` header. With these engines it only splits. */
const unread = (): object => ({});
const SPLIT_ONLY = { engines: { yaml: unread, json: unread, javascript: unread } };

const OPENING = /^\uFEFF?(?:[ \t]*\r?\n){0,5}---[ \t]*\r?\n/;
/** gray-matter ends a header at any line that starts with `---`. YAML ends it at `---` or `...`, alone on a line. */
const FENCE = /(?<=\n)(?:((?:---|\.\.\.)(?=[ \t]*(?:\r?\n|$)))|---)/g;

const USUAL_HEADER_LENGTH = 500;

/** Of a text that follows an opening `---`. All of it, if nothing closes the header. */
function headerLength(text: string): number {
  const content = `---\n${text}`.replace(FENCE, (_fence, closes) => (closes ? "---" : "###"));
  return grayMatter()(content, SPLIT_ONLY).matter.length;
}

export const opensHeader = (text: string): boolean => OPENING.test(text);

/** Finds the header without parsing it. Only YAML headers exist: `---js` is text, never code. */
export function splitPage(text: string): Parts {
  const start = OPENING.exec(text)?.[0].length;
  if (start !== undefined) {
    // gray-matter copies all that it is given, so it gets the whole of a long page only if the header is as long.
    const head = text.slice(start, text.indexOf("\n", start + USUAL_HEADER_LENGTH) + 1 || undefined);
    const length = headerLength(head);
    const end = start + (length < head.length ? length : headerLength(text.slice(start)));
    if (end < text.length) {
      const bodyStart = text.indexOf("\n", end) + 1 || text.length;
      const lineAt = lineFinder(text);
      return { header: { start, end, line: lineAt(start) }, bodyStart, bodyLine: lineAt(bodyStart) };
    }
  }
  return { bodyStart: bomOf(text).length, bodyLine: 1 };
}

export function bodyOf(text: string): string {
  return text.slice(splitPage(text).bodyStart);
}
