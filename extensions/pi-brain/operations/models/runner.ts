import { BrainError, messageOf } from "../../core/errors.ts";
import { LIMITS, type Limits } from "../../core/models/limits.ts";
import {
  type Choice,
  failure,
  isRefusal,
  NO_USAGE,
  type Reply,
  type Request,
  type StepListener,
  tokensIn,
  totalUsage,
} from "../../core/models/run.ts";
import { anySignal } from "../../core/models/signals.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, count, oneLine } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { type Lease, liveLeases, takeLease } from "../../store/models/leases.ts";
import { recordRun } from "../../store/models/ledger.ts";
import { readLimits } from "../../store/models/limits.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Model } from "../context.ts";
import { BorrowedModel } from "./borrowed-model.ts";
import { localPathRemover } from "./reach.ts";

const MAX_ERROR_LENGTH = 2000;

export interface Run extends Omit<Request, "maxTurns" | "maxWrites"> {
  /** What the ledger calls it. */
  name: string;
  /** Stops this run alone. */
  stop?: AbortSignal | undefined;
  onStep?: ((step: string) => void) | undefined;
  /** Its model may be of another provider than the others, so a refusal of it stops nothing else. */
  standsAlone?: boolean;
}

/** The one way in which anything calls a model: within limits and a budget, stoppable, without secrets, and on record. */
export class Runner {
  readonly model: Model;
  readonly limits: Limits;
  /** Aborts when all of its work is to stop. */
  readonly signal: AbortSignal;
  /** What its runs have cost so far. */
  usage = NO_USAGE;
  /** Why it stopped all of its work by itself, if it did. */
  halted: string | undefined;
  readonly #halting = new AbortController();
  /** Also of the runs under way. */
  #tokens = 0;
  readonly #context: Context;
  readonly #home: Home;

  constructor(context: Context, home: Home, model: Model, limits: Limits, signal: AbortSignal) {
    this.signal = anySignal([signal, this.#halting.signal]);
    this.#context = context;
    this.#home = home;
    this.model = model;
    this.limits = limits;
  }

  async requireModel(wanted?: string): Promise<Choice> {
    const choice = await this.model.choose(wanted);
    if (!choice) throw new BrainError("This needs a model. Set one up in pi with /login or /model.");
    return choice;
  }

  halt(cause: string): void {
    if (!this.signal.aborted) this.halted = cause;
    this.#halting.abort();
  }

  /** Why a run did not start or finish, once the work is stopped. */
  get cancellation(): string {
    return this.halted ?? "Cancelled.";
  }

  #haltIfPast(tokens: number): void {
    if (tokens > this.limits.tokens)
      this.halt(`Stopped at the budget of ${count(this.limits.tokens, "token")} (${LIMITS.tokens.key}).`);
  }

  /** A run that fails, times out or is stopped still has a reply, whose `error` says so. */
  async run({ name, stop, onStep, standsAlone, ...request }: Run): Promise<Reply> {
    const { seconds, turns, writes } = this.limits;
    const stopped = stop ? anySignal([stop, this.signal]) : this.signal;
    const timeout = AbortSignal.timeout(seconds * 1000);
    const prompt = (await redact(request.prompt)).text;
    // What a run with tools says goes to the team.
    const shareable = request.tools.length > 0 ? await localPathRemover(this.#context, this.#home) : String;
    // The prompt counts from the start, and stays counted if the provider reports nothing.
    let counted = tokensIn(Buffer.byteLength(request.system + prompt));
    this.#haltIfPast(this.#tokens + counted);
    if (stopped.aborted) return failure(this.cancellation);
    this.#tokens += counted;
    const listen: StepListener = (step, tokens) => {
      onStep?.(step);
      if (!tokens) return;
      [this.#tokens, counted] = [this.#tokens + tokens - counted, tokens];
      this.#haltIfPast(this.#tokens);
    };
    const raw = await this.model
      .run({ ...request, prompt, maxTurns: turns, maxWrites: writes }, anySignal([stopped, timeout]), listen)
      .catch((error) => failure(messageOf(error)));

    const overdue = `No answer within the time limit of ${count(seconds, "second")} (${LIMITS.seconds.key}).`;
    const cause = raw.error && (stopped.aborted ? this.cancellation : timeout.aborted ? overdue : raw.error);
    const added = raw.added?.map((addition) => addition.name).join(", ");
    const text = raw.text.trim() === "" && added ? `Added ${added}.` : raw.text;
    const error = cause ?? (text.trim() === "" ? "The model gave no answer." : undefined);
    const reply: Reply = {
      ...raw,
      text: shareable((await redact(text.toWellFormed())).text),
      ...(error && { error: clip(shareable((await redact(error)).text), MAX_ERROR_LENGTH) }),
    };
    if (reply.error && !standsAlone && isRefusal(reply.error))
      this.halt(
        `The provider refused ${reply.model}: ${clip(oneLine(reply.error), 300)} Check the account, or use /login or /model in pi.`,
      );
    this.usage = totalUsage([this.usage, reply.usage]);
    recordRun(this.#home, this.#context.now(), name, reply);
    return reply;
  }
}

/** Refuses work that the person did not ask for. `what` completes "Only the person can …". */
export function requireAsked(context: Context, what: string): void {
  if (context.actor !== "person")
    throw new BrainError(`Only the person can ${what}, and an agent is asking. Tell them the command to run.`);
}

/** Does work with a runner, whose limits and ledger are those of `home`. `tasks stop` stops it, from any process. */
export async function withRunner<Result>(
  context: Context,
  home: Home,
  work: (runner: Runner) => Promise<Result>,
  limits?: Limits,
): Promise<Result> {
  requireAsked(context, "start work that calls a model");
  const lease = await claimLease(home, "worker");
  let model: Model | undefined;
  try {
    model = (await context.openModel?.()) ?? new BorrowedModel(context, home);
    return await work(new Runner(context, home, model, limits ?? (await readLimits(home)).inForce, stoppedBy(context, lease)));
  } finally {
    lease.release();
    model?.close();
  }
}

/** A lease by which other processes see this work and stop it. With `ifTaken`, a second of its kind fails with that message. */
export function claimLease(home: Home, kind: string, ifTaken?: string): Promise<Lease> {
  return new Promise((resolve, reject) => {
    applyChanges(home, () => {
      if (ifTaken && liveLeases(home, kind).length > 0) throw new BrainError(ifTaken);
      resolve(takeLease(home, kind));
      return [];
    }).catch(reject);
  });
}

/** Aborts when the door or another process stops the work. */
export function stoppedBy({ signal }: Pick<Context, "signal">, { stop }: Lease): AbortSignal {
  return anySignal([stop, ...(signal ? [signal] : [])]);
}
