import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSessionContext, type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Actor } from "../../core/actor.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { anySignal } from "../../core/models/signals.ts";
import type { Context, Model, Outcome, Person } from "../../operations/context.ts";
import { findHome, type Home } from "../../store/home/home.ts";
import { show } from "./output.ts";
import { starterOfPi } from "./starter.ts";

const STOP_PATIENCE_MS = 5000;

/** Something that a command or a tool did, for features that follow the home's state. */
export type ChangeListener = (ctx: ExtensionContext) => void;

/** What the model had read, or written itself, when it made its latest calls. Compaction takes text out of it. */
function transcriptOf({ sessionManager }: ExtensionContext): string[] {
  const { messages } = buildSessionContext(sessionManager.getEntries(), sessionManager.getLeafId());
  const latest = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.slice(0, Math.max(latest, 0)).map((message) => ("content" in message ? JSON.stringify(message.content) : ""));
}

/** What the extension's parts share for the life of one pi session. */
export class Session {
  readonly pi: ExtensionAPI;
  /** Whose work the model's current turn is. */
  agent: Exclude<Actor, "person">;
  /** pi's folder, for completions, which get no context. */
  cwd = process.cwd();
  /** False once pi has shut this session down, after which its context must not be used. */
  isOpen = true;
  /** Whether anything has loaded the catalog, which then has to be closed. */
  usesCatalog = false;
  /** Opens pi's models for a command. A child session has none to offer, so it cannot start more work. */
  openModel: ((ctx: ExtensionContext) => Promise<Model>) | undefined;
  readonly #listeners: ChangeListener[] = [];
  readonly #closing = new AbortController();
  readonly #unfinished = new Set<Promise<void>>();

  /** A process that does only background work says so in its environment. */
  constructor(pi: ExtensionAPI, isBackground = starterOfPi(false) === "background") {
    this.pi = pi;
    this.agent = isBackground ? "background" : "agent";
  }

  /** The team's home, or the error of a pointer that leads nowhere. */
  findHome(cwd: string): Home | BrainError | undefined {
    try {
      return findHome(cwd, process.env);
    } catch (error) {
      if (error instanceof BrainError) return error;
      throw error;
    }
  }

  home({ cwd }: Pick<ExtensionContext, "cwd">): Home | undefined {
    const found = this.findHome(cwd);
    return found instanceof BrainError ? undefined : found;
  }

  /** The context of an operation that the person (by a command) or the model (by a tool or a hook) sets off. */
  async context(ctx: ExtensionContext, by: "person" | "model", more: Partial<Context> = {}): Promise<Context> {
    this.usesCatalog = true;
    (await late(() => import("../../store/catalog/open.ts"))).watchHomes();
    const starter = starterOfPi(ctx.hasUI);
    const actor = by === "person" ? starter : this.agent;
    // The dialogs of a pi that an agent started are answered by that agent.
    const person = ctx.hasUI && starter === "person" && actor !== "background" ? await this.#person(ctx, more.signal) : undefined;
    const context: Context = { cwd: ctx.cwd, env: process.env, actor, person, now: () => new Date(), ...more };
    return by === "person"
      ? { ...context, ...this.#meansOfWork(ctx, more) }
      : { ...context, conversation: ctx.sessionManager.getSessionId(), transcript: () => transcriptOf(ctx) };
  }

  /** Only the person's own commands get a model, so no tool call can start more work. */
  #meansOfWork(ctx: ExtensionContext, { signal, progress }: Partial<Context>): Partial<Context> {
    return {
      signal: anySignal([this.#closing.signal, ...(signal ? [signal] : [])]),
      progress: (text) => this.isOpen && progress?.(text),
      announce: (text) => this.isOpen && show(this, ctx, text),
      openModel: this.openModel?.bind(undefined, ctx),
      conversationFolders: () => [join(getAgentDir(), "sessions"), ctx.sessionManager.getSessionDir()].filter(Boolean),
      isTyped: true,
      holdsInput: ctx.mode === "tui",
      inBackground: ctx.hasUI ? (name, work) => this.runAttached(ctx, name, work) : undefined,
    };
  }

  /** Does work while the person goes on with theirs: its progress is in the status line, and it ends with pi. */
  async runAttached(
    ctx: ExtensionContext,
    name: string,
    work: (context: Context) => Promise<Outcome>,
    signal?: AbortSignal,
  ): Promise<void> {
    if (!this.isOpen) return;
    const key = `brain-${name}`;
    let showsProgress = false;
    const progress = (text: string): void => {
      showsProgress = true;
      ctx.ui.setStatus(key, text);
    };
    const { text, exitCode } = await this.context(ctx, "person", { progress, signal })
      .then(work)
      .catch((error): Outcome => ({ text: messageOf(error), data: {}, exitCode: 2 }));
    if (!this.isOpen) return;
    if (text) show(this, ctx, text, exitCode ? "warning" : "info");
    if (!showsProgress) return;
    ctx.ui.setStatus(key, undefined);
    this.changed(ctx);
  }

  /** Makes `stopWork` wait until the returned function is called. */
  holdOpen(): () => void {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#unfinished.add(promise);
    return () => {
      this.#unfinished.delete(promise);
      resolve();
    };
  }

  /** Aborts all attached work, and gives it a moment to store what it has. */
  async stopWork(): Promise<void> {
    this.#closing.abort();
    await Promise.race([Promise.all(this.#unfinished), sleep(STOP_PATIENCE_MS, undefined, { ref: false })]);
  }

  async #person(ctx: ExtensionContext, signal: AbortSignal | undefined): Promise<Person> {
    return (await late(() => import("./person.ts"))).personAt(ctx, signal);
  }

  onChange(listener: ChangeListener): void {
    this.#listeners.push(listener);
  }

  /** Says that the home may have changed. */
  changed(ctx: ExtensionContext): void {
    if (this.isOpen) for (const listener of this.#listeners) listener(ctx);
  }
}
