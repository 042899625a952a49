import { formatUsage, inParallel } from "../../core/models/run.ts";
import { formatTaskLine, type Task, trustOf } from "../../core/tasks/task.ts";
import { clip, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { type Runner, withRunner } from "../models/runner.ts";
import { addToReport } from "./report.ts";
import { work } from "./worker.ts";

/** After this many tasks in a row have failed without one answer, the others wait. */
const MAX_UNANSWERED = 2;

/** What one `run-tasks` found in the queue. */
export interface Batch {
  ready: readonly Task[];
  /** Failed without running. */
  refused: readonly Task[];
  /** How many wait for the person's yes. */
  waiting: number;
  workers: number;
}

export const needsModel = ({ operation }: Task): boolean => operation !== "sync";

/** The failures, and the results that `autonomy_trust` does not keep silent. */
export function resultLines(home: Home, tasks: readonly Task[]): string[] {
  const config = readConfig(home);
  const lines = tasks
    .filter(({ status, operation }) => status === "failed" || (status === "completed" && trustOf(config, operation) !== "silent"))
    .map((task) => `- ${task.status}: ${formatTaskLine(task)}\n  ${clip(oneLine(task.error ?? task.output ?? ""), 300)}`);
  return firstLines(lines, 20, "`tasks --all` lists them");
}

/** Works through a batch until it is done, or `tasks stop` or the door stops it. */
export function runBatch(context: Context, home: Home, batch: Batch): Promise<Outcome> {
  return withRunner(context, home, (runner) => workThrough(context, home, runner, batch));
}

async function workThrough(context: Context, home: Home, runner: Runner, batch: Batch): Promise<Outcome> {
  const { ready, refused, waiting, workers } = batch;
  // Without a model, sync tasks still run and the others keep their attempts.
  const lacksModel = ready.some(needsModel) && !(await runner.model.choose());
  const runnable = ready.filter((task) => !(lacksModel && needsModel(task)));
  const tasks = [...refused];
  let unanswered = 0;
  await inParallel(runnable, workers, async ({ id }) => {
    if (runner.signal.aborted) return;
    context.progress?.(`tasks: ${tasks.length - refused.length}/${runnable.length} done`);
    const task = await work(context, home, runner, id);
    if (!task) return;
    tasks.push(task);
    const isUnanswered = task.status === "failed" && task.error !== "Cancelled." && needsModel(task) && !task.usage?.input;
    unanswered = isUnanswered ? unanswered + 1 : 0;
    if (unanswered === MAX_UNANSWERED && tasks.length - refused.length < runnable.length)
      runner.halt(`The provider seems to be down: ${clip(oneLine(task.error ?? ""), 300)}`);
  });

  if (runner.halted && context.env.PI_BRAIN_DETACHED)
    await applyChanges(home, [addToReport(`Detached tasks are pending again. ${runner.halted}`)]);

  const amount = (status: Task["status"]): number => tasks.filter((task) => task.status === status).length;
  const [completed, failed] = [amount("completed"), amount("failed")];
  const spent = runner.usage.input > 0 ? `, ${formatUsage(runner.usage)}` : "";
  const stopped = runner.signal.aborted;
  return {
    text: joinLines(
      tasks.length === 0 ? "No task is ready to run." : `Tasks: ${completed} completed, ${failed} failed${spent}.`,
      stopped && `${runner.halted ?? "Stopped."} Unfinished tasks are pending again.`,
      lacksModel && "The tasks that are left need a model. Set one up in pi with /login or /model.",
      resultLines(home, tasks),
    ),
    data: { completed, failed, waiting, tasks, usage: runner.usage },
    ...((failed > 0 || stopped || lacksModel) && { exitCode: 2 }),
  };
}
