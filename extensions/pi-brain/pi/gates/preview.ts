import { access } from "node:fs/promises";
import {
  createEditTool,
  createWriteTool,
  type EditToolCallEvent,
  type WriteToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { withoutBom } from "../../core/text.ts";
import type { Write } from "../../operations/gates/write.ts";

type Reader = (file: string) => string | undefined;

/** The file that pi's `write` would mean by a path. */
export async function resolveAsPi(cwd: string, path: string): Promise<string> {
  let resolved = path;
  const writeFile = async (file: string): Promise<void> => {
    resolved = file;
  };
  await createWriteTool(cwd, { operations: { writeFile, mkdir: async () => {} } }).execute("preview", { path, content: "" });
  return resolved;
}

/**
 * What a call would write, found by running pi's own tool against a disk that takes no writes.
 * That covers every spelling of a path and every fuzzy match that pi accepts, now and later.
 */
export async function previewWrite(event: EditToolCallEvent | WriteToolCallEvent, cwd: string, read: Reader): Promise<Write> {
  const file = await resolveAsPi(cwd, event.input.path);
  if (event.toolName === "write") return { file, before: read(file), after: event.input.content };
  let write: Write = { file, before: undefined, after: "" };
  const operations = {
    access: async (candidate: string): Promise<void> => (read(candidate) === undefined ? access(candidate) : undefined),
    readFile: async (found: string): Promise<Buffer> => Buffer.from(read(found) ?? ""),
    writeFile: async (found: string, after: string): Promise<void> => {
      write = { file: found, before: read(found), after };
    },
  };
  // An edit that cannot apply throws here, with the message that pi would have given.
  await createEditTool(cwd, { operations }).execute("preview", event.input);
  return write;
}

/** Makes the call write exactly `text`. An edit then matches the whole file, so it fails if the file has changed since. */
export function redirectWrite(event: EditToolCallEvent | WriteToolCallEvent, { before = "" }: Write, text: string): void {
  if (event.toolName === "write") event.input.content = text;
  else event.input.edits = [{ oldText: withoutBom(before), newText: withoutBom(text) }];
}
