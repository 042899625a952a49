import { jsonLines } from "../models/json-lines.ts";
import { messageText, withoutSkill } from "../models/pi-messages.ts";
import { type Fields, isFields, type Value } from "../yaml/values.ts";

/** One of pi's saved conversations, along its active branch. */
export interface Conversation {
  id: string;
  cwd: string;
  startedAt: string;
  /** The file of the conversation that it was forked from. */
  parent: string;
  /** The name that the person gave it, else their first words. */
  title: string;
  /** What was said, and which tools were called. Tool results and thinking are left out. */
  transcript: string;
}

const textIn = (value: Value | undefined): string => (typeof value === "string" ? value : "");

/** From the root to the last entry, which is where pi resumes. The first format had no ids, and so no branches. */
function activeBranch(entries: readonly Fields[]): Fields[] {
  const unvisited = new Map(entries.map((entry) => [textIn(entry.id), entry]));
  unvisited.delete("");
  if (unvisited.size === 0) return [...entries];
  const branch: Fields[] = [];
  for (let entry = entries.findLast(({ id }) => textIn(id)); entry; entry = unvisited.get(textIn(entry.parentId))) {
    unvisited.delete(textIn(entry.id));
    branch.push(entry);
  }
  return branch.reverse();
}

function wordsIn(content: Value | undefined): string {
  if (!Array.isArray(content)) return textIn(content).trim();
  const parts = content.filter(isFields).map((part) => {
    if (part.type !== "toolCall") return messageText([part]).trim();
    return `[${`${textIn(part.name)} ${isFields(part.arguments) ? textIn(part.arguments.path) : ""}`.trim()}]`;
  });
  return parts.filter(Boolean).join("\n");
}

/** Reads pi's session format. Gives nothing for another kind of file, or a conversation in which the person said nothing. */
export function parseConversation(text: string): Conversation | undefined {
  const [header, ...entries] = jsonLines(text);
  if (header?.type !== "session" || !textIn(header.id)) return undefined;
  const branch = activeBranch(entries);
  const edits = new Map(
    branch.filter(({ type }) => type === "context_edit").map((edit) => [textIn(edit.targetId), edit.replacement]),
  );
  // A compaction only hides earlier entries from the model. They are still on the branch, so its summary adds nothing.
  const turns = branch.flatMap(({ type, id, message, summary }) => {
    if (type === "branch_summary") return [{ speaker: "Summary of a path that was abandoned", words: textIn(summary) }];
    if (type !== "message" || !isFields(message) || (message.role !== "user" && message.role !== "assistant")) return [];
    const current = edits.has(textIn(id)) ? edits.get(textIn(id)) : message;
    const words = wordsIn(isFields(current) ? current.content : current);
    return words ? [{ speaker: message.role === "user" ? "Person" : "Agent", words }] : [];
  });
  const opening = turns.find(({ speaker }) => speaker === "Person")?.words;
  if (!opening) return undefined;
  return {
    id: textIn(header.id),
    cwd: textIn(header.cwd),
    startedAt: textIn(header.timestamp),
    parent: textIn(header.parentSession),
    title:
      textIn(entries.findLast(({ type }) => type === "session_info")?.name).trim() || withoutSkill(opening) || "Conversation",
    transcript: turns.map(({ speaker, words }) => `${speaker}: ${words}\n\n`).join(""),
  };
}

/** The longest start of a text that fits in `bytes`, ending at a line's end where one is near. It is never empty. */
export function firstPart(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text.slice(0, Math.max(bytes, 4) + 1), new Uint8Array(Math.max(bytes, 4)));
  const part = text.slice(0, read);
  const lineEnd = part.lastIndexOf("\n") + 1;
  return read < text.length && lineEnd > read / 2 ? part.slice(0, lineEnd) : part;
}
