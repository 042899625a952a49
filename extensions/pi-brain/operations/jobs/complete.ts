import { basename } from "node:path";
import { KINDS } from "../../core/pages/kinds.ts";
import { shortId } from "../../core/tasks/task.ts";
import { clip, oneLine } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { readTasks } from "../../store/tasks/tasks.ts";
import { waitingPages } from "../approval/waiting.ts";
import { type Context, optionalHome } from "../context.ts";
import { readOpenHarvests, readOpenItems } from "../inbox/items.ts";
import { personaNames } from "../personas/personas.ts";
import { findJob } from "./arguments.ts";
import type { Job } from "./job.ts";
import { optionName, type Param, typedParams } from "./params.ts";

const MAX_COMPLETIONS = 50;

export interface Completion {
  label: string;
  description?: string;
}

/** Completions for the last of `words`, the first of which is the command's name. */
export async function complete(context: Context, jobs: readonly Job[], words: readonly string[]): Promise<Completion[]> {
  const typed = words.at(-1) ?? "";
  const done = words.slice(0, -1);
  const job = findJob(jobs, done);
  const subcommands =
    done.length > 1
      ? []
      : jobs.flatMap(({ verb, summary }) =>
          verb?.includes(" ") ? [{ label: verb.replace(/.* /, ""), description: summary }] : [],
        );
  const offers = [...subcommands, ...(job ? await offersFor(context, job, done.slice(job.verb?.split(" ").length), typed) : [])];
  const matching = offers.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
  // Offering what is already typed would make Enter pick it instead of running the command.
  return matching.some(({ label }) => label === typed) ? [] : matching.slice(0, MAX_COMPLETIONS);
}

async function offersFor(context: Context, job: Job, done: readonly string[], typed: string): Promise<Completion[]> {
  const params = typedParams(job);
  if (typed.startsWith("-"))
    return params.filter(([, { position }]) => !position).map(([name]) => ({ label: `--${optionName(name)}` }));
  const awaiting = (word: string | undefined): Param | undefined =>
    params.find(([name, { type }]) => word === `--${optionName(name)}` && type !== "flag")?.[1];
  const given = done.filter((word, index) => !word.startsWith("--") && !awaiting(done[index - 1])).length;
  const positionals = params.map(([, param]) => param).filter(({ position }) => position);
  const param = awaiting(done.at(-1)) ?? positionals[given] ?? positionals.find(({ type }) => type === "list");
  return param ? valuesOf(context, param) : [];
}

async function valuesOf(context: Context, { choices, complete: source }: Param): Promise<Completion[]> {
  if (choices) return choices.map((label) => ({ label }));
  if (source === "kind") return KINDS.map(({ name, aliases }) => ({ label: aliases?.[0] ?? name }));
  const home = source && optionalHome(context);
  if (!home) return [];
  if (source === "persona") return ["human", ...personaNames(home)].map((label) => ({ label }));
  if (source === "rfc") {
    const rfcs = await withCatalog(home, (catalog) => catalog.summaries({ kind: "rfc" }));
    return rfcs.map(({ path, scope }) => ({ label: basename(path, ".md"), description: scope }));
  }
  if (source === "task") {
    const newestFirst = readTasks(home).tasks.reverse();
    return newestFirst.map((task) => ({
      label: shortId(task),
      description: `${task.status}: ${clip(oneLine(task.description), 50)}`,
    }));
  }
  if (source === "inbox")
    return [...readOpenItems(home), ...readOpenHarvests(context, home)].map(({ id, summary }) => ({
      label: id,
      description: clip(oneLine(summary), 60),
    }));
  if (source === "scope") return (await findRepositories(home, context.cwd, context.env)).scopes.map((label) => ({ label }));
  const pages = await withCatalog(home, (catalog) => [
    ...waitingPages(catalog, readConfig(home).approvals),
    ...catalog.pageSummaries(),
  ]);
  const labelOf = (path: string): string => (/\s/.test(path) ? `"${path}"` : path);
  return [...new Map(pages.map(({ path, status }) => [path, { label: labelOf(path), description: status }])).values()];
}
