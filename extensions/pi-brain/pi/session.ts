import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { BrainError } from "../core/errors.ts";
import { late } from "../core/late.ts";
import type { Actor } from "../core/trust/write-gate.ts";
import type { Context, Person } from "../operations/context.ts";
import { findHome, type Home } from "../store/home.ts";

/** Something that a command or a tool did, for features that follow the home's state. */
export type ChangeListener = (ctx: ExtensionContext) => void;

/** What the extension's parts share for the life of one pi session. */
export class Session {
  readonly pi: ExtensionAPI;
  /** Whose work the model's current turn is. A child process that does background work says so in its environment. */
  agent: Exclude<Actor, "person"> = process.env.PI_BRAIN_BACKGROUND ? "background" : "agent";
  /** pi's folder, for completions, which get no context. */
  cwd = process.cwd();
  /** False once pi has shut this session down, after which its context must not be used. */
  isOpen = true;
  /** Whether anything has loaded the catalog, which then has to be closed. */
  usesCatalog = false;
  readonly #listeners: ChangeListener[] = [];

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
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
    (await late(() => import("../store/catalog/open.ts"))).watchHomes();
    const actor = by === "person" ? by : this.agent;
    const person = ctx.hasUI && actor !== "background" ? await this.#person(ctx, more.signal) : undefined;
    return { cwd: ctx.cwd, env: process.env, actor, person, now: () => new Date(), ...more };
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
