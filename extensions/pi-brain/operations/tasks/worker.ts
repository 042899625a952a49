import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../../core/edits.ts";
import { messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { addItem } from "../../core/inbox/items.ts";
import { failure, NO_USAGE, type Reply, totalUsage } from "../../core/models/run.ts";
import { redact } from "../../core/secrets/redact.ts";
import { formatTaskLine, saveTask, shortId, type Task, trustOf } from "../../core/tasks/task.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { additionsOf, recordAdditions } from "../../store/models/additions.ts";
import { type Lease, takeLease } from "../../store/models/leases.ts";
import { readTask, readTasks, withdrawYes, workerCheckout, workerState } from "../../store/tasks/tasks.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";
import { newItem } from "../inbox/items.ts";
import { groundingFor, workPrompt } from "../models/grounding.ts";
import { localPathRemover, withoutIgnoredPages } from "../models/reach.ts";
import { type Run, type Runner, stoppedBy } from "../models/runner.ts";
import { BACKGROUND_TOOLS } from "../models/tools.ts";
import { sync } from "../sync/sync.ts";
import { reasonToAsk } from "./queue.ts";
import { addToReport } from "./report.ts";

/** The first pause between attempts, which then doubles. pi's own retries have already waited out a brief rate limit. */
const RETRY_PAUSE_MS = 500;

export type Assignment = Pick<Task, "operation" | "scope" | "description">;

type RunOptions = Pick<Run, "name" | "stop" | "task">;

/** One run of background work, with every tool that such work may have. */
export async function runAssignment(
  context: Context,
  home: Home,
  runner: Runner,
  { operation, scope, description }: Assignment,
  run: RunOptions,
): Promise<Reply> {
  const system = `${workPrompt(home, "background")}\n\n${workPrompt(home, operation)}`;
  const added = run.task ? additionsOf(home, run.task) : [];
  const done =
    added.length > 0 ? `\n\nAn earlier attempt added ${added.map(({ name }) => name).join(", ")}. Go on from there.` : "";
  const prompt = `${await groundingFor(context, home, scope, description)}\n\nTask: ${description}${done}`;
  return runner.run({ ...run, added, system, prompt, tools: BACKGROUND_TOOLS });
}

/** Files a task as completed or failed, and tells whoever should know. */
function conclude(context: Context, home: Home, task: Task, { quietly = false } = {}): Change[] {
  const status = task.error === undefined ? "completed" : "failed";
  const ended: Task = { ...task, status, worker: undefined, finishedAt: context.now().toISOString() };
  const news = `${status}: ${formatTaskLine(task)}`;
  const notifies = !quietly && trustOf(readConfig(home), task.operation) !== "silent";
  const notice = `Background task ${news}\nRead it with \`tasks show ${shortId(task)}\`.`;
  return [
    ...saveTask(ended, task.status),
    withdrawYes(home, ended),
    ...(status === "completed" ? [recordAdditions(home, task.id, [])] : []),
    logLine(context.now(), `task ${news}`),
    ...(notifies ? [addItem(newItem(context, "task", task.scope, notice))] : []),
    ...(context.env.PI_BRAIN_DETACHED ? [addToReport(`Detached task ${news}`)] : []),
  ];
}

/** Queues again the tasks of dead workers, and fails those that may not run. */
export async function tidyQueue(
  context: Context,
  home: Home,
  isWanted: (task: Task) => boolean,
): Promise<{ recovered: Task[]; refused: Task[] }> {
  const recovered: Task[] = [];
  const refused: Task[] = [];
  const config = readConfig(home);
  const reasonToRefuse = ({ operation, attempts, maxAttempts, status, error }: Task): string | undefined => {
    if (trustOf(config, operation) === "blocked") return `Not run: autonomy_trust.${operation} is blocked in brain.config.yml.`;
    if (attempts < maxAttempts) return undefined;
    return status === "running" ? "Its worker died, and no attempts are left." : (error ?? "No attempts are left.");
  };
  await applyChanges(home, () =>
    readTasks(home, ["pending", "running"]).tasks.flatMap((task) => {
      if (!isWanted(task) || (task.status === "running" && workerState(home, task, context.now()) !== "dead")) return [];
      const error = reasonToRefuse(task);
      if (error) {
        refused.push({ ...task, status: "failed", error });
        return conclude(context, home, { ...task, error }, { quietly: true });
      }
      if (task.status === "pending") return [];
      recovered.push(task);
      return saveTask({ ...task, status: "pending", worker: undefined }, "running");
    }),
  );
  return { recovered, refused };
}

/** Takes a pending task and sees it through. Returns it as it ended, or nothing if another worker has it. */
export async function work(context: Context, home: Home, runner: Runner, id: string): Promise<Task | undefined> {
  const claim: { task?: Task; lease?: Lease } = {};
  try {
    await applyChanges(home, () => {
      // Checked again under the lock: a pull or another worker may have come between.
      const task = readTask(home, "pending", id);
      if (!task || task.attempts >= task.maxAttempts || reasonToAsk(home, task)) return [];
      if (trustOf(readConfig(home), task.operation) === "blocked") return [];
      claim.lease = takeLease(home, "task");
      const worker = { pid: process.pid, checkout: workerCheckout(home), lease: claim.lease.name };
      claim.task = nextAttempt(context, { ...task, status: "running", worker });
      return saveTask(claim.task, "pending");
    });
    return claim.task && claim.lease && (await attemptUntilDone(context, home, runner, claim.task, claim.lease));
  } finally {
    claim.lease?.release();
  }
}

/** An attempt counts from its start, so that a task that kills its worker cannot go on for ever. */
function nextAttempt(context: Context, task: Task): Task {
  return { ...task, attempts: task.attempts + 1, startedAt: context.now().toISOString() };
}

async function attemptUntilDone(context: Context, home: Home, runner: Runner, claimed: Task, lease: Lease): Promise<Task> {
  const stopped = stoppedBy(runner, lease);
  let tokens = 0;
  for (let task = claimed; ; ) {
    const reply = await attempt(context, home, runner, task, { name: `task ${task.id}`, stop: lease.stop, task: task.id });
    const { text, error, model, usage } = reply;
    tokens += usage.input + usage.output;
    // Left pending, a task that spends most of a budget by itself would do so at every `run-tasks`.
    const exhausted = reply.exhausted || (runner.halted !== undefined && tokens > runner.limits.tokens / 2);
    task = {
      ...task,
      output: text || task.output,
      error,
      model: model || task.model,
      usage: totalUsage([task.usage ?? NO_USAGE, usage]),
    };
    const triesAgain = error !== undefined && !exhausted && task.attempts < task.maxAttempts;
    // The sleep rejects only on an abort, which the next check handles.
    if (triesAgain) await sleep(RETRY_PAUSE_MS * 2 ** (task.attempts - 1), undefined, { signal: stopped }).catch(() => {});

    if (error !== undefined && stopped.aborted && !lease.stop.aborted && !exhausted) {
      // The worker was stopped, not the task, so the attempt is not held against it.
      const waiting: Task = { ...task, status: "pending", attempts: task.attempts - 1, worker: undefined, error: undefined };
      await applyChanges(home, saveTask(waiting, "running"));
      return waiting;
    }
    if (!triesAgain || stopped.aborted) {
      const ended = error !== undefined && lease.stop.aborted ? { ...task, error: "Cancelled." } : task;
      await applyChanges(home, () => conclude(context, home, ended, { quietly: lease.stop.aborted }));
      return { ...ended, status: error === undefined ? "completed" : "failed" };
    }
    task = nextAttempt(context, task);
    await applyChanges(home, saveTask(task));
  }
}

async function attempt(context: Context, home: Home, runner: Runner, task: Task, run: RunOptions): Promise<Reply> {
  const shareable = await localPathRemover(context, home);
  try {
    if (task.operation !== "sync") return await runAssignment(context, home, runner, task, run);
    const report = await withoutIgnoredPages(home, (await sync(context, {})).text);
    return { text: shareable((await redact(report)).text), model: "", usage: NO_USAGE };
  } catch (error) {
    return failure(shareable(messageOf(error)));
  }
}
