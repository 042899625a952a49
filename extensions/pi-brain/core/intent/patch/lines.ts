export const lineStart = (text: string, offset: number): number => (offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1);

/** The white space that opens the line around an offset. */
export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";

/** Whether only white space precedes an offset on its line. */
export const opensLine = (text: string, offset: number): boolean =>
  lineStart(text, offset) + indentAt(text, offset).length === offset;

/** How far a sticky pattern reaches from an offset: the offset itself if it does not match there. */
export function reach(text: string, offset: number, pattern: RegExp): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}
