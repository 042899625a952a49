import { basename } from "node:path";
import { shortId } from "../../core/tasks/task.ts";
import { clip, oneLine } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import type { Home } from "../../store/home/home.ts";
import { readTasks } from "../../store/tasks/tasks.ts";
import { personaNames } from "../personas/personas.ts";
import type { Completion } from "./complete.ts";

export async function workCompletions(home: Home, source: "task" | "persona" | "rfc"): Promise<Completion[]> {
  if (source === "persona") return ["human", ...personaNames(home)].map((label) => ({ label }));
  if (source === "rfc") {
    const rfcs = await withCatalog(home, (catalog) => catalog.summaries({ kind: "rfc" }));
    return rfcs.map(({ path, scope }) => ({ label: basename(path, ".md"), description: scope }));
  }
  return readTasks(home)
    .tasks.reverse()
    .map((task) => ({ label: shortId(task), description: `${task.status}: ${clip(oneLine(task.description), 50)}` }));
}
