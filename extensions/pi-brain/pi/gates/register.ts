import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { JOBS } from "../../operations/jobs/all.ts";
import type { Session } from "../session/session.ts";
import type { PiGates } from "./gates.ts";

/**
 * pi's tools that write nothing themselves, and the brain's own, which ask the person where they must. A script's calls are each
 * gated. Any other tool is gated or watched: that it says it only reads is a hint which nobody has verified.
 */
const UNWATCHED_TOOLS = new Set(["read", "grep", "find", "ls", "codemode", "tool_search", ...JOBS.map(({ tool }) => tool?.name)]);

/** The gates load with the first call that needs them. A handler that throws blocks its call, so they fail shut. */
export function registerGates(session: Session): void {
  const { pi } = session;
  let loaded: PiGates | undefined;
  const gates = async (): Promise<PiGates> => {
    const module = await late(() => import("./gates.ts"));
    loaded ??= new module.PiGates(session);
    return loaded;
  };

  pi.on("tool_call", async (event, ctx) =>
    UNWATCHED_TOOLS.has(event.toolName) ? undefined : (await gates()).beforeCall(event, ctx),
  );
  pi.on("tool_result", async (event, ctx) => ((loaded ?? session.home(ctx)) ? (await gates()).afterCall(event, ctx) : undefined));
  pi.on("before_agent_start", async (event, ctx) => {
    if (event.messageType !== "user" || !session.home(ctx)) return undefined;
    const [open, { addReminders }] = [await gates(), await late(() => import("../reminders/conversation.ts"))];
    const home = open.homeOf(ctx);
    return (
      home &&
      addReminders(session, ctx, home, open.seen, event.prompt).catch((error: unknown) => {
        // The gates give the same cause at the first call that could change something.
        if (error instanceof BrainError) return undefined;
        throw error;
      })
    );
  });
  pi.on("turn_start", () => loaded?.startTurn());
  pi.on("session_compact", () => loaded?.seen.pages.clear());
  pi.on("session_tree", () => loaded?.seen.pages.clear());
}
