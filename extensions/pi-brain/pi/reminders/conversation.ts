import type { BeforeAgentStartEventResult, ExtensionContext, SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { messageText } from "../../core/models/pi-messages.ts";
import type { SeenPages } from "../../operations/gates/seen.ts";
import { harvest } from "../../operations/inbox/harvest.ts";
import { recordsForPrompt } from "../../operations/reminders/inject.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";
import { isBrainstorming } from "../session/storm-state.ts";

/** Records arrive as a message after the prompt, so that the earlier part of the request stays as it was. */
export async function injectRecords(
  session: Session,
  ctx: ExtensionContext,
  home: Home,
  seen: SeenPages,
  prompt: string,
): Promise<BeforeAgentStartEventResult | undefined> {
  const content = await recordsForPrompt(await session.context(ctx, "model"), home, seen, prompt);
  return content ? { message: { customType: "brain-records", content, display: false } } : undefined;
}

/** Keeps the person's decisions from the messages that a compaction will summarise. A brainstorm's musings are none. */
export async function harvestMessages(
  session: Session,
  ctx: ExtensionContext,
  home: Home,
  { preparation }: SessionBeforeCompactEvent,
): Promise<void> {
  if (session.agent === "background" || isBrainstorming(ctx)) return;
  const said = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages].flatMap((message) =>
    message.role === "user" ? messageText(message.content) : [],
  );
  await harvest(await session.context(ctx, "model"), home, said);
  session.changed(ctx);
}
