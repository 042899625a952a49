import { join } from "node:path";
import type { ExtensionContext, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { amount } from "../../core/home/config.ts";
import { late } from "../../core/late.ts";
import { fill } from "../../core/text.ts";
import type { Snapshot } from "../../operations/autonomy/refine.ts";
import { isAutonomous } from "../../store/autonomy/switch.ts";
import { pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import type { Session } from "../session/session.ts";
import { isBrainstorming } from "../session/storm-state.ts";

const DEFAULT_IDLE_SECONDS = 2;

const refinement = (): Promise<typeof import("../../operations/autonomy/refine.ts")> =>
  late(() => import("../../operations/autonomy/refine.ts"));

/** What autonomy adds to a pi session. A refinement is a child agent, so its end is no turn's end and starts no other. */
export class AutonomousMode {
  readonly #session: Session;
  /** The home, while autonomy is on in it. */
  #home: Home | undefined;
  /** What the home held when the last refinement looked, or when the mode began. */
  #baseline: Promise<Snapshot | undefined> | undefined;
  /** The files outside the wiki that the agent wrote, each with the last call that did. */
  readonly #edited: Snapshot = new Map();
  #timer: NodeJS.Timeout | undefined;
  #refining: AbortController | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Catches up with the switch, which a command, a tool or another process may have moved. */
  follow(ctx: ExtensionContext): void {
    const found = this.#session.home(ctx);
    const home = found && isAutonomous(found) ? found : undefined;
    if (home?.root === this.#home?.root) return;
    this.#home = home;
    this.yield();
    if (ctx.hasUI) ctx.ui.setStatus("brain-autonomy", home && "autonomy on");
    // The stricter gates hold at once, and relax only with the person's next prompt.
    if (home) this.#session.agent = "autonomous";
    // A home that cannot be read says so in the briefing, and gets no refinement.
    this.#baseline =
      home && ctx.hasUI
        ? refinement()
            .then(({ takeSnapshot }) => takeSnapshot(home))
            .catch(() => undefined)
        : undefined;
  }

  /** Returns the fuller prompt while the mode is on. */
  async beginTurn(): Promise<string | undefined> {
    this.yield();
    const home = this.#home;
    this.#session.agent = home ? "autonomous" : "agent";
    await this.#baseline;
    return home && fill(readResource(home, "prompts/brain-autonomy.md"), { BRAIN_HOME: home.root }).trim();
  }

  noteResult({ toolName, toolCallId, input, isError }: ToolResultEvent, { cwd }: ExtensionContext): void {
    if (!this.#home || isError || (toolName !== "write" && toolName !== "edit")) return;
    const file = realPath(resolvePath(cwd, String(input.path)));
    if (pathWithin(join(this.#home.root, "wiki"), file) === undefined) this.#edited.set(file, toolCallId);
  }

  refineWhenIdle(ctx: ExtensionContext): void {
    if (!this.#home || !ctx.hasUI) return;
    this.yield();
    const stop = new AbortController();
    const start = async (): Promise<void> => {
      const [baseline, { refine }] = await Promise.all([this.#baseline, refinement()]);
      if (!baseline || !this.#session.isOpen || !ctx.isIdle() || ctx.hasPendingMessages() || isBrainstorming(ctx)) return;
      await this.#session.runAttached(ctx, "refinement", (context) => refine(context, baseline, this.#edited), stop.signal);
    };
    const seconds = amount(readConfig(this.#home), "autonomy_idle_seconds", DEFAULT_IDLE_SECONDS);
    this.#refining = stop;
    this.#timer = setTimeout(start, Math.min(seconds, 86_400) * 1000).unref();
  }

  /** Stops a running refinement, because the person has started to type. */
  yield(): void {
    clearTimeout(this.#timer);
    this.#refining?.abort();
  }
}
