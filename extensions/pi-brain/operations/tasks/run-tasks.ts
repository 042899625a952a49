import { withoutAgentMarks } from "../../core/actor.ts";
import { BrainError } from "../../core/errors.ts";
import { estimateRuns, formatEstimate } from "../../core/models/estimate.ts";
import { type Limits, MAX_WORKERS } from "../../core/models/limits.ts";
import { formatTaskLine, shortId, type Task } from "../../core/tasks/task.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { findPersonalHome, type Home } from "../../store/home/home.ts";
import { startDetachedPi } from "../../store/models/headless-pi.ts";
import { stopAll } from "../../store/models/leases.ts";
import { ledgerFile } from "../../store/models/ledger.ts";
import { findTask, readTasks, recordConsent } from "../../store/tasks/tasks.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, optionalHome, requireHome } from "../context.ts";
import { agreeOnCost, agreeOnLimits } from "../models/limits.ts";
import { type Runner, requireAsked, withRunner } from "../models/runner.ts";
import { type Batch, needsModel, resultLines, runBatch } from "./batch.ts";
import { enqueue, reasonToAsk } from "./queue.ts";
import { agreeOnTrust } from "./trust.ts";
import { tidyQueue } from "./worker.ts";

export interface RunTasksInput {
  /** Only these tasks. */
  ids?: string[];
  detach?: boolean;
  parallel?: boolean;
  workers?: number;
}

/** Splits tasks into those that may run and those that still wait, after showing the person each that needs a yes. */
async function clear(context: Context, home: Home, tasks: readonly Task[]): Promise<{ ready: Task[]; waiting: string[] }> {
  const ready: Task[] = [];
  const waiting: string[] = [];
  for (const task of tasks) {
    const reason = reasonToAsk(home, task);
    const body = `You are asked because ${reason}.\n\nOperation: ${task.operation}\nScope: ${task.scope}\nAttempts: up to ${task.maxAttempts}\n\n${task.description}`;
    if (reason && !(await context.person?.confirm(`Run task ${shortId(task)}?`, body))) {
      waiting.push(`- waits for your yes, as ${reason}: ${formatTaskLine(task)}`);
      continue;
    }
    if (reason) await applyChanges(home, [recordConsent(home, task, "confirmed")]);
    ready.push(task);
  }
  return { ready, waiting };
}

async function agreeOnBatch(context: Context, home: Home, limits: Limits, tasks: readonly Task[]): Promise<boolean> {
  // The command that detached this one has asked.
  if (context.env.PI_BRAIN_DETACHED) return true;
  const past = readTasks(home, ["completed"]).tasks.flatMap((task) => (needsModel(task) && task.usage) || []);
  const tokens = estimateRuns(
    tasks.map(({ description }) => description),
    past,
  );
  const cost = `Running ${count(tasks.length, "task")} takes about ${formatEstimate(tokens)}`;
  return agreeOnCost(context, limits, tokens, cost, "`run-tasks` with ids runs only those.");
}

/** Starts a pi of its own on the same command. It finds the person's consents in the checkout. */
async function detach({ cwd, env }: Context, home: Home, runner: Runner, line: string): Promise<number | undefined> {
  const { name } = await runner.requireModel();
  const options = { cwd, env: { ...withoutAgentMarks(env), PI_BRAIN_HOME: home.root, PI_BRAIN_DETACHED: "1" } };
  return startDetachedPi(runner.model.command(), ["--model", name, "-p", line], options, ledgerFile(home, "detached.log"));
}

/** In `--parallel 2` the number means workers, not the task whose id starts with 2. */
function withWorkerCount(input: RunTasksInput): RunTasksInput {
  const [first = "", ...others] = input.ids ?? [];
  if (!input.parallel || !/^[1-9]\d?$/.test(first)) return input;
  const { ids: _typed, ...options } = input;
  return { ...options, workers: Number(first), ...(others.length > 0 && { ids: others }) };
}

export async function runTasks(context: Context, typed: RunTasksInput): Promise<Outcome> {
  const input = withWorkerCount(typed);
  const home = requireHome(context);
  requireAsked(context, "run tasks");
  if ((input.workers ?? 1) > MAX_WORKERS) throw new BrainError(`At most ${MAX_WORKERS} workers can run at once. Ask for fewer.`);
  const ids = input.ids?.map((id) => findTask(home, id).id);
  const isWanted = ({ id }: Task): boolean => ids?.includes(id) ?? true;
  await agreeOnTrust(context, home);
  const { recovered, refused } = await tidyQueue(context, home, isWanted);
  const { tasks: pending, unreadable } = readTasks(home, ["pending"]);
  const { ready, waiting } = await clear(context, home, pending.filter(isWanted));
  const remarks = joinLines(
    recovered.map((task) => `- recovered from a dead worker: ${formatTaskLine(task)}`),
    firstLines(waiting, 20),
    waiting.length > 0 && !context.person && "To read and confirm them, run this in a terminal or in interactive pi.",
    unreadable,
  );

  const limits = ready.some(needsModel) ? await agreeOnLimits(context, home) : undefined;
  if (limits && !(await agreeOnBatch(context, home, limits, ready.filter(needsModel)))) return declined();
  const workers = input.workers ?? ((input.parallel && limits?.workers) || 1);
  const batch: Batch = { ready, refused, workers, waiting: waiting.length };
  const { inBackground, holdsInput } = context;
  let outcome: Outcome;
  if (ready.some(needsModel) && input.detach) {
    const line = ["/brain:run-tasks", `--workers=${workers}`, ...(ids ?? [])].join(" ");
    const pid = await withRunner(context, home, (runner) => detach(context, home, runner, line));
    outcome = started(home, batch, `in process ${pid}, which goes on by itself`, pid);
  } else if (ready.some(needsModel) && inBackground && holdsInput) {
    inBackground("tasks", (own) => runBatch(own, home, { ...batch, refused: [] }));
    outcome = started(home, batch, "in the background, until pi ends", process.pid);
  } else outcome = await runBatch(context, home, batch);
  return { ...outcome, text: joinLines(outcome.text, remarks) };
}

function started(home: Home, { ready, refused, waiting }: Batch, where: string, pid: number | undefined): Outcome {
  const text = `Started ${count(ready.length, "task")} ${where}. \`tasks\` shows how far it is, and \`tasks stop\` stops it.`;
  return { text: joinLines(text, resultLines(home, refused)), data: { pid, started: ready.map(({ id }) => id), waiting } };
}

/** A scan of conversations works in the personal brain, and any scan plans for a while before it has a worker. */
export async function stopWorkers(context: Context): Promise<Outcome<{ stopped: number }>> {
  const homes = [optionalHome(context), findPersonalHome(context.env)].filter((home) => home !== undefined);
  const counts = homes.map(async (home) =>
    Math.max(...(await Promise.all(["worker", "scan-"].map((kind) => stopAll(home, kind))))),
  );
  const stopped = (await Promise.all(counts)).reduce((sum, amount) => sum + amount, 0);
  return {
    text: stopped === 0 ? "No model work is running." : "Stopped all model work in this home and your personal brain.",
    data: { stopped },
  };
}

/** Queues an agent task and starts it detached. Other pending tasks stay as they are: nobody asked for them. */
export async function backgroundAgent(context: Context, input: { scope: string; description: string }): Promise<Outcome> {
  requireAsked(context, "start a background agent");
  const { data: task } = await enqueue(context, { ...input, operation: "agent" });
  const outcome = await runTasks(context, { ids: [task.id], detach: true });
  return { ...outcome, text: `Queued ${formatTaskLine(task)}\n${outcome.text}`, data: { id: task.id, ...outcome.data } };
}
