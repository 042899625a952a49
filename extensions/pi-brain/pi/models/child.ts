import {
  type AgentSession,
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionAPI,
  getAgentDir,
  SessionManager,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { messageText } from "../../core/models/pi-messages.ts";
import { NO_USAGE, type Reply, type Request, totalUsage } from "../../core/models/run.ts";
import { count } from "../../core/text.ts";
import { registerGates } from "../gates/register.ts";
import { Session } from "../session/session.ts";
import { registerTools } from "../session/tools.ts";
import { confineReading } from "./reading.ts";
import type { Relay } from "./relay.ts";

/** The pi in whose process a child runs. */
export interface Parent {
  session: Session;
  cwd: string;
  settings: ReturnType<ExtensionAPI["getSettings"]>;
}

/** A child's only extension: the brain's tools and gates, for background work. */
function childBrain(pi: ExtensionAPI): void {
  const session = new Session(pi, true);
  registerTools(session);
  registerGates(session);
  confineReading(session);
}

/**
 * A child is a pi session of its own inside this process: it starts in milliseconds, and cannot outlive pi.
 * It gets no skills, context files or other extensions, and pi refuses every tool that is not in `tools`.
 */
async function createChild({ cwd, settings }: Parent, relay: Relay, { system, tools }: Request): Promise<AgentSession> {
  const { retry, transport, httpIdleTimeoutMs } = settings;
  const settingsManager = SettingsManager.inMemory({
    retry,
    transport,
    httpIdleTimeoutMs,
    compaction: { enabled: false },
    cacheWarming: "off",
  });
  const resourceLoader = new DefaultResourceLoader({
    cwd,
    agentDir: getAgentDir(),
    settingsManager,
    extensionFactories: tools.length > 0 ? [childBrain] : [],
    noExtensions: true,
    noSkills: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
    systemPromptOverride: () => system,
    appendSystemPromptOverride: () => [],
  });
  await resourceLoader.reload();
  const { session } = await createAgentSession({
    cwd,
    ...relay,
    thinkingLevel: tools.length > 0 ? settings.defaultThinkingLevel : "off",
    tools: [...tools],
    resourceLoader,
    settingsManager,
    sessionManager: SessionManager.inMemory(cwd),
  });
  await session.bindExtensions({ mode: "print" });
  return session;
}

export async function runChild(
  parent: Parent,
  relay: Relay,
  request: Request,
  signal: AbortSignal,
  onStep?: (step: string) => void,
): Promise<Omit<Reply, "model">> {
  const child = await createChild(parent, relay, request);
  const texts: string[] = [];
  let usage = NO_USAGE;
  let turns = 0;
  let unfinished = "";
  let ending: Pick<Reply, "error" | "exhausted"> = { error: "Cancelled." };
  const abort = (): void => void child.abort();

  child.subscribe((event) => {
    // An abort during start-up had no run to stop yet, so it is repeated here.
    if (event.type === "turn_start" && signal.aborted) abort();
    if (event.type === "tool_execution_start") onStep?.(event.toolName);
    if (event.type === "auto_retry_start") onStep?.("retrying");
    if (event.type === "message_start" && event.message.role === "assistant") onStep?.("writing");
    if (event.type === "turn_end" && turns >= request.maxTurns && event.toolResults.length > 0) {
      ending = { error: `Stopped at the limit of ${count(turns, "turn")} (work_max_turns).`, exhausted: true };
      abort();
    }
    if (event.type !== "message_end" || event.message.role !== "assistant" || ending.exhausted) return;

    const { content, stopReason, errorMessage, usage: used, provider } = event.message;
    usage = totalUsage([
      usage,
      { input: used.input + used.cacheRead + used.cacheWrite, output: used.output, cost: used.cost.total },
    ]);
    if (parent.session.isOpen && used.totalTokens > 0)
      parent.session.pi.appendUsage({ kind: "pi-brain", provider, model: event.message.model, usage: used });
    const text = messageText(content, "");
    if (stopReason === "error" || stopReason === "aborted") {
      // pi may retry, and then this text is written again.
      unfinished = text;
      ending = { error: errorMessage || "The provider failed." };
      return;
    }
    turns++;
    unfinished = "";
    texts.push(text);
    if (stopReason === "length") ending = { error: "The model reached its output limit.", exhausted: true };
    else ending = stopReason === "toolUse" ? { error: "It stopped before its answer." } : {};
  });

  signal.addEventListener("abort", abort);
  try {
    if (!signal.aborted) await child.prompt(request.prompt, { expandPromptTemplates: false });
  } finally {
    signal.removeEventListener("abort", abort);
    child.dispose();
  }
  return { text: [...texts, unfinished].filter((text) => text.trim()).join("\n\n"), usage, ...ending };
}
