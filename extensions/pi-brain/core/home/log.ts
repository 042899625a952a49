import { digestOf } from "../digest.ts";
import type { Amendment } from "../edits.ts";
import { LOG } from "../pages/paths.ts";
import { appendLines, localDate, oneLine } from "../text.ts";

export const EMPTY_LOG = "# Log\n\nWhat happened in this home, oldest first. Lines are only ever added.\n\n";

/** The short digest by which the log records something that was forgotten. */
export const markOf = (text: string): string => digestOf(text).slice(0, 12);
export const lineMark = (line: string): string => markOf(`line ${line.trim()}`);

/** Adds `- 2031-04-09: capture: …` to the log. */
export function logLine(now: Date, text: string): Amendment {
  return {
    path: LOG,
    amend(log = EMPTY_LOG) {
      let line = `- ${localDate(now)}: ${oneLine(text)}`;
      // The very line that was forgotten would be taken out again.
      while (log.includes(": forget: ") && log.includes(lineMark(line))) line += " (again)";
      return appendLines(log, line);
    },
  };
}
