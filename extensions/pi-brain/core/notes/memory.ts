import { headingsOf, splitAt, splitTitle } from "../markdown/headings.ts";
import { bodyOf } from "../markdown/split.ts";
import { formatPage } from "../pages/frontmatter.ts";
import { appendLines, clip, clipBytes, count, joinLines, oneLine } from "../text.ts";
import { PERSONAL_SCOPE } from "./note.ts";

export const MEMORY_FILES = ["preferences", "learnings", "context"] as const;
export type MemoryFile = (typeof MEMORY_FILES)[number];

export const memoryPath = (file: MemoryFile): string => `wiki/${PERSONAL_SCOPE}/memory/${file}.md`;

/** Replaced memory is kept under `_state/`, where search does not find what is no longer true. */
export const replacedMemoryStem = (file: MemoryFile, date: string): string => `wiki/_state/memory/${file}-${date}`;

const titleOf = (file: MemoryFile): string => file.replace(/^./, (letter) => letter.toUpperCase());

/** Adds `## 2031-04-09 14:05 (agent)` and the text below it, to a memory file that may not exist yet. */
export function appendMemory(file: MemoryFile, current: string | undefined, heading: string, text: string): string {
  const page = current ?? formatPage({ kind: "meta", status: "living", confidence: "low" }, `# ${titleOf(file)}`);
  return appendLines(page, `\n## ${heading}\n\n${text.trim()}`);
}

/** What a memory file says, without its header and title. */
export function memoryText(file: MemoryFile, page: string): string {
  const body = bodyOf(page).replaceAll("\r\n", "\n").trim();
  const { title, rest } = splitTitle(body);
  return title === titleOf(file) ? rest.trim() : body;
}

/** The last `limit` characters, and how many there are in all. A character is never cut in two. */
export function tailOf(text: string, limit: number): { text: string; total: number } {
  const pairs = text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0;
  return { text: [...text.slice(-2 * limit)].slice(-limit).join(""), total: text.length - pairs };
}

/** How much a memory file holds, and its latest entries in a line each. */
export function summariseMemory(memory: string): { entries: number; characters: number; text: string } {
  const entries = entriesOf(memory);
  const characters = tailOf(memory, 1).total;
  const text = joinLines(
    entries.length === 0 ? "empty" : `${count(entries.length, "entry", "entries")}, ${count(characters, "character")}`,
    entries.slice(-3).map((entry) => `  ${clip(oneLine(entry.slice(entry.startsWith("## ") ? 3 : 0, 500)), 120)}`),
  );
  return { entries: entries.length, characters, text };
}

/** A memory file's entries in a line each, without their dates: the latest that fit in `budget` bytes, oldest first. */
export function latestEntries(memory: string, budget: number): string[] {
  const lines: string[] = [];
  let left = budget;
  for (const entry of entriesOf(memory).reverse()) {
    const line = `- ${oneLine(entry.replace(/^## \d{4}-.*/, "").slice(0, 2 * budget))}`;
    const fitting = lines.length === 0 ? clipBytes(line, left - 1) : line;
    left -= Buffer.byteLength(fitting) + 1;
    if (left < 0) break;
    lines.unshift(fitting);
  }
  return lines;
}

function entriesOf(memory: string): string[] {
  const dated = headingsOf(memory).filter(({ level, text }) => level === 2 && /^\d{4}-\d\d-\d\d/.test(text));
  return splitAt(memory, dated).filter((entry) => entry.trim() !== "");
}
