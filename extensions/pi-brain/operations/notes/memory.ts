import { type Change, createFile, freePath } from "../../core/edits.ts";
import { logLine } from "../../core/home/log.ts";
import {
  appendMemory,
  MEMORY_FILES,
  type MemoryFile,
  memoryPath,
  memoryText,
  replacedMemoryStem,
  summariseMemory,
} from "../../core/notes/memory.ts";
import { localMinute } from "../../core/notes/note.ts";
import { joinLines, localDate } from "../../core/text.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { personalHome, writablePersonalHome } from "../home/personal.ts";
import { redactionReport, redactorFor } from "../secrets/keep.ts";
import { recall } from "./recall.ts";
import { keepable, required } from "./text.ts";

const READ_LIMIT = 4000;

interface MemoryEntry {
  file: MemoryFile;
  text: string;
  keep_secrets?: boolean;
}

export function summarise(context: Context): Outcome {
  const home = personalHome(context);
  const files = MEMORY_FILES.map((file) => ({
    file,
    ...summariseMemory(memoryText(file, (home && readHomeFile(home, memoryPath(file))) ?? "")),
  }));
  const heading = files.some(({ characters }) => characters > 0)
    ? `Memory in ${home?.root}. Preferences come with each conversation; the agent reads the rest on demand.`
    : "Memory is empty. Ask the agent to remember something, or use `memory append <file> <text>`.";
  return { text: joinLines(heading, ...files.map(({ file, text }) => `${file}: ${text}`)), data: { files } };
}

/** Without a file, all three. */
export function read(context: Context, { file }: { file?: MemoryFile }): Outcome {
  const files = (file ? [file] : MEMORY_FILES).map((name) => recall(context, name, READ_LIMIT));
  const text = files.map(({ heading, text: tail }) => (tail ? `${heading}\n${tail}` : heading)).join("\n\n");
  return { text, data: { files: files.map(({ heading, ...recalled }) => recalled) } };
}

export async function append(
  context: Context,
  { file, text, keep_secrets = false }: MemoryEntry,
): Promise<Outcome<{ path: string }>> {
  const entry = await keepable(text, redactorFor(context, keep_secrets));
  const path = memoryPath(file);
  const { redacted } = await applyChanges(await writablePersonalHome(context), [
    { path, amend: (current) => appendMemory(file, current, headingOf(context), entry.text), verbatim: keep_secrets },
    logLine(context.now(), `memory: append ${file}`),
  ]);
  return {
    text: joinLines(`Added to ${file} in the personal brain.`, redactionReport(context, entry.secrets, redacted)),
    data: { path },
  };
}

export async function replace(
  context: Context,
  { file, text, keep_secrets = false }: MemoryEntry,
): Promise<Outcome<{ path: string; earlier: string | undefined }>> {
  const entry = await keepable(text, redactorFor(context, keep_secrets));
  const home = await writablePersonalHome(context);
  const path = memoryPath(file);
  let earlier: string | undefined;
  const { redacted } = await applyChanges(home, () => {
    const before = readHomeFile(home, path);
    const changes: Change[] = [
      { path, before, after: appendMemory(file, undefined, headingOf(context), entry.text), verbatim: keep_secrets },
      logLine(context.now(), `memory: replace ${file}`),
    ];
    if (before === undefined) return changes;
    earlier = freePath(replacedMemoryStem(file, localDate(context.now())), (taken) => hasFile(home, taken));
    return [{ ...createFile(earlier, before), verbatim: true }, ...changes];
  });
  const report = joinLines(
    `Replaced ${file} in the personal brain.`,
    earlier && `The earlier text is kept in ${home.root}/${earlier}.`,
    redactionReport(context, entry.secrets, redacted),
  );
  return { text: report, data: { path, earlier } };
}

function headingOf({ now, actor }: Context): string {
  return `${localMinute(now())}${actor === "person" ? "" : " (agent)"}`;
}

export function memoryTool(
  context: Context,
  input: { action: "read" | "append" | "replace"; file?: MemoryFile; text?: string },
): Promise<Outcome> | Outcome {
  const { action } = input;
  if (action === "read") return read(context, input);
  const entry = { file: required(input.file, "file", action), text: required(input.text, "text", action) };
  return (action === "append" ? append : replace)(context, entry);
}
