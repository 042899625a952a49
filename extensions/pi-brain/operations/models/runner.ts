import { BrainError, messageOf } from "../../core/errors.ts";
import {
  type Choice,
  failure,
  type Limits,
  limitsOf,
  NO_USAGE,
  type Reply,
  type Request,
  totalUsage,
} from "../../core/models/run.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, count } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { type Lease, liveLeases, takeLease } from "../../store/models/leases.ts";
import { recordRun } from "../../store/models/ledger.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Model } from "../context.ts";
import { BorrowedModel } from "./borrowed-model.ts";

const MAX_ERROR_LENGTH = 2000;

export interface Run extends Omit<Request, "maxTurns"> {
  /** What the ledger calls it. */
  name: string;
  /** Stops this run alone. */
  stop?: AbortSignal | undefined;
  onStep?: ((step: string) => void) | undefined;
}

/** The one way in which anything calls a model: within limits, stoppable, without secrets, and on record. */
export class Runner {
  readonly model: Model;
  readonly limits: Limits;
  /** Aborts when all of its work is to stop. */
  readonly signal: AbortSignal;
  /** What its runs have cost so far. */
  usage = NO_USAGE;
  readonly #context: Context;
  readonly #home: Home;

  constructor(context: Context, home: Home, model: Model, signal: AbortSignal) {
    this.signal = signal;
    this.#context = context;
    this.#home = home;
    this.model = model;
    this.limits = limitsOf(readConfig(home));
  }

  async requireModel(wanted?: string): Promise<Choice> {
    const choice = await this.model.choose(wanted);
    if (!choice) throw new BrainError("This needs a model. Set one up in pi with /login or /model.");
    return choice;
  }

  /** A run that fails, times out or is stopped still has a reply, whose `error` says so. */
  async run({ name, stop, onStep, ...request }: Run): Promise<Reply> {
    const { seconds, turns } = this.limits;
    const stopped = stop ? AbortSignal.any([stop, this.signal]) : this.signal;
    const timeout = AbortSignal.timeout(seconds * 1000);
    const prompt = (await redact(request.prompt)).text;
    const raw = await this.model
      .run({ ...request, prompt, maxTurns: turns }, AbortSignal.any([stopped, timeout]), onStep)
      .catch((error) => failure(messageOf(error)));

    const overdue = `No answer within the time limit of ${count(seconds, "second")} (work_timeout_seconds).`;
    const cause = raw.error && (stopped.aborted ? "Cancelled." : timeout.aborted ? overdue : raw.error);
    const error = cause ?? (raw.text.trim() === "" ? "The model gave no answer." : undefined);
    const reply: Reply = {
      ...raw,
      text: (await redact(raw.text.toWellFormed())).text,
      ...(error && { error: clip((await redact(error)).text, MAX_ERROR_LENGTH) }),
    };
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
): Promise<Result> {
  requireAsked(context, "start work that calls a model");
  const lease = await claimLease(home, "worker");
  let model: Model | undefined;
  try {
    model = (await context.openModel?.()) ?? new BorrowedModel(context, home);
    return await work(new Runner(context, home, model, stoppedBy(context, lease)));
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
  return AbortSignal.any([stop, ...(signal ? [signal] : [])]);
}
