import { late } from "../../core/late.ts";
import type { Session } from "../session/session.ts";

export function registerModels(session: Session): void {
  const { pi } = session;
  session.openModel = async (ctx) => (await late(() => import("./model.ts"))).openModel(session, ctx);
  pi.on("session_shutdown", () => session.stopWork());
  if (session.agent !== "background") return;

  pi.on("session_start", async (_event, ctx) => {
    if (process.env.PI_BRAIN_BACKGROUND === "lend") (await late(() => import("./lend.ts"))).lendModel(session, ctx);
  });
  // Unlike a child session, a whole pi that does background work has other extensions' tools too.
  pi.on("tool_call", async ({ toolName }) => {
    const { BACKGROUND_TOOLS } = await late(() => import("../../operations/models/tools.ts"));
    if (BACKGROUND_TOOLS.includes(toolName)) return undefined;
    return { block: true, reason: `Background work cannot use ${toolName}. Read, then use brain_capture or brain_draft.` };
  });
}
