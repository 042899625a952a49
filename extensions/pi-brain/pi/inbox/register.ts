import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { late } from "../../core/late.ts";
import type { Session } from "../session/session.ts";

/** Harvests when a compaction is about to summarise the person's words away, and when the conversation ends. */
export function registerHarvests(session: Session): void {
  const harvest = async (_event: unknown, ctx: ExtensionContext): Promise<void> => {
    const wasSpoken = ctx.sessionManager.getBranch().some(({ type }) => type === "message");
    const home = wasSpoken && session.home(ctx);
    if (home) await (await late(() => import("./harvest.ts"))).harvestConversation(session, ctx, home);
  };
  session.pi.on("session_before_compact", async (event, ctx) => {
    await harvest(event, ctx);
    session.changed(ctx);
  });
  session.pi.on("session_shutdown", harvest);
}
