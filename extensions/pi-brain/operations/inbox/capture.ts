import { BrainError, messageOf } from "../../core/errors.ts";
import { addItem, type InboxItem } from "../../core/inbox.ts";
import { logLine } from "../../core/log.ts";
import { redact, redactionNotice } from "../../core/secrets.ts";
import { clip, joinLines, oneLine } from "../../core/text.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";
import { newItem } from "./items.ts";

const MAX_NOTE_LENGTH = 100_000;

export interface CaptureInput {
  note: string;
  scope?: string;
  kind?: string;
}

export async function capture(
  context: Context,
  { note, scope = "brain", kind = "task" }: CaptureInput,
): Promise<Outcome<InboxItem & { secrets: number }>> {
  if (note.length > MAX_NOTE_LENGTH && (note.length > 2 * MAX_NOTE_LENGTH || [...note].length > MAX_NOTE_LENGTH)) {
    throw new BrainError(
      "The note is over the limit of 100,000 characters. Save it as a file and ingest that: /brain:in, or brain_ingest.",
    );
  }
  // The id and the log quote the note in part, and a secret that was cut short is no longer recognised.
  const { text, secrets } = await redact(note.trim().toWellFormed());
  try {
    const item = newItem(context, clip(oneLine(kind).toLowerCase(), 40), checkScope(scope), text);
    await applyChanges(requireHome(context), [
      addItem(item),
      logLine(context.now(), `capture: ${clip(oneLine(text), 120)} (${item.id.slice(-6)})`),
    ]);
    return { text: joinLines(`Captured ${item.id} in the inbox.`, redactionNotice(secrets)), data: { ...item, secrets } };
  } catch (error) {
    throw new BrainError(`${messageOf(error)}\nThe note was not saved:\n${text}`);
  }
}
