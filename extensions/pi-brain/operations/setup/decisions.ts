import { join, posix } from "node:path";
import { StaleError } from "../../core/errors.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { filesOnDefaultBranch } from "../../store/git/history.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Context } from "../context.ts";
import { applyImport } from "../import/apply.ts";
import { describePlan, formatAmounts } from "../import/describe.ts";
import { findAdrFolders } from "../import/find.ts";
import { surveyFolder } from "../import/folder.ts";
import { type ImportPlan, planImport } from "../import/plan.ts";
import type { Target } from "./target.ts";

const MAX_LISTED = 200;

/** What is new in one ADR folder. */
export interface PlannedFolder {
  /** From the repository's root. */
  folder: string;
  plan: ImportPlan;
  replan(): Promise<ImportPlan>;
}

export async function planDecisions(context: Context, { top, home, scope, paths }: Target): Promise<PlannedFolder[]> {
  const folders = findAdrFolders(top, paths);
  const merged = await filesOnDefaultBranch(top, folders);
  const planned: PlannedFolder[] = [];
  for (const folder of folders) {
    const statusOf = (path: string): string => (merged.has(posix.join(folder, path)) ? "accepted" : "draft");
    const surveyed = surveyFolder(top, join(top, folder), "adrs", home.root);
    const replan = (): Promise<ImportPlan> => planImport(context, home, surveyed, scope, statusOf);
    planned.push({ folder, plan: await replan(), replan });
  }
  return planned;
}

const hasNews = ({ plan }: PlannedFolder): boolean => formatAmounts(plan) !== "";

/** A step of the plan for each folder that has something new. */
export function describeDecisions(folders: readonly PlannedFolder[]): string[] {
  return folders.filter(hasNews).map(({ folder, plan }) => {
    const sealed = plan.pages.filter(({ seals }) => seals).length;
    const lines = plan.pages.map(({ from, status, before }) => `- ${from} [${status}]${before ? " (updated)" : ""}`);
    return joinLines(
      `Import ${formatAmounts(plan)} from ${folder}/${sealed > 0 ? `, and seal ${sealed} in your name` : ""}. The originals stay.`,
      plan.presumed > 0 &&
        `${count(plan.presumed, "ADR states no status, and is", "ADRs state no status, and are")} taken to be in force, being on the default branch.`,
      firstLines(lines, MAX_LISTED),
      describePlan(plan),
    );
  });
}

export async function applyDecisions(context: Context, { home }: Target, folders: readonly PlannedFolder[]): Promise<void> {
  const outlineOf = ({ pages }: ImportPlan): string => pages.map(({ from, status }) => `${from} ${status}`).join();
  for (const { folder, plan, replan } of folders.filter(hasNews)) {
    // Two folders may each have a 0001-record-decisions.md, and the second can pick its name only once the first is in.
    const isTaken = [...plan.pages.filter(({ before }) => before === undefined), ...plan.attachments].some(({ path }) =>
      hasFile(home, path),
    );
    const final = isTaken ? await replan() : plan;
    if (outlineOf(final) !== outlineOf(plan)) throw new StaleError(folder);
    await applyImport(context, home, final);
  }
}
