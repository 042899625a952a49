import { latestEntries, type MemoryFile, memoryPath, memoryText, tailOf } from "../../core/notes/memory.ts";
import { count, joinLines } from "../../core/text.ts";
import { readHomeBytes, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context } from "../context.ts";
import { personalHome } from "../home/personal.ts";

export interface Recalled {
  file: MemoryFile;
  /** Names the file, and says so if this is only its end. */
  heading: string;
  text: string;
  truncated: boolean;
}

/** The last `limit` characters of a memory file. Reading never makes the personal brain. */
export function recall(context: Context, file: MemoryFile, limit: number): Recalled {
  const home = personalHome(context);
  const { text, total } = tailOf(memoryText(file, (home && readHomeFile(home, memoryPath(file))) ?? ""), limit);
  const truncated = total > limit;
  const extent = truncated
    ? ` (only the last ${count(limit, "character")} of ${total.toLocaleString("en-US")}; all of it is in ${home?.root}/${memoryPath(file)})`
    : "";
  return { file, heading: `${file}${extent}:${text ? "" : " empty"}`, text, truncated };
}

const PREFERENCES = "The person's preferences. Follow them, and keep them out of the team's pages:";
/** With the tags that pi puts around them, this stays within 800 bytes. */
const PREFERENCES_BYTES = 750;

/** What every conversation starts with, or "" if the person has stated no preference. */
export function preferencesOf(home: Home): string {
  const memory = memoryText("preferences", readHomeBytes(home, memoryPath("preferences"))?.toString() ?? "");
  const lines = latestEntries(memory, PREFERENCES_BYTES - PREFERENCES.length);
  return lines.length === 0 ? "" : joinLines(PREFERENCES, lines);
}
