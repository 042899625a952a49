import { posix } from "node:path";
import type { Edit } from "../../core/edits.ts";
import { appendMemory, type MemoryFile, memoryPath, memoryText, replacedMemoryStem } from "../../core/notes/memory.ts";
import { localMinute } from "../../core/notes/note.ts";
import { listHomeFolder, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";

const ORIGIN = "(imported from pi-pai-lite)";

/** Appends a pi-pai-lite file to the memory of the same name. After the first time, only from its first new line on. */
export function planMemory(home: Home, file: MemoryFile, written: string, now: Date): Edit | undefined {
  const path = memoryPath(file);
  const before = readHomeFile(home, path);
  const earlier = [before ?? "", ...replacedTexts(home, file)].filter((text) => text.includes(ORIGIN));
  const known = new Set(earlier.flatMap((text) => text.split("\n").map((line) => line.trim())));
  const lines = memoryText(file, written).split("\n");
  const start = lines.findIndex((line) => line.trim() !== "" && !known.has(line.trim()));
  if (start === -1) return undefined;
  const after = appendMemory(file, before, `${localMinute(now)} ${ORIGIN}`, lines.slice(start).join("\n"));
  return { path, before, after, verbatim: true };
}

/** What the person has replaced since must not come back. */
function replacedTexts(home: Home, file: MemoryFile): string[] {
  const { dir, base } = posix.parse(replacedMemoryStem(file, ""));
  return listHomeFolder(home, dir)
    .filter((name) => name.startsWith(base))
    .map((name) => readHomeFile(home, `${dir}/${name}`) ?? "");
}
