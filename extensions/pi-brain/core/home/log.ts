import type { Amendment } from "../edits.ts";
import { LOG } from "../pages/paths.ts";
import { appendLines, localDate, oneLine } from "../text.ts";

export const EMPTY_LOG = "# Log\n\nWhat happened in this home, oldest first. Lines are only ever added.\n\n";

/** Adds `- 2031-04-09: capture: …` to the log. */
export function logLine(now: Date, text: string): Amendment {
  return { path: LOG, amend: (log = EMPTY_LOG) => appendLines(log, `- ${localDate(now)}: ${oneLine(text)}`) };
}
