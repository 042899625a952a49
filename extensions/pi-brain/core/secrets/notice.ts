import { firstLines, lineFinder } from "../text.ts";
import { REDACTED } from "./values.ts";

/** Where a secret stood. */
export interface Place {
  path: string;
  line: number;
}

const LISTED = 20;

export const placesIn = (path: string, lines: readonly number[]): Place[] => lines.map((line) => ({ path, line }));

/** The lines of a text that hold the marker of a redaction, less those that `before` had too. */
export function markedLines(text: string, before = ""): number[] {
  if (!text.includes(REDACTED)) return [];
  const lineOf = lineFinder(text);
  const old = new Set(before.split("\n").filter((line) => line.includes(REDACTED)));
  const lines: number[] = [];
  for (let at = text.indexOf(REDACTED); at !== -1; ) {
    const end = (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
    if (!old.has(text.slice(text.lastIndexOf("\n", at) + 1, end))) lines.push(lineOf(at));
    at = text.indexOf(REDACTED, end);
  }
  return lines;
}

/** What to tell the user, if anything was redacted. */
export function redactionNotice(secrets: number, places: readonly Place[]): string {
  if (secrets === 0) return "";
  const listed = firstLines(
    places.map(({ path, line }) => `${path}:${line}`),
    LISTED,
  ).join(", ");
  return `Redacted ${secrets === 1 ? "a secret" : `${secrets} secrets`} before writing${listed && `, at ${listed}`}.`;
}
