import type { Context, Outcome } from "../context.ts";
import { getNote, listNotes, searchNotes } from "./read.ts";
import { required } from "./text.ts";
import { addNote, append, finalize } from "./write.ts";

export interface NoteInput {
  action: "list" | "get" | "add" | "append" | "finalize" | "search";
  title?: string;
  text?: string;
  tags?: string[];
  query?: string;
  scope?: string;
}

/** One tool for six operations, since each tool's declaration is paid for on every request. */
export function noteTool(context: Context, input: NoteInput): Promise<Outcome> {
  const { action } = input;
  if (action === "list") return listNotes(context, input);
  if (action === "search") return searchNotes(context, { ...input, query: required(input.query, "query", action) });
  const named = { ...input, title: required(input.title, "title", action) };
  if (action === "get") return getNote(context, named);
  return { add: addNote, append, finalize }[action](context, { ...named, text: required(input.text, "text", action) });
}
