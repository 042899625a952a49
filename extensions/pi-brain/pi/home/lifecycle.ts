import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { BrainError, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Session } from "../session/session.ts";
import { activateTools } from "../session/tools.ts";

/** Long enough for pi to draw its first screen, and for a burst of changes to count as one. */
const BRIEFING_DELAY_MS = 150;

export function registerLifecycle(session: Session): void {
  const { pi } = session;
  let timer: NodeJS.Timeout | undefined;
  let showsGlance = true;
  let prompt: { root: string; text: string } | undefined;

  const briefSoon = (ctx: ExtensionContext): void => {
    if (!ctx.hasUI || !session.home(ctx)) return;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      try {
        await (await late(() => import("./briefing.ts"))).showBriefing(session, ctx, () => showsGlance);
      } catch (error) {
        if (session.isOpen) ctx.ui.setStatus("brain", `brain: ${messageOf(error)}`);
      }
    }, BRIEFING_DELAY_MS).unref();
  };

  pi.on("session_start", (_event, ctx) => {
    session.cwd = ctx.cwd;
    const found = session.findHome(ctx.cwd);
    if (found instanceof BrainError) {
      if (ctx.hasUI) ctx.ui.notify(found.message, "error");
      else console.error(found.message);
    }
    activateTools(session, session.home(ctx) !== undefined);
    briefSoon(ctx);
  });

  pi.on("resources_discover", async (event) => {
    const home = session.home(event);
    const hasOverrides = home && hasFile(home, OVERRIDES);
    return hasOverrides ? (await late(() => import("./overrides.ts"))).discoverOverrides(home) : undefined;
  });

  pi.on("before_agent_start", async ({ systemPromptOptions: options }) => {
    options.skills = (await late(() => import("./skills.ts"))).withOfferedSkills(options.skills);
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const home = session.home(ctx);
    if (!home) return;
    if (showsGlance && ctx.hasUI) ctx.ui.setWidget("brain", undefined);
    showsGlance = false;
    // Written once a session: a prompt that followed the home would void the provider's cache at every capture.
    if (prompt?.root !== home.root) {
      const { systemPrompt } = await late(() => import("../../operations/status/prompt.ts"));
      try {
        prompt = { root: home.root, text: await systemPrompt(await session.context(ctx, "model"), home) };
      } catch (error) {
        if (!(error instanceof BrainError)) throw error;
        event.systemPromptOptions.sections.brain = `The team's brain cannot be read: ${error.message} Tell the person.`;
        return;
      }
    }
    event.systemPromptOptions.sections.brain = prompt.text;
  });

  pi.on("agent_end", (_event, ctx) => briefSoon(ctx));
  session.onChange(briefSoon);
  session.onChange(async (ctx) => {
    const home = session.home(ctx);
    if (home) await (await late(() => import("./briefing.ts"))).announceChange(session, home);
  });

  pi.on("session_shutdown", async () => {
    session.isOpen = false;
    clearTimeout(timer);
    if (session.usesCatalog) await (await late(() => import("../../store/catalog/open.ts"))).closeCatalogs();
  });
}
