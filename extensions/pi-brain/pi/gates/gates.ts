import {
  type ExtensionContext,
  isToolCallEventType,
  type ToolCallEvent,
  type ToolCallEventResult,
  type ToolResultEvent,
  type ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { BrainError } from "../../core/errors.ts";
import { joinLines } from "../../core/text.ts";
import { isFields } from "../../core/yaml/values.ts";
import type { Context } from "../../operations/context.ts";
import { Gates } from "../../operations/gates/gates.ts";
import { forModel } from "../../operations/pages/readable-paths.ts";
import { homeFolderOfHook } from "../../store/commits/hook.ts";
import { asOneOperation } from "../../store/disk/once.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { type Home, homeAt, isHome } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";
import { previewWrite, redirectWrite, resolveAsPi } from "./preview.ts";

/** Puts pi's tool calls through the gates. */
export class PiGates {
  readonly #gates = new Gates();
  readonly seen = this.#gates.seen;
  readonly #session: Session;
  /** By a script's call: notes on the calls that the script made, whose results the model does not see. */
  readonly #forScripts = new Map<string, Set<string>>();
  #hookHome: Promise<Home | undefined> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  homeOf(ctx: ExtensionContext): Home | undefined {
    this.#gates.home ??= this.#session.home(ctx);
    return this.#gates.home;
  }

  startTurn(): void {
    this.#gates.startTurn();
    this.#forScripts.clear();
  }

  async beforeCall(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    const found = this.homeOf(ctx) ?? this.#session.findHome(ctx.cwd);
    if (!this.#gates.home) {
      this.#hookHome ??= homeOfHook(ctx.cwd);
      this.#gates.home = await this.#hookHome;
    }
    const reason = await this.#run(ctx, (context) =>
      found instanceof BrainError && !this.#gates.home
        ? refusalWithoutHome(event, context, found)
        : this.#refusalOf(event, context),
    );
    if (reason === "") return undefined;
    if (event.parentToolCallId) this.#keepForScript(event.parentToolCallId, reason);
    return { block: true, reason };
  }

  async afterCall(event: ToolResultEvent, ctx: ExtensionContext): Promise<ToolResultEventResult | undefined> {
    const own = await this.#run(ctx, (context) => this.#noteFor(event, ctx, context));
    const note = joinLines([...(this.#forScripts.get(event.toolCallId) ?? [])], own);
    if (!note) return undefined;
    if (!event.parentToolCallId) return { content: [...event.content, { type: "text", text: `\n\n[brain] ${note}` }] };
    // Calls made by a script get no added note, since the script may write their output to a file.
    this.#keepForScript(event.parentToolCallId, note);
    return undefined;
  }

  /** Gives what `work` has to tell the model, if anything. */
  async #run(ctx: ExtensionContext, work: (context: Context) => Promise<string | undefined>): Promise<string> {
    const home = this.homeOf(ctx);
    const context = await this.#session.context(ctx, "model", { signal: ctx.signal });
    this.seen.transcript = context.transcript ?? (() => []);
    const text = await asOneOperation(() => work(context));
    return text ? forModel(context, text, home) : "";
  }

  #keepForScript(call: string, note: string): void {
    this.#forScripts.set(call, (this.#forScripts.get(call) ?? new Set<string>()).add(note));
  }

  async #refusalOf(event: ToolCallEvent, context: Context): Promise<string | undefined> {
    if (isToolCallEventType("bash", event) || isToolCallEventType("powershell", event))
      return this.#gates.beforeCommand(context, event.toolCallId, event.input.command);
    if (!isToolCallEventType("write", event) && !isToolCallEventType("edit", event)) {
      await this.#gates.watchCall(context, event.toolCallId);
      return undefined;
    }
    const write = await previewWrite(event, context.cwd, (file) => this.#gates.expectedText(file));
    const result = await this.#gates.beforeWrite(context, event.toolCallId, write);
    if ("blocked" in result) return result.blocked;
    if (result.text !== write.after) redirectWrite(event, write, result.text);
    return undefined;
  }

  async #noteFor(event: ToolResultEvent, ctx: ExtensionContext, context: Context): Promise<string> {
    const { toolName, toolCallId, parentToolCallId, input, details, isError } = event;
    if (toolName === "read" && !isError && typeof input.path === "string")
      return this.#gates.afterRead(context, await resolveAsPi(ctx.cwd, input.path));
    if (!parentToolCallId && (toolName === "brain_why" || toolName === "brain_propose")) this.seen.send(pagesIn(details));
    const { note, warning } = await this.#gates.afterCall(context, toolCallId, isError);
    if (warning && ctx.hasUI) ctx.ui.notify(warning, "warning");
    else if (warning) console.error(warning);
    return note;
  }
}

/** With the pointer gone, the gates keep to the home that the commit hook keeps to. */
async function homeOfHook(cwd: string): Promise<Home | undefined> {
  const top = findRepositoryRoot(cwd);
  const folder = top && (await homeFolderOfHook(top));
  return folder && isHome(folder) ? homeAt(folder, "The hook") : undefined;
}

/** A home that is named and cannot be found may forbid anything. The person can still allow a command, such as the one that clones it. */
async function refusalWithoutHome(event: ToolCallEvent, { person }: Context, fault: BrainError): Promise<string | undefined> {
  const reason = `pi-brain cannot check this call. ${fault.message}`;
  const isWrite = isToolCallEventType("write", event) || isToolCallEventType("edit", event);
  const shown = isToolCallEventType("bash", event) ? event.input.command : `${event.toolName} ${JSON.stringify(event.input)}`;
  const isAgreed = !isWrite && (await person?.confirm("Let the agent run this unchecked?", `${reason}\n\n${shown}`));
  return isAgreed ? undefined : `${reason} Tell the person.`;
}

/** The pages that `brain_why` listed or that `brain_propose` had approved. */
function pagesIn(data: unknown): string[] {
  const pages = isFields(data) ? [data.pages, data.accepted].flat() : [];
  return pages.map((page) => (isFields(page) ? page.path : page)).filter((path) => typeof path === "string");
}
