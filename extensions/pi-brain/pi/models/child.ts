import {
  type AgentSession,
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionAPI,
  getAgentDir,
  SessionManager,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { LIMITS } from "../../core/models/limits.ts";
import { messageText } from "../../core/models/pi-messages.ts";
import { NO_USAGE, type Reply, type Request, type StepListener, totalUsage } from "../../core/models/run.ts";
import { count } from "../../core/text.ts";
import { Additions } from "../../operations/models/additions.ts";
import { registerGates } from "../gates/register.ts";
import { Session } from "../session/session.ts";
import { registerTools } from "../session/tools.ts";
import { confineReading } from "./reading.ts";
import type { Relay } from "./relay.ts";
import { confineWriting } from "./writing.ts";

/** The pi in whose process a child runs. */
export interface Parent {
  session: Session;
  cwd: string;
  settings: ReturnType<ExtensionAPI["getSettings"]>;
}

/** A child's only extension: the brain's tools and gates, for background work. */
function childBrain(pi: ExtensionAPI, additions: Additions): void {
  const session = new Session(pi, true);
  registerTools(session);
  confineWriting(session, additions);
  registerGates(session);
  confineReading(session);
}

/**
 * A child is a pi session of its own inside this process: it starts in milliseconds, and cannot outlive pi.
 * It gets no skills, context files or other extensions, and pi refuses every tool that is not in `tools`.
 */
async function createChild(
  { cwd, settings }: Parent,
  relay: Relay,
  { system, tools }: Request,
  additions: Additions,
): Promise<AgentSession> {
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
    extensionFactories: tools.length > 0 ? [(pi) => childBrain(pi, additions)] : [],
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
  onStep?: StepListener,
): Promise<Omit<Reply, "model">> {
  const additions = new Additions(request.maxWrites ?? 0, request.task, request.added ?? []);
  const child = await createChild(parent, relay, request, additions);
  const texts: string[] = [];
  let usage = NO_USAGE;
  let turns = 0;
  let refusedBefore = 0;
  let unfinished = "";
  let ending: Pick<Reply, "error" | "exhausted"> = { error: "Cancelled." };
  const abort = (): void => void child.abort();
  const stopAt = (limit: string, key: string): void => {
    ending = { error: `Stopped at the limit of ${limit} (${key}).`, exhausted: true };
    abort();
  };

  child.subscribe((event) => {
    // An abort during start-up had no run to stop yet, so it is repeated here.
    if (event.type === "turn_start" && signal.aborted) abort();
    if (event.type === "tool_execution_start") onStep?.(event.toolName);
    if (event.type === "auto_retry_start") onStep?.("retrying");
    if (event.type === "message_start" && event.message.role === "assistant") onStep?.("writing");
    if (event.type === "turn_end" && event.toolResults.length > 0) {
      // Once told of the cap on writes, it may still answer.
      if (refusedBefore > 0 && additions.overCap > refusedBefore)
        stopAt(count(request.maxWrites ?? 0, "write"), LIMITS.writes.key);
      else if (turns >= request.maxTurns) stopAt(count(turns, "turn"), LIMITS.turns.key);
      refusedBefore = additions.overCap;
    }
    if (event.type !== "message_end" || event.message.role !== "assistant" || ending.exhausted) return;

    const { content, stopReason, errorMessage, usage: used, provider } = event.message;
    usage = totalUsage([
      usage,
      { input: used.input + used.cacheRead + used.cacheWrite, output: used.output, cost: used.cost.total },
    ]);
    onStep?.("writing", usage.input + usage.output);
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
  return {
    text: [...texts, unfinished].filter((text) => text.trim()).join("\n\n"),
    usage,
    ...(additions.list.length > 0 && { added: additions.list }),
    ...ending,
  };
}
