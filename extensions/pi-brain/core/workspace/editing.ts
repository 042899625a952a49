import { diffArrays } from "diff";
import { bomOf, withLineEndsOf, withoutBom } from "../text.ts";

/** Diffing is quadratic at worst. Past this, only the lines before the first change are matched. */
const MAX_CHANGED_LINES = 3000;

/** A file's text as a browser's text area holds it: no BOM, and every line end a line feed. */
export function editableText(file: string): string {
  return withoutBom(file).replace(/\r\n?/g, "\n");
}

const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** The file after an edit in a text area. Its BOM stays, and every line that was not changed keeps its own bytes. */
export function savedText(file: string, edited: string): string {
  const mark = bomOf(file);
  const stored = linesOf(file.slice(mark.length));
  const [before, after] = [linesOf(editableText(file)), linesOf(edited.replace(/\r\n?/g, "\n"))];
  let position = 0;
  while (position < before.length && before[position] === after[position]) position++;
  const pieces = stored.slice(0, position);
  const rest = after.slice(position);
  const changes = diffArrays(before.slice(position), rest, { maxEditLength: MAX_CHANGED_LINES });
  for (const { added, removed, value } of changes ?? [{ added: true, removed: false, value: rest }]) {
    if (added) pieces.push(withLineEndsOf(file, value.join("")));
    else if (!removed) pieces.push(stored.slice(position, position + value.length).join(""));
    if (!added) position += value.length;
  }
  // A lone carriage return before a new blank line would read as one line end.
  return mark + pieces.reduce((text, piece) => text + (text.endsWith("\r") && piece.startsWith("\n") ? `\n${piece}` : piece), "");
}
