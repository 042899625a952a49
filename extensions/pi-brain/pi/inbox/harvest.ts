import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { harvestDecisions, type Said } from "../../core/inbox/harvest.ts";
import { late } from "../../core/late.ts";
import { messageText } from "../../core/models/pi-messages.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";
import { markIn } from "../session/storm-state.ts";

const CAPTURING_TOOLS = ["brain_capture", "brain_draft", "brain_memory", "brain_note"];

export async function harvestConversation(session: Session, ctx: ExtensionContext, home: Home): Promise<void> {
  const said = saidIn(ctx.sessionManager.getBranch());
  // Most conversations decide nothing, and pi's exit should not wait for the write path to load.
  if (harvestDecisions(said, [], { maxItems: 1, minScore: 1 }).length === 0) return;
  const context = await session.context(ctx, "person");
  if (context.actor !== "person") return;
  await (await late(() => import("../../operations/inbox/harvest.ts"))).harvest(context, home, said);
}

/** The person's messages. A brainstorm's musings decide nothing, and a command's request is not their words. */
function saidIn(branch: readonly SessionEntry[]): Said[] {
  const said: Said[] = [];
  let isBrainstorm = false;
  for (const entry of branch) {
    isBrainstorm = markIn(entry)?.isOn ?? isBrainstorm;
    if (entry.type !== "message" || isBrainstorm) continue;
    const { message } = entry;
    if (message.role === "user") {
      const text = messageText(message.content);
      said.push({ text: text.startsWith("<skill ") ? "" : text, captured: [] });
    }
    for (const part of message.role === "assistant" ? message.content : []) {
      if (part.type === "toolCall" && CAPTURING_TOOLS.includes(part.name))
        said.at(-1)?.captured.push(Object.values(part.arguments).join(" "));
    }
  }
  return said;
}
