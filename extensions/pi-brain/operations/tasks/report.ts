import type { Amendment } from "../../core/edits.ts";
import { late } from "../../core/late.ts";
import { formatTaskLine } from "../../core/tasks/task.ts";
import { firstLines, oneLine } from "../../core/text.ts";
import { readBytes } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { LOCAL } from "../../store/home/local.ts";
import { readTasks, workerState } from "../../store/tasks/tasks.ts";
import type { Context } from "../context.ts";

/** A line for each detached task that ended since the person last looked. */
const REPORT = `${LOCAL}/detached.txt`;

const readReport = ({ root }: Home): string => readBytes(`${root}/${REPORT}`)?.toString() ?? "";

export function addToReport(line: string): Amendment {
  return { path: REPORT, amend: (text = "") => `${text}${oneLine(line)}\n` };
}

/** For the briefing: what ended, and what never will because its worker died. */
export function detachedReport(home: Home): string[] {
  const ended = readReport(home).split("\n").filter(Boolean).map(oneLine).reverse();
  const orphaned = readTasks(home, ["running"])
    .tasks.filter((task) => workerState(home, task, new Date()) === "dead")
    .map((task) => `A worker died, and \`run-tasks\` recovers its task: ${formatTaskLine(task)}`);
  return firstLines([...orphaned, ...ended], 5, "`tasks` lists them");
}

/** Call it once the person has been shown the report, or the tasks themselves. */
export async function acknowledgeReport({ actor }: Context, home: Home): Promise<void> {
  const shown = readReport(home);
  if (actor !== "person" || shown === "") return;
  const { applyChanges } = await late(() => import("../../store/write/apply.ts"));
  await applyChanges(home, [{ path: REPORT, amend: (text = "") => text.replace(shown, "") || undefined }]);
}
