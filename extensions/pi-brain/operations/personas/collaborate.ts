import type { Change } from "../../core/edits.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { formatUsage, MAX_WORKERS, NO_USAGE, type Reply } from "../../core/models/run.ts";
import { addContribution, addSynthesis, contained } from "../../core/personas/rfc.ts";
import { clip, joinLines, localDate, oneLine } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { groundingFor, workPrompt } from "../models/grounding.ts";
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

/** The RFC of one collaboration. It is made by its first answer, and saves each as it arrives, so that a kill loses none. */
class Minutes {
  path: string | undefined;
  readonly #plan: () => Change;

  constructor(plan: () => Change) {
    this.#plan = plan;
  }

  /** For use in a plan, under the home's lock. */
  amend(change: (rfc: string) => string): Change[] {
    if (this.path) return [amendRfc(this.path, change)];
    const draft = this.#plan();
    this.path = draft.path;
    return [draft, amendRfc(draft.path, change)];
  }
}

export async function collaborate(context: Context, input: CollaborateInput): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  const { text: task } = await keepable(input.task.trim());
  const panel = [...new Set((input.with?.match(/[^\s,]+/g) ?? PANEL).map((name) => findPersona(home, name)))];
  if (panel.length > MAX_WORKERS) throw new BrainError(`A panel holds at most ${MAX_WORKERS} personas. Name fewer.`);
  const title = clip(oneLine(task), 80);
  const minutes = new Minutes(() =>
    planDraft(context, home, scope, { kind: requireKind("rfc"), title, context: contained(task), fields: {}, suggestion: false }),
  );

  return withRunner(context, home, async (runner) => {
    context.progress?.("Gathering the panel");
    await runner.requireModel();
    const prompt = `${await groundingFor(context, home, scope, task)}\n\nTask: ${task}`;
    const steps = new Map<string, string>();
    const report = (persona: string, step: string): void => {
      steps.set(persona.replace(/^brain-/, ""), step === "writing" ? BUSY : step);
      context.progress?.([...steps].map((entry) => entry.join(" ")).join(" · "));
    };
    const hear = async (persona: string): Promise<Answer> => {
      report(persona, BUSY);
      const opinion = await consult(runner, home, persona, prompt, (step) => report(persona, step));
      const contribution = {
        date: localDate(context.now()),
        author: persona,
        task: title,
        text: opinion.text,
        credit: creditFor(opinion),
      };
      if (opinion.text.trim()) await applyChanges(home, () => minutes.amend((rfc) => addContribution(rfc, contribution)));
      return { ...opinion, persona };
    };
    const answers = await Promise.all(
      panel.map(async (persona) => {
        const answer = await hear(persona).catch((error): Answer => {
          return { persona, text: "", model: "", usage: NO_USAGE, notes: [], error: messageOf(error) };
        });
        report(persona, answer.error ? "✗" : "✓");
        return answer;
      }),
    );
    const failures = answers.flatMap(({ persona, error }) => (error ? [`- ${persona} did not finish: ${oneLine(error)}`] : []));
    const { path } = minutes;
    if (!path) throw new BrainError(joinLines("No persona answered, so no RFC was written.", failures));

    const synthesis = await synthesise(context, home, runner, task, answers);
    const missing = synthesis.error && `There is no full synthesis: ${oneLine(synthesis.error)}`;
    const closing = [synthesis.text, missing, failures.join("\n")].filter(Boolean).join("\n\n");
    await applyChanges(home, [
      amendRfc(path, (rfc) => addSynthesis(rfc, closing, synthesis.text && creditFor(synthesis))),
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
  if (runner.signal.aborted) return { text: "", model: "", usage: NO_USAGE, error: "Cancelled." };
  context.progress?.("Writing the synthesis");
  const quoted = answers.map(({ persona, text }) => `<answer from="${persona}">\n${text || "(gave no answer)"}\n</answer>`);
  const prompt = [`Task: ${task}`, ...quoted].join("\n\n");
  return runner.run({ name: "synthesis", system: workPrompt(home, "synthesis"), prompt, tools: [] });
}
