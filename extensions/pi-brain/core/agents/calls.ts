import { BrainError } from "../errors.ts";
import { withLineEndsOf } from "../text.ts";
import type { Fields } from "../yaml/values.ts";

/** One file that a tool call will write. */
export interface FileWrite {
  file: string;
  /** The text that it will hold, given a way to read files as they are now. Throws if that cannot be told. */
  result(read: (file: string) => string | undefined): string;
}

/** What a tool call does, whichever agent makes it. */
export type Call =
  | { type: "write"; writes: FileWrite[] }
  | { type: "command"; command: string }
  | { type: "read"; file: string }
  /** One of the brain's own tools, which hold to the rules themselves. */
  | { type: "brain" }
  /** It may write anywhere, so only its effect can be compared. */
  | { type: "other" };

function required(input: Fields, key: string): string {
  const value = input[key];
  if (typeof value !== "string") throw new BrainError(`The call has no ${key}.`);
  return value;
}

export const commandCall = (input: Fields): Call => ({ type: "command", command: required(input, "command") });

export const readCall = (input: Fields): Call => ({ type: "read", file: required(input, "file_path") });

export function writeCall(input: Fields): Call {
  return { type: "write", writes: [{ file: required(input, "file_path"), result: () => required(input, "content") }] };
}

/** Replacements in one file, each made on the result of the last. */
export function replaceCall(input: Fields, edits: readonly Fields[] = [input]): Call {
  const file = required(input, "file_path");
  return { type: "write", writes: [{ file, result: (read) => edits.reduce(replaced, read(file) ?? "") }] };
}

function replaced(text: string, edit: Fields): string {
  const [old, next] = [required(edit, "old_string"), required(edit, "new_string")];
  if (old === "" && text.trim() === "") return next;
  // Agents fall back on looser matches of their own, so only an exact one says what will be written.
  const parts = old === "" ? [text] : text.split(withLineEndsOf(text, old));
  if (parts.length === 1)
    throw new BrainError("old_string is not in the file exactly as given. Read the file, and quote it exactly.");
  return parts.join(withLineEndsOf(text, next));
}
