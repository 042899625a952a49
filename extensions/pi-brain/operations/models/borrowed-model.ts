import { BrainError } from "../../core/errors.ts";
import type { Answer, Call } from "../../core/models/messages.ts";
import type { Choice, Reply, Request, StepListener } from "../../core/models/run.ts";
import { clip, oneLine } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { findPi, spawnPi } from "../../store/models/headless-pi.ts";
import type { Context, Model } from "../context.ts";

/** The models of one headless pi, for a door that has none. That pi starts on first use, and ends with this process. */
export class BorrowedModel implements Model {
  readonly #context: Context;
  readonly #home: Home;
  readonly #listeners = new Map<number, (answer: Answer | Error) => void>();
  #child: ReturnType<typeof spawnPi> | undefined;
  #ready: Promise<void> | undefined;
  #failure: Error | undefined;
  #calls = 0;

  constructor(context: Context, home: Home) {
    this.#context = context;
    this.#home = home;
  }

  /** Other extensions stay out, since one of them may be another copy of this package. */
  command(): string[] {
    return [...findPi(this.#context.env), "--no-extensions"];
  }

  async choose(wanted?: string): Promise<Choice | undefined> {
    await this.#start();
    const answer = await this.#ask({ id: ++this.#calls, type: "choose", wanted });
    return answer.type === "chosen" ? answer.choice : undefined;
  }

  async run(request: Request, signal: AbortSignal, onStep?: StepListener): Promise<Reply> {
    await this.#start();
    const id = ++this.#calls;
    const abort = (): void => this.#send({ id, type: "abort" });
    const answering = this.#ask({ id, type: "run", request }, onStep);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    const answer = await answering.finally(() => signal.removeEventListener("abort", abort));
    if (answer.type !== "reply") throw new Error(`pi answered a run with "${answer.type}".`);
    return answer.reply;
  }

  close(): void {
    this.#child?.stdin?.end();
  }

  #start(): Promise<void> {
    this.#ready ??= this.#spawn();
    return this.#ready;
  }

  async #spawn(): Promise<void> {
    const { cwd, env } = this.#context;
    const child = spawnPi(this.command(), ["--mode", "rpc"], {
      cwd,
      env: { ...env, PI_BRAIN_HOME: this.#home.root, PI_BRAIN_BACKGROUND: "lend" },
      // In RPC mode pi ends when its input closes, however this process dies.
      stdio: ["pipe", "ignore", "pipe", "ipc"],
      // Ctrl+C must reach only this process, which then stops the runs and keeps what they wrote.
      detached: true,
    });
    this.#child = child;
    let complaint = "";
    const fail = (cause: string): void => {
      this.#failure = new BrainError(
        `The pi that does the work ended: ${clip(oneLine(cause), 500)} Check that \`pi\` starts and has a model.`,
      );
      for (const listener of this.#listeners.values()) listener(this.#failure);
    };
    child.stderr?.on("data", (chunk) => {
      complaint += chunk;
    });
    child.on("error", (error) => fail(error.message));
    child.on("close", (code, signal) => fail(complaint || `${signal ?? `exit code ${code}`}.`));
    child.on("message", (answer: Answer) => this.#listeners.get(answer.id)?.(answer));
    await this.#answerTo(0);
  }

  #send(call: Call): void {
    if (this.#child?.connected) this.#child.send(call);
  }

  #ask(call: Call, onStep?: StepListener): Promise<Answer> {
    this.#send(call);
    return this.#answerTo(call.id, onStep);
  }

  #answerTo(id: number, onStep?: StepListener): Promise<Answer> {
    return new Promise<Answer>((resolve, reject) => {
      if (this.#failure) reject(this.#failure);
      this.#listeners.set(id, (answer) => {
        if (answer instanceof Error) reject(answer);
        else if (answer.type === "step") onStep?.(answer.step, answer.tokens);
        else resolve(answer);
      });
    }).finally(() => this.#listeners.delete(id));
  }
}
