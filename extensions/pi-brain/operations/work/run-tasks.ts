import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { BrainError } from "../../core/errors.ts";
import { clip, count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { formatUsage, inParallel, MAX_WORKERS } from "../../core/work/run.ts";
import { formatTaskLine, shortId, type Task, trustOf } from "../../core/work/task.ts";
import { readConfig } from "../../store/config.ts";
import type { Home } from "../../store/home.ts";
import { spawnPi } from "../../store/work/headless-pi.ts";
import { ledgerFile } from "../../store/work/ledger.ts";
import { findTask, readTasks, recordConsent } from "../../store/work/tasks.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { enqueue, reasonToAsk } from "./queue.ts";
import { type Runner, requireAsked, withRunner } from "./runner.ts";
import { tidyQueue, work } from "./worker.ts";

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

/** Starts a pi of its own on the same command. It finds the person's consents in the checkout. */
async function detach({ cwd, env }: Context, home: Home, runner: Runner, line: string): Promise<number | undefined> {
  const { name } = await runner.requireModel();
  const output = openSync(ledgerFile(home, "detached.log"), "a");
  try {
    const child = spawnPi(runner.model.command(), ["--model", name, "-p", line], {
      cwd,
      env: { ...env, PI_BRAIN_HOME: home.root, PI_BRAIN_DETACHED: "1" },
      stdio: ["ignore", output, output],
      detached: true,
    });
    await once(child, "spawn");
    child.unref();
    return child.pid;
  } finally {
    closeSync(output);
  }
}

async function workThrough(
  context: Context,
  home: Home,
  runner: Runner,
  tasks: readonly Task[],
  workers: number,
): Promise<Task[]> {
  const ended: Task[] = [];
  await inParallel(tasks, workers, async (next) => {
    if (context.signal?.aborted) return;
    context.progress?.(`Tasks: ${ended.length} of ${tasks.length} done · ${formatTaskLine(next)}`);
    const task = await work(context, home, runner, next.id);
    if (task) ended.push(task);
  });
  return ended;
}

function resultLines(home: Home, tasks: readonly Task[]): string[] {
  const config = readConfig(home);
  const told = tasks.filter(
    ({ status, operation }) => status === "failed" || (status === "completed" && trustOf(config, operation) !== "silent"),
  );
  const lines = told.map(
    (task) => `- ${task.status}: ${formatTaskLine(task)}\n  ${clip(oneLine(task.error ?? task.output ?? ""), 300)}`,
  );
  return firstLines(lines, 20, "`tasks --all` lists them");
}

export async function runTasks(context: Context, input: RunTasksInput): Promise<Outcome> {
  const home = requireHome(context);
  requireAsked(context, "run tasks");
  if ((input.workers ?? 1) > MAX_WORKERS) throw new BrainError(`At most ${MAX_WORKERS} workers can run at once. Ask for fewer.`);
  const ids = input.ids?.map((typed) => findTask(home, typed).id);
  const isWanted = ({ id }: Task): boolean => ids?.includes(id) ?? true;
  const { recovered, refused } = await tidyQueue(context, home, isWanted);
  const { tasks: pending, unreadable } = readTasks(home, ["pending"]);
  const { ready, waiting } = await clear(context, home, pending.filter(isWanted));
  const remarks = joinLines(
    recovered.map((task) => `- recovered from a dead worker: ${formatTaskLine(task)}`),
    firstLines(waiting, 20),
    waiting.length > 0 && !context.person && "To read and confirm them, run this in a terminal or in interactive pi.",
    unreadable,
  );

  return withRunner(context, home, async (runner) => {
    const workers = input.workers ?? (input.parallel ? runner.limits.workers : 1);
    const needsModel = ready.some(({ operation }) => operation !== "sync");
    if (needsModel && input.detach) {
      const pid = await detach(context, home, runner, ["/brain:run-tasks", `--workers=${workers}`, ...(ids ?? [])].join(" "));
      const text = `Started ${count(ready.length, "task")} in process ${pid}, which goes on by itself. \`tasks\` shows how far it is.`;
      return {
        text: joinLines(text, resultLines(home, refused), remarks),
        data: { pid, started: ready.map(({ id }) => id), waiting: waiting.length },
      };
    }
    // Without a model, sync tasks still run and the others keep their attempts.
    const lacksModel = needsModel && !(await runner.model.choose());
    const runnable = ready.filter(({ operation }) => !lacksModel || operation === "sync");
    const tasks = [...refused, ...(await workThrough(context, home, runner, runnable, workers))];
    const amount = (status: Task["status"]): number => tasks.filter((task) => task.status === status).length;
    const [completed, failed] = [amount("completed"), amount("failed")];
    const spent = runner.usage.input > 0 ? `, ${formatUsage(runner.usage)}` : "";
    const stopped = context.signal?.aborted;
    return {
      text: joinLines(
        tasks.length === 0 ? "No task is ready to run." : `Tasks: ${completed} completed, ${failed} failed${spent}.`,
        stopped && "Stopped. Unfinished tasks are pending again.",
        lacksModel && "The other tasks need a model. Set one up in pi with /login or /model.",
        resultLines(home, tasks),
        remarks,
      ),
      data: { completed, failed, waiting: waiting.length, tasks, usage: runner.usage },
      ...((failed > 0 || stopped || lacksModel) && { exitCode: 2 }),
    };
  });
}

/** Queues an agent task and starts it detached. Other pending tasks stay as they are: nobody asked for them. */
export async function backgroundAgent(context: Context, input: { scope: string; description: string }): Promise<Outcome> {
  requireAsked(context, "start a background agent");
  const { data: task } = await enqueue(context, { ...input, operation: "agent" });
  const started = await runTasks(context, { ids: [task.id], detach: true });
  return { ...started, text: `Queued ${formatTaskLine(task)}\n${started.text}`, data: { id: task.id, ...started.data } };
}
