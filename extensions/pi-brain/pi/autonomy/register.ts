import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { late } from "../../core/late.ts";
import type { Session } from "../session/session.ts";
import { isBrainstorming } from "../session/storm-state.ts";
import type { AutonomousMode } from "./autonomous-mode.ts";

export function registerAutonomy(session: Session): void {
  if (session.agent === "background") return;
  const { pi } = session;
  let mode: AutonomousMode | undefined;

  /** Loads nothing in a checkout where autonomy was never turned on. */
  const follow = async (ctx: ExtensionContext): Promise<void> => {
    const home = session.home(ctx);
    if (!mode && !(home && existsSync(join(home.root, ".brain/local/autonomy")))) return;
    const loaded = await late(() => import("./autonomous-mode.ts"));
    mode ??= new loaded.AutonomousMode(session);
    if (session.isOpen) mode.follow(ctx);
  };

  session.onChange(follow);
  pi.on("session_start", (_event, ctx) => follow(ctx));
  pi.on("input", () => mode?.yield());
  pi.on("user_bash", () => mode?.yield());
  pi.on("before_agent_start", async ({ systemPromptOptions }, ctx) => {
    await follow(ctx);
    const prompt = await mode?.beginTurn();
    if (prompt && !isBrainstorming(ctx)) systemPromptOptions.sections.brain_autonomy = prompt;
  });
  pi.on("tool_result", (event, ctx) => mode?.noteResult(event, ctx));
  pi.on("agent_settled", ({ aborted }, ctx) => {
    if (!aborted) mode?.refineWhenIdle(ctx);
  });
}
