import { dirname } from "node:path";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { BrainError, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { bodyOf } from "../../core/markdown/split.ts";
import type { Context, Outcome } from "../../operations/context.ts";
import { findJob, readLine } from "../../operations/jobs/arguments.ts";
import type { Completion } from "../../operations/jobs/complete.ts";
import type { Job } from "../../operations/jobs/job.ts";
import { usageOf } from "../../operations/jobs/params.ts";
import { forModel } from "../../operations/pages/readable-paths.ts";
import { readResource, resourcePath } from "../../store/home/resources.ts";
import { show } from "./output.ts";
import type { Session } from "./session.ts";
import { activateTools, offerPersonalTools } from "./tools.ts";

const PROGRESS_KEY = "brain-progress";

export function runCommand(
  session: Session,
  ctx: ExtensionCommandContext,
  jobs: readonly Job[],
  name: string,
  line: string,
): Promise<void> {
  offerPersonalTools(session, ctx, name);
  return runOperation(session, ctx, (context) => {
    const job = findJob(jobs, [name, ...line.trim().split(/\s+/, 1)]);
    if (!job) throw new BrainError(`Usage: ${jobs.map((known) => `/brain:${usageOf(known)}`).join(", or ")}`);
    return job.run(context, readLine(job, job.verb?.includes(" ") ? line.replace(/^\s*\S+/, "") : line));
  });
}

/** Runs an operation for the person: with progress, Esc to cancel long work, and the result or the error shown. */
export async function runOperation(
  session: Session,
  ctx: ExtensionCommandContext,
  operation: (context: Context) => Promise<Outcome> | Outcome,
): Promise<void> {
  const cancel = new AbortController();
  let stopListening: (() => void) | undefined;
  const progress = (text: string): void => {
    ctx.ui.setStatus(PROGRESS_KEY, `${text} (Esc cancels)`);
    stopListening ??= ctx.ui.onTerminalInput((data) => {
      if (data === "\x1b" || data === "\x1b[27u") cancel.abort();
      return undefined;
    });
  };
  let outcome: Outcome;
  try {
    outcome = await operation(await session.context(ctx, "person", { signal: cancel.signal, progress }));
  } catch (error) {
    if (!session.isOpen) return;
    // pi exits 0 after a command that throws, and shows nothing in print mode.
    if (!ctx.hasUI) process.exitCode = 2;
    return show(session, ctx, cancel.signal.aborted && !(error instanceof BrainError) ? "Cancelled." : messageOf(error), "error");
  } finally {
    stopListening?.();
    if (stopListening && session.isOpen) ctx.ui.setStatus(PROGRESS_KEY, undefined);
  }
  if (!session.isOpen) return;

  const handsOff = outcome.handoff && ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model);
  if (outcome.text) show(session, ctx, outcome.text, outcome.exitCode ? "warning" : "info");
  if (outcome.exitCode && !ctx.hasUI) process.exitCode = outcome.exitCode;
  if (outcome.reloads && !(outcome.handoff && handsOff)) return ctx.reload();
  // A reload would end this extension before the model had its turn.
  if (outcome.reloads) activateTools(session, true);
  session.changed(ctx);
  if (outcome.handoff && handsOff)
    await sendToModel(session, ctx, skillMessage(session, ctx, await session.context(ctx, "model"), outcome.handoff));
  else if (outcome.handoff) show(session, ctx, "Going further needs a model. Set one up with /login or /model.", "warning");
}

/** A skill as pi itself would expand it. Read from the file, it also works where pi has not loaded the brain's skills. */
function skillMessage(
  session: Session,
  ctx: ExtensionContext,
  context: Context,
  { skill, request }: NonNullable<Outcome["handoff"]>,
): string {
  const home = session.home(ctx);
  const path = `skills/${skill}/SKILL.md`;
  const file = resourcePath(home, path);
  return `<skill name="${skill}" location="${file}">\nReferences are relative to ${dirname(file)}.\n\n${bodyOf(readResource(home, path)).trim()}\n</skill>\n\n${forModel(context, request)}`.trim();
}

/** Starts a turn. Without a UI, pi would exit before the turn ran, so this waits for its end. */
export async function sendToModel({ pi }: Session, ctx: ExtensionContext, message: string): Promise<void> {
  const settled = Promise.withResolvers<void>();
  const stopListening = pi.on("agent_settled", () => settled.resolve());
  pi.sendUserMessage(message, ctx.isIdle() ? undefined : { deliverAs: "followUp" });
  if (!ctx.hasUI) await settled.promise;
  stopListening();
}

export async function completeCommand(
  session: Session,
  jobs: readonly Job[],
  name: string,
  typed: string,
): Promise<AutocompleteItem[] | null> {
  if (session.findHome(session.cwd) instanceof BrainError) return null;
  const { complete } = await late(() => import("../../operations/jobs/complete.ts"));
  const context: Context = { cwd: session.cwd, env: process.env, actor: "person", now: () => new Date() };
  const completions = await complete(context, jobs, [name, ...typed.trimStart().split(/\s+/)]);
  // pi replaces the whole argument text with the value.
  const head = typed.replace(/\S*$/, "");
  return completions.length === 0
    ? null
    : completions.map((completion) => ({ ...fitted(completion), value: head + completion.label }));
}

/** pi cuts a label at 30 columns, which would leave of a path only its folders. */
function fitted(completion: Completion): Completion {
  const [, folder, name] = /^"?(wiki\/(?:.*\/)?)(.*?)"?$/.exec(completion.label) ?? [];
  return name ? { label: name, description: `${folder} ${completion.description ?? ""}` } : completion;
}
