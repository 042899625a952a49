import {
  type EditToolCallEvent,
  type ExtensionContext,
  isToolCallEventType,
  type ToolCallEvent,
  type ToolCallEventResult,
  type ToolResultEvent,
  type ToolResultEventResult,
  type WriteToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { firstLines, joinLines } from "../../core/text.ts";
import { gateCommand } from "../../operations/gates/command.ts";
import { noteOnRead } from "../../operations/gates/read-note.ts";
import { SeenPages } from "../../operations/gates/seen.ts";
import { type Baseline, compareWith, takeBaseline } from "../../operations/gates/shell-watch.ts";
import { gateWrite } from "../../operations/gates/write.ts";
import { grantsFile } from "../../store/approval/grants.ts";
import { readBytes, realPath } from "../../store/disk/files.ts";
import { asOneOperation } from "../../store/disk/once.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";
import { previewWrite, redirectWrite, resolveAsPi } from "./preview.ts";

const MAX_FINDINGS = 15;

/** Stands between the model and pi's own tools. */
export class Gates {
  readonly seen = new SeenPages();
  readonly #session: Session;
  /** By call: what to add to its result, or what to compare with once it has run. */
  readonly #notes = new Map<string, string>();
  readonly #baselines = new Map<string, Baseline>();
  /** pi asks about a whole batch before it runs any of it, so each write is judged against what the earlier ones will leave. */
  readonly #planned = new Map<string, { call: string; text: string }>();
  /** What this turn's gated writes left, which a shell call beside them did not do. */
  readonly #passed = new Map<string, string>();
  /** By call: what the model must hear about the calls that its script made, whose results only the script sees. */
  readonly #relayed = new Map<string, Set<string>>();
  #home: Home | undefined;
  #lastBaseline: Baseline | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Once found, the home stays until a reload: removing the pointer or the config must not lift the gates. */
  homeOf(ctx: ExtensionContext): Home | undefined {
    this.#home ??= this.#session.home(ctx);
    return this.#home;
  }

  startTurn(): void {
    this.seen.deliver();
    for (const ofLastTurn of [this.#notes, this.#baselines, this.#planned, this.#passed, this.#relayed]) ofLastTurn.clear();
  }

  async beforeCall(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    const reason = await asOneOperation(() => {
      if (isToolCallEventType("write", event) || isToolCallEventType("edit", event)) return this.#beforeWrite(event, ctx);
      const isShell = isToolCallEventType("bash", event) || isToolCallEventType("powershell", event);
      return isShell ? this.#beforeShell(event.toolCallId, event.input.command, ctx) : undefined;
    });
    if (reason === undefined) return undefined;
    if (event.parentToolCallId) this.#relay(event.parentToolCallId, reason);
    return { block: true, reason };
  }

  #relay(parent: string, note: string): void {
    this.#relayed.set(parent, (this.#relayed.get(parent) ?? new Set<string>()).add(note));
  }

  async #beforeWrite(event: EditToolCallEvent | WriteToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    const write = await previewWrite(
      event,
      ctx.cwd,
      (file) => this.#planned.get(realPath(file))?.text ?? readBytes(file)?.toString(),
    );
    const context = await this.#session.context(ctx, "model", { signal: ctx.signal });
    const home = this.homeOf(ctx);
    const passage = await gateWrite(context, home, this.seen, write);
    if ("blocked" in passage) return passage.blocked;
    if (passage.text !== write.after) redirectWrite(event, write, passage.text);
    this.#planned.set(realPath(write.file), { call: event.toolCallId, text: passage.text });
    this.#passed.set(realPath(write.file), passage.text);
    if (home && passage.wasAgreed) this.#passed.set(grantsFile(home), readBytes(grantsFile(home))?.toString() ?? "");
    this.#notes.set(event.toolCallId, passage.note);
    return undefined;
  }

  async #beforeShell(call: string, command: string, ctx: ExtensionContext): Promise<string | undefined> {
    if (this.#session.agent === "background") return "Background work has no shell. Use read and the brain's tools.";
    const home = this.homeOf(ctx);
    if (!home) return undefined;
    const context = await this.#session.context(ctx, "model", { signal: ctx.signal });
    const refusal = await gateCommand(context, home, command);
    if (refusal) return refusal;
    this.#lastBaseline = await takeBaseline(context, home, this.#lastBaseline);
    this.#baselines.set(call, this.#lastBaseline);
    return undefined;
  }

  async afterCall(event: ToolResultEvent, ctx: ExtensionContext): Promise<ToolResultEventResult | undefined> {
    for (const [file, { call }] of this.#planned) if (call === event.toolCallId) this.#planned.delete(file);
    const note = joinLines(
      [...(this.#relayed.get(event.toolCallId) ?? [])],
      await asOneOperation(() => this.#noteFor(event, ctx)),
    );
    if (!note) return undefined;
    if (!event.parentToolCallId) return { content: [...event.content, { type: "text", text: `\n\n[brain] ${note}` }] };
    // A script may write back what it read, so its results stay as they are.
    this.#relay(event.parentToolCallId, note);
    return undefined;
  }

  async #noteFor(
    { toolName, toolCallId, parentToolCallId, input, content, isError }: ToolResultEvent,
    ctx: ExtensionContext,
  ): Promise<string | undefined> {
    const baseline = this.#baselines.get(toolCallId);
    if (baseline) return this.#afterShell(baseline, ctx);
    const home = this.homeOf(ctx);
    if (isError) return undefined;
    if (!parentToolCallId && (toolName === "brain_why" || toolName === "brain_propose")) {
      this.seen.send(content.flatMap((part) => (part.type === "text" && part.text.match(/wiki\/.+?\.md\b/g)) || []));
    }
    if (toolName !== "read" || !home || typeof input.path !== "string") return this.#notes.get(toolCallId);
    return noteOnRead(await this.#session.context(ctx, "model"), home, this.seen, await resolveAsPi(ctx.cwd, input.path));
  }

  async #afterShell(baseline: Baseline, ctx: ExtensionContext): Promise<string | undefined> {
    const findings = (await compareWith(await this.#session.context(ctx, "model"), baseline)).filter(
      ({ file }) => !this.#passed.has(file) || this.#passed.get(file) !== readBytes(file)?.toString(),
    );
    if (findings.length === 0) return undefined;
    const report = joinLines(
      "While that command ran, protected files changed. Nothing was reverted:",
      firstLines(
        findings.map(({ text }) => `- ${text}`),
        MAX_FINDINGS,
      ),
    );
    if (ctx.hasUI) ctx.ui.notify(report, "warning");
    else console.error(report);
    return `${report}\nThe person has been told. If your command did this and they did not ask for it, undo it and say so.`;
  }
}
