import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { late } from "../../core/late.ts";
import { findPersonalHome } from "../../store/home/home.ts";
import { show } from "../session/output.ts";
import type { Session } from "../session/session.ts";
import { lastMark } from "../session/storm-state.ts";
import type { StormMode } from "./storm-mode.ts";

const THINKING_COMMANDS = [
  { name: "council", mode: "council", description: "Have four voices debate a question, then agree" },
  { name: "redteam", mode: "red_team", description: "Look for the ways in which a plan fails" },
  { name: "firstprinciples", mode: "first_principles", description: "Test a question's assumptions, and rebuild the answer" },
  { name: "creative", mode: "be_creative", description: "Find three new approaches to a problem" },
] as const;

export function registerThinking(session: Session): void {
  const { pi } = session;
  registerBrainstorm(session);
  registerPreferences(session);

  for (const command of THINKING_COMMANDS) {
    pi.registerCommand(`brain:${command.name}`, {
      description: command.description,
      handler: async (line, ctx) => (await late(() => import("./commands.ts"))).thinkCommand(session, ctx, command, line),
    });
  }

  // Completions get no context of their own.
  let models: ExtensionContext["modelRegistry"] | undefined;
  pi.on("session_start", (_event, ctx) => {
    models = ctx.modelRegistry;
  });
  pi.registerCommand("brain:summary-model", {
    description: "Set your model for briefs and summaries: provider/id, or clear",
    getArgumentCompletions: (typed) =>
      matching(["clear", ...(models?.getAvailable() ?? []).map(({ provider, id }) => `${provider}/${id}`)], typed),
    handler: async (line, ctx) => (await late(() => import("./commands.ts"))).summaryModelCommand(session, ctx, line),
  });

  pi.registerCommand("brain:help", {
    description: "List every brain command",
    handler: async (_line, ctx) => show(session, ctx, (await late(() => import("./help.ts"))).helpText(pi)),
  });
}

/** Read once a conversation, so that a new preference does not void the provider's cache. */
function registerPreferences(session: Session): void {
  let preferences: string | undefined;
  session.pi.on("before_agent_start", async ({ systemPromptOptions }) => {
    const home = preferences === undefined && session.agent !== "background" && findPersonalHome(process.env);
    preferences ??= home ? (await late(() => import("../../operations/notes/recall.ts"))).preferencesOf(home) : "";
    if (preferences) systemPromptOptions.sections.preferences = preferences;
  });
}

/** Nothing more is loaded until a session has a brainstorm in it. */
function registerBrainstorm(session: Session): void {
  const { pi } = session;
  let loading: Promise<StormMode> | undefined;
  const mode = (): Promise<StormMode> => {
    loading ??= late(() => import("./storm-mode.ts")).then((module) => new module.StormMode(session));
    return loading;
  };
  const follow = async (_event: unknown, ctx: ExtensionContext): Promise<void> => {
    if (loading || lastMark(ctx)) (await mode()).follow(ctx);
  };
  pi.on("session_start", follow);
  pi.on("session_tree", follow);
  pi.on("before_agent_start", async (event, ctx) => {
    const storm = lastMark(ctx);
    if (storm?.isOn) await (await mode()).prompt(event, ctx, storm);
  });
  pi.on("tool_call", async ({ toolName }, ctx) => {
    const storm = lastMark(ctx);
    return storm?.isOn ? (await mode()).guard(toolName, ctx, storm) : undefined;
  });

  let isBusy = false;
  pi.registerCommand("brain:storm", {
    description: "Start a read-only brainstorm on a topic; or finish or cancel it",
    getArgumentCompletions: (typed) => matching(["finish", "cancel"], typed),
    async handler(line, ctx) {
      if (isBusy) return show(session, ctx, "The last /brain:storm is still at work. Wait for it, or press Esc.", "warning");
      isBusy = true;
      try {
        await (await late(() => import("./storm.ts"))).stormCommand({ session, mode: await mode(), ctx }, line);
      } finally {
        isBusy = false;
      }
    },
  });
  pi.registerShortcut("ctrl+alt+b", {
    description: "Start or leave a brainstorm",
    // Only a command's context can branch the session.
    handler: () => pi.sendUserMessage("/brain:storm", { expandPromptTemplates: true }),
  });
}

function matching(values: readonly string[], typed: string): AutocompleteItem[] | null {
  const found = values.filter((value) => `/${value}`.includes(`/${typed}`));
  // Enter picks an offer in place of running the command, so there is none for a bare command or a whole word.
  return typed === "" || found.length === 0 || found.includes(typed) ? null : found.map((value) => ({ value, label: value }));
}
