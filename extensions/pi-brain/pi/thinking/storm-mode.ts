import type { BeforeAgentStartEvent, ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { fill } from "../../core/text.ts";
import { JOBS } from "../../operations/jobs/all.ts";
import { fitsHome } from "../../operations/jobs/job.ts";
import { readPrompt } from "../../operations/thinking/prompt.ts";
import type { Session } from "../session/session.ts";
import { lastMark, type Mark, type PlacedMark, STORM_ENTRY } from "../session/storm-state.ts";
import { activateTools, standIn } from "../session/tools.ts";

/** pi sorts the footer by key and cuts its end, and the way out has to show in a narrow terminal. */
const STATUS_KEY = "0-brain-storm";
const FOOTER = "Brainstorm, read-only · leave with /brain:storm or Ctrl+Alt+B";
const HOST_TOOLS = ["read", "find", "grep", "ask_user_question", "subagent", "get_subagent_result"];

/** Keeps pi's tools, prompt and footer in step with the session's last mark. */
export class StormMode {
  readonly #session: Session;
  /** The brainstorm whose limits are in place, with every tool that it has set aside so far. */
  #applied: Mark | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  start(ctx: ExtensionContext, topic: string): void {
    const { pi } = this.#session;
    pi.appendEntry<Mark>(STORM_ENTRY, { isOn: true, topic, tools: pi.getActiveTools(), hadHome: this.#hasHome(ctx) });
    this.follow(ctx);
  }

  end(ctx: ExtensionContext, storm: Mark): void {
    const { topic, tools, hadHome } = this.#applied ?? storm;
    this.#session.pi.appendEntry<Mark>(STORM_ENTRY, { isOn: false, topic, tools, hadHome });
    this.follow(ctx);
  }

  follow(ctx: ExtensionContext): void {
    const mark = lastMark(ctx);
    ctx.ui.setStatus(STATUS_KEY, mark?.isOn ? FOOTER : undefined);
    if (mark?.isOn) this.#restrict(ctx, mark);
    else this.#release(ctx, mark);
  }

  #release(ctx: ExtensionContext, mark: PlacedMark | undefined): void {
    // pi brings back the tools of a branch's last request, which are the brainstorm's if nothing was asked since it ended.
    const isUnasked = mark && !mark.since.some((entry) => entry.type === "message" && entry.message.role === "assistant");
    const earlier = isUnasked ? mark : this.#applied;
    this.#applied = undefined;
    if (!earlier) return;
    this.#session.pi.setActiveTools(earlier.tools);
    if (earlier.hadHome !== this.#hasHome(ctx)) activateTools(this.#session, !earlier.hadHome);
  }

  /** Anything may have activated a tool since the last prompt, so the limits are set again. */
  async prompt({ systemPromptOptions: { sections } }: BeforeAgentStartEvent, ctx: ExtensionContext, storm: Mark): Promise<void> {
    this.#restrict(ctx, storm);
    const allowed = this.#allowed(ctx, storm);
    const template = readPrompt(await this.#session.context(ctx, "model"), "prompts/brainstorm.md");
    sections.brainstorm = fill(template, { TOPIC: storm.topic && ` about: ${storm.topic}`, TOOLS: allowed.join(", ") });
    // The home's own advice must not send the model to a tool that it lacks.
    const isUsable = (line: string): boolean =>
      line.match(/\bbrain_[a-z_]+/g)?.every((name) => !isBrainTool(name) || allowed.includes(name)) ?? true;
    if (sections.brain) sections.brain = sections.brain.split("\n").filter(isUsable).join("\n");
  }

  /** Inactive tools can still be called from a script, so each call is checked too. */
  guard(toolName: string, ctx: ExtensionContext, storm: Mark): ToolCallEventResult | undefined {
    const allowed = this.#allowed(ctx, storm);
    if (allowed.includes(toolName)) return undefined;
    const reason = `This is a read-only brainstorm, so ${toolName} is blocked. Use only ${allowed.join(", ")}. The person leaves it with /brain:storm.`;
    return { block: true, reason };
  }

  #restrict(ctx: ExtensionContext, storm: Mark): void {
    const { pi } = this.#session;
    const allowed = this.#allowed(ctx, storm);
    const setAside = pi.getActiveTools().filter((name) => !allowed.includes(name));
    this.#applied = { ...storm, tools: [...new Set([...storm.tools, ...(this.#applied?.tools ?? []), ...setAside])] };
    pi.setActiveTools(allowed);
  }

  #allowed(ctx: ExtensionContext, storm: Mark): string[] {
    const hasHome = this.#hasHome(ctx);
    // brain_note and brain_memory can write, so it is brain_ask that reaches the person's notes and memory.
    const offered = [...storm.tools, ...(standIn(this.#session, ctx) ? ["brain_ask"] : [])];
    const brainTools = JOBS.flatMap(({ tool }) => tool ?? [])
      .filter((tool) => tool.readOnly && (fitsHome(tool, hasHome) || offered.includes(tool.name)))
      .map(({ name }) => name);
    const registered = this.#session.pi.getAllTools().filter(({ exposure }) => exposure !== "hidden");
    return [...HOST_TOOLS, ...brainTools].filter((name) => registered.some((tool) => tool.name === name));
  }

  #hasHome(ctx: ExtensionContext): boolean {
    return this.#session.home(ctx) !== undefined;
  }
}

const isBrainTool = (name: string): boolean => JOBS.some(({ tool }) => tool?.name === name);
