/** Where the parts of a Markdown file lie. */
export interface Parts {
  /** The YAML between the `---` lines, if there is a header. */
  header?: { start: number; end: number; line: number };
  bodyStart: number;
  /** The 1-based line on which the body starts. */
  bodyLine: number;
}

const OPENING = /^\uFEFF?(?:[ \t]*\r?\n){0,5}---[ \t]*\r?\n/;

export const opensHeader = (text: string): boolean => OPENING.test(text);

/** Finds the header without parsing it. Only YAML headers exist: `---js` is text, never code. */
export function splitPage(text: string): Parts {
  const linesIn = (end: number): number => text.slice(0, end).split("\n").length;
  const start = OPENING.exec(text)?.[0].length;
  if (start !== undefined) {
    const closing = /(?<=\n)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/g;
    closing.lastIndex = start;
    const end = closing.exec(text)?.index;
    if (end !== undefined) {
      return { header: { start, end, line: linesIn(start) }, bodyStart: closing.lastIndex, bodyLine: linesIn(closing.lastIndex) };
    }
  }
  return { bodyStart: Number(text.startsWith("\uFEFF")), bodyLine: 1 };
}

export function bodyOf(text: string): string {
  return text.slice(splitPage(text).bodyStart);
}
