import { randomUUID } from "node:crypto";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { formatUsage, totalUsage } from "../../core/models/run.ts";
import {
  DEFAULT_ATTEMPTS,
  formatTaskLine,
  STATUSES,
  type Status,
  saveTask,
  shortId,
  type Task,
  type TaskOperation,
  taskPath,
  trustOf,
} from "../../core/tasks/task.ts";
import { clip, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { stopAll } from "../../store/models/leases.ts";
import { consentTo, findTask, readTasks, recordConsent, withdrawYes, workerState } from "../../store/tasks/tasks.ts";
import { recordTrust, trustInForce } from "../../store/tasks/trust.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { localPathRemover } from "../models/reach.ts";
import { requireAsked } from "../models/runner.ts";
import { keepable } from "../notes/text.ts";
import { checkScope } from "../pages/locate.ts";
import { acknowledgeReport } from "./report.ts";

const LISTED = 5;

export interface EnqueueInput {
  scope: string;
  operation: TaskOperation;
  description: string;
}

/** Why a pending task needs the person's yes before it runs, if it does. */
export function reasonToAsk(home: Home, task: Task): string | undefined {
  const consent = consentTo(home, task);
  if (!consent) return "you did not queue it in this checkout";
  if (consent === "spent") return "it has ended here once, and somebody else queued it again";
  const mustAsk = consent === "seen" && trustInForce(home, task.operation) === "ask";
  return mustAsk ? `autonomy_trust.${task.operation} is ask` : undefined;
}

export async function enqueue(context: Context, input: EnqueueInput): Promise<Outcome<Task>> {
  const home = requireHome(context);
  if (context.actor === "background") requireAsked(context, "queue more work");
  const task: Task = {
    id: randomUUID(),
    status: "pending",
    description: (await keepable((await localPathRemover(context, home))(input.description.trim()))).text,
    operation: input.operation,
    scope: checkScope(input.scope),
    createdAt: context.now().toISOString(),
    maxAttempts: DEFAULT_ATTEMPTS,
    attempts: 0,
  };
  await applyChanges(home, [
    ...saveTask(task),
    ...(context.actor === "person" ? [recordConsent(home, task, "seen"), recordTrust(home)] : []),
    logLine(context.now(), `enqueue: ${formatTaskLine(task)}`),
  ]);
  const isBlocked = trustOf(readConfig(home), task.operation) === "blocked";
  const next = isBlocked ? `It will fail while autonomy_trust.${task.operation} is blocked.` : "`run-tasks` runs it.";
  return { text: `Queued ${formatTaskLine(task)}\n${next}`, data: task };
}

function remarkOn(context: Context, home: Home, task: Task): string | undefined {
  if (task.status === "failed") return clip(oneLine(task.error ?? ""), 160);
  if (task.status === "completed") return clip(oneLine(task.output ?? ""), 160);
  if (task.status === "pending") {
    const reason = reasonToAsk(home, task);
    return reason && `Waits for your yes: ${reason}.`;
  }
  return {
    here: `Attempt ${task.attempts} of ${task.maxAttempts}, in process ${task.worker?.pid}.`,
    elsewhere: "Another checkout is running it.",
    dead: "Its worker died. `run-tasks` recovers it.",
  }[workerState(home, task, context.now())];
}

export async function listTasks(context: Context, { all }: { all?: boolean }): Promise<Outcome> {
  const home = requireHome(context);
  const { tasks, unreadable } = readTasks(home);
  const having = (status: Status): Task[] => tasks.filter((task) => task.status === status);
  const sections = STATUSES.flatMap((status) => {
    const listed = status === "completed" || status === "failed" ? having(status).reverse() : having(status);
    const limit = all ? listed.length : LISTED;
    const lines = listed.map((task, index) => {
      const remark = index < limit && remarkOn(context, home, task);
      return joinLines(`- ${formatTaskLine(task)}`, remark && `  ${remark}`);
    });
    return lines.length === 0 ? [] : [`${status}:`, ...firstLines(lines, limit, "--all lists them")];
  });
  const counts = Object.fromEntries(STATUSES.map((status) => [status, having(status).length]));
  const usage = totalUsage(tasks.flatMap((task) => task.usage ?? []));
  await acknowledgeReport(context, home);
  return {
    text: joinLines(
      `Tasks: ${STATUSES.map((status) => `${counts[status]} ${status}`).join(", ")}.`,
      sections,
      unreadable,
      usage.input > 0 && `They used ${formatUsage(usage)}.`,
      tasks.length > 0 && "`tasks show`, `tasks cancel` and `tasks retry` take an id.",
    ),
    data: { counts, tasks, unreadable },
  };
}

export function showTask(context: Context, { id }: { id: string }): Outcome<Task> {
  const home = requireHome(context);
  const task = findTask(home, id);
  const text = joinLines(
    `Task ${task.id} (${task.operation}, ${task.scope}): ${task.status}, ${task.attempts} of ${task.maxAttempts} attempts used.`,
    taskPath(task),
    (task.status === "pending" || task.status === "running") && remarkOn(context, home, task),
    task.usage && `Used ${formatUsage(task.usage)}${task.model ? ` of ${task.model}` : ""}.`,
    `\n${task.description}`,
    task.error && `\nError: ${task.error}`,
    task.output && `\nOutput:\n${task.output}`,
  );
  return { text, data: task };
}

export async function cancelTask(context: Context, { id }: { id: string }): Promise<Outcome<Task>> {
  const home = requireHome(context);
  let lease: string | undefined;
  await applyChanges(home, () => {
    const task = findTask(home, id);
    if (task.status === "completed" || task.status === "failed")
      throw new BrainError(`${shortId(task)} has already ${task.status}, so there is nothing to cancel.`);
    if (task.status === "running" && workerState(home, task, context.now()) === "here") lease = task.worker?.lease;
    // A live worker files the task itself, with what it has written so far.
    if (lease) return [];
    const cancelled: Task = {
      ...task,
      status: "failed",
      error: "Cancelled.",
      worker: undefined,
      finishedAt: context.now().toISOString(),
    };
    return [...saveTask(cancelled, task.status), withdrawYes(home, task)];
  });
  if (lease) await stopAll(home, lease);
  const task = findTask(home, id);
  return { text: `${task.status === "completed" ? "It had just completed:" : "Cancelled"} ${formatTaskLine(task)}`, data: task };
}

export async function retryTask(context: Context, { id }: { id: string }): Promise<Outcome<Task>> {
  const home = requireHome(context);
  requireAsked(context, "retry a task");
  await applyChanges(home, () => {
    const task = findTask(home, id);
    if (task.status !== "failed") throw new BrainError(`${shortId(task)} is ${task.status}. Only a failed task can be retried.`);
    const waiting: Task = {
      ...task,
      status: "pending",
      attempts: 0,
      error: undefined,
      startedAt: undefined,
      finishedAt: undefined,
    };
    return [...saveTask(waiting, "failed"), recordConsent(home, task, consentTo(home, task) && "seen")];
  });
  const task = findTask(home, id);
  return { text: `Queued again: ${formatTaskLine(task)}\n\`run-tasks\` runs it.`, data: task };
}
