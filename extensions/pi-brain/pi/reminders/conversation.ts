import type { BeforeAgentStartEventResult, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { SeenPages } from "../../operations/gates/seen.ts";
import { remind } from "../../operations/reminders/remind.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";

/** Reminders arrive as a message after the prompt, so that the earlier part of the request stays as it was. */
export async function addReminders(
  session: Session,
  ctx: ExtensionContext,
  home: Home,
  seen: SeenPages,
  prompt: string,
): Promise<BeforeAgentStartEventResult | undefined> {
  const reminded = await remind(await session.context(ctx, "model"), home, seen, prompt);
  if (!reminded) return undefined;
  if (ctx.hasUI) ctx.ui.notify(reminded.note, "info");
  return { message: { customType: "brain-records", content: reminded.text, display: false } };
}
