import type { BeforeAgentStartEventResult, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { SeenPages } from "../../operations/gates/seen.ts";
import { recordsForPrompt } from "../../operations/reminders/inject.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";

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
