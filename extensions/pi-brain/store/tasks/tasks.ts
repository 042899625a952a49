import type { Amendment } from "../../core/edits.ts";
import { BrainError, ParseError, tryParse } from "../../core/errors.ts";
import { MAX_RUN_SECONDS } from "../../core/models/limits.ts";
import { parseTask, STATUSES, type Status, TASKS, type Task, taskDigest, taskPath } from "../../core/tasks/task.ts";
import { byCodePoint } from "../../core/text.ts";
import { checkoutMark } from "../home/checkout-mark.ts";
import { listHomeFolder, readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";
import { liveLeases } from "../models/leases.ts";

/** The earlier pi-brain names no worker, and gives up on a task after this long. */
const UNNAMED_WORKER_MS = 5 * 60_000;

function idsIn(home: Home, status: Status): string[] {
  return listHomeFolder(home, `${TASKS}/${status}`).flatMap((name) => /^([^.].*)\.json$/s.exec(name)?.[1] ?? []);
}

function load(home: Home, status: Status, id: string): Task | ParseError | undefined {
  const text = readHomeBytes(home, taskPath({ status, id }))?.toString();
  return text === undefined ? undefined : tryParse(() => parseTask(text, id, status));
}

export function readTask(home: Home, status: Status, id: string): Task | undefined {
  const task = load(home, status, id);
  return task instanceof ParseError ? undefined : task;
}

/** The tasks, oldest first, and a line for each file that is no task. */
export function readTasks(home: Home, statuses: readonly Status[] = STATUSES): { tasks: Task[]; unreadable: string[] } {
  const tasks: Task[] = [];
  const unreadable: string[] = [];
  for (const status of statuses) {
    for (const id of idsIn(home, status)) {
      const task = load(home, status, id);
      if (task instanceof ParseError)
        unreadable.push(`${taskPath({ status, id })} was skipped. ${task.message} Fix or delete it.`);
      else if (task) tasks.push(task);
    }
  }
  return { tasks: tasks.sort((a, b) => byCodePoint(a.createdAt, b.createdAt)), unreadable };
}

/** The task with this id, or the only one whose id starts with it. */
export function findTask(home: Home, typed: string): Task {
  const all = STATUSES.flatMap((status) => idsIn(home, status).map((id) => ({ status, id })));
  const exact = all.filter(({ id }) => id === typed);
  const matches = exact.length > 0 ? exact.slice(0, 1) : all.filter(({ id }) => id.startsWith(typed.toLowerCase()));
  const [match] = matches;
  const task = match && matches.length === 1 ? load(home, match.status, match.id) : undefined;
  if (match && task instanceof ParseError)
    throw new BrainError(`${taskPath(match)} cannot be read. ${task.message} Fix or delete it.`);
  if (!task || task instanceof ParseError)
    throw new BrainError(`${matches.length > 1 ? "More than one" : "No"} task has the id "${typed}". \`tasks\` lists the ids.`);
  return task;
}

export const workerCheckout = (home: Home): string => checkoutMark(home, "worker");

/** Where a running task's worker is. One in another checkout cannot be asked, so it counts as alive while it could be. */
export function workerState(home: Home, { worker, startedAt }: Task, now: Date): "here" | "elsewhere" | "dead" {
  if (worker && liveLeases(home, "task").includes(worker.lease)) return "here";
  if (worker?.checkout === workerCheckout(home)) return "dead";
  const patience = worker ? MAX_RUN_SECONDS * 1000 : UNNAMED_WORKER_MS;
  return now.getTime() - Date.parse(startedAt ?? "") < patience ? "elsewhere" : "dead";
}

/** `seen`: the person queued it in this checkout. `confirmed`: they read it here and said yes. `spent`: it has failed or been cancelled since. */
export type Consent = "seen" | "confirmed" | "spent";

const consents = localFile<Record<string, string>>("task-consents.json", {});
const consentMark = (home: Home, task: Task, consent: Consent): string => checkoutMark(home, `${consent} ${taskDigest(task)}`);

/** Consent lapses when the task's text changes, for instance through a pull. */
export function consentTo(home: Home, task: Task): Consent | undefined {
  const mark = consents.read(home)[task.id];
  return (["seen", "confirmed", "spent"] as const).find((consent) => mark === consentMark(home, task, consent));
}

export function recordConsent(home: Home, task: Task, consent: Consent | undefined): Amendment {
  const update = consents.update(({ [task.id]: _old, ...others }) =>
    consent ? { ...others, [task.id]: consentMark(home, task, consent) } : others,
  );
  return { ...update, verbatim: true };
}

/** A yes covers one run. That the person knows a failed task is remembered, so that their own retry need not show it again. */
export function withdrawYes(home: Home, task: Task): Amendment {
  return recordConsent(home, task, task.status !== "completed" && consentTo(home, task) ? "spent" : undefined);
}
