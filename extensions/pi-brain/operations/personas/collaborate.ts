import type { Change } from "../../core/edits.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { estimateRuns, formatEstimate } from "../../core/models/estimate.ts";
import { MAX_WORKERS } from "../../core/models/limits.ts";
import { failure, formatUsage, type Reply } from "../../core/models/run.ts";
import { addContribution, addSynthesis, type Contribution, contained } from "../../core/personas/rfc.ts";
import { clip, count, joinLines, localDate, oneLine } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { groundingFor, workPrompt } from "../models/grounding.ts";
import { agreeOnCost, agreeOnLimits } from "../models/limits.ts";
import { localPathRemover } from "../models/reach.ts";
import { type Runner, withRunner } from "../models/runner.ts";
import { keepable } from "../notes/text.ts";
import { planDraft, requireKind } from "../pages/draft.ts";
import { checkScope } from "../pages/locate.ts";
import { consult, creditFor, findPersona, type Opinion } from "./personas.ts";
import { amendRfc } from "./rfcs.ts";

const PANEL = ["brain-pm", "brain-tech-lead", "brain-developer", "brain-security-reviewer"];
/** Short, so that the whole panel fits in the status line. */
const BUSY = "…";

export interface CollaborateInput {
  scope: string;
  task: string;
  /** Personas to ask instead of the usual four, with commas between them. */
  with?: string;
}

type Answer = Opinion & { persona: string };

export async function collaborate(context: Context, input: CollaborateInput): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  const { text: task } = await keepable((await localPathRemover(context, home))(input.task.trim()));
  const panel = [...new Set((input.with?.match(/[^\s,]+/g) ?? PANEL).map((name) => findPersona(home, name)))];
  if (panel.length > MAX_WORKERS) throw new BrainError(`A panel holds at most ${MAX_WORKERS} personas. Name fewer.`);
  const title = clip(oneLine(task), 80);
  const rfc = { kind: requireKind("rfc"), title, context: contained(task), fields: {}, suggestion: false };
  let path: string | undefined;
  // The first answer makes the RFC, and each is saved as it arrives, so that a kill loses none.
  const save = (contribution: Contribution): Change[] => {
    const draft = path ? undefined : planDraft(context, home, scope, rfc);
    path = draft?.path ?? path ?? "";
    return [...(draft ? [draft] : []), amendRfc(path, (text) => addContribution(text, contribution))];
  };

  const tokens = estimateRuns(panel.map(() => task));
  const cost = `Asking ${count(panel.length, "persona")} takes about ${formatEstimate(tokens)}`;
  if (!(await agreeOnCost(context, await agreeOnLimits(context, home), tokens, cost))) return declined();
  return withRunner(context, home, async (runner) => {
    context.progress?.("Gathering the panel");
    await runner.requireModel();
    const prompt = `${await groundingFor(context, home, scope, task)}\n\nTask: ${task}`;
    const steps = new Map<string, string>();
    const report = (persona: string, step: string): void => {
      steps.set(persona.replace(/^brain-/, ""), step === "writing" ? BUSY : step);
      context.progress?.([...steps].map((entry) => entry.join(" ")).join(" · "));
    };
    const hear = async (persona: string): Promise<Opinion> => {
      report(persona, BUSY);
      const opinion = await consult(runner, home, persona, prompt, (step) => report(persona, step));
      const said = { date: localDate(context.now()), author: persona, task: title, text: opinion.text };
      if (said.text.trim()) await applyChanges(home, () => save({ ...said, credit: creditFor(opinion) }));
      return opinion;
    };
    const answers = await Promise.all(
      panel.map(async (persona): Promise<Answer> => {
        const opinion = await hear(persona).catch((error) => ({ ...failure(messageOf(error)), notes: [] }));
        report(persona, opinion.error ? "✗" : "✓");
        return { ...opinion, persona };
      }),
    );
    const failures = answers.flatMap(({ persona, error }) => (error ? [`- ${persona} did not finish: ${oneLine(error)}`] : []));
    if (!path) throw new BrainError(joinLines("No persona answered, so no RFC was written.", failures));

    const synthesis = await synthesise(context, home, runner, task, answers);
    const missing = synthesis.error && `There is no full synthesis: ${oneLine(synthesis.error)}`;
    const closing = [synthesis.text, missing, failures.join("\n")].filter(Boolean).join("\n\n");
    await applyChanges(home, [
      amendRfc(path, (text) => addSynthesis(text, closing, synthesis.text && creditFor(synthesis))),
      logLine(context.now(), `collaborate: ${path}, ${formatUsage(runner.usage)}`),
    ]);
    const heard = `${answers.length - failures.length} of ${answers.length} personas answered`;
    return {
      text: joinLines(
        `Saved ${path}: ${heard}, ${formatUsage(runner.usage)}.`,
        answers.flatMap(({ notes }) => notes),
        `\n${closing}`,
      ),
      data: { path, answers, synthesis: synthesis.text, usage: runner.usage },
      ...(synthesis.error && { exitCode: 2 }),
    };
  });
}

async function synthesise(
  context: Context,
  home: Home,
  runner: Runner,
  task: string,
  answers: readonly Answer[],
): Promise<Reply> {
  if (runner.signal.aborted) return failure(runner.cancellation);
  context.progress?.("Writing the synthesis");
  const quoted = answers.map(({ persona, text }) => `<answer from="${persona}">\n${text || "(gave no answer)"}\n</answer>`);
  const prompt = [`Task: ${task}`, ...quoted].join("\n\n");
  return runner.run({ name: "synthesis", system: workPrompt(home, "synthesis"), prompt, tools: [] });
}
