import type { Choice } from "../../core/models/run.ts";
import { clip, oneLine } from "../../core/text.ts";
import { briefFrom, fitTranscript, formatTranscript, type Remark, undecidedBrief } from "../../core/thinking/brief.ts";
import { readSummaryModel } from "../../store/models/summary-model.ts";
import type { Context, Model } from "../context.ts";
import { readPrompt } from "./prompt.ts";

/** Low enough to leave room for the prompt and the answer in most languages. */
const CHARACTERS_PER_TOKEN = 2;

/** The models to try for a brief, in order: the person's choice for summaries, then the active one. */
async function modelsToTry(model: Model, { env }: Context): Promise<Choice[]> {
  const [chosen, active] = [await model.choose(readSummaryModel(env)), await model.choose()];
  return [chosen, active?.name === chosen?.name ? undefined : active].filter((choice) => choice !== undefined);
}

/** The brief of the first model that answers, else the transcript, with a line for each thing that went wrong. */
export async function draftBrief(
  context: Context,
  model: Model,
  topic: string,
  remarks: readonly Remark[],
): Promise<{ brief: string; warnings: string[] }> {
  const { signal = new AbortController().signal } = context;
  const transcript = formatTranscript(remarks);
  const system = readPrompt(context, "prompts/brainstorm-brief.md");
  const warnings: string[] = [];
  for (const { name, contextWindow } of await modelsToTry(model, context)) {
    context.progress?.(`Drafting the brief with ${name}`);
    const prompt = `Topic: ${topic}\n\n<brainstorm>\n${fitTranscript(transcript, contextWindow * CHARACTERS_PER_TOKEN)}\n</brainstorm>`;
    const { text, error, exhausted } = await model.run({ system, prompt, tools: [], model: name, maxTurns: 1 }, signal);
    signal.throwIfAborted();
    // A brief that the output limit cut short is still worth editing.
    if (text.trim() && (!error || exhausted)) return { brief: briefFrom(text.trim(), topic), warnings };
    warnings.push(`${name} gave no brief: ${clip(oneLine(error ?? "its answer was empty"), 200)}`);
  }
  return {
    brief: undecidedBrief(topic, `## Transcript\n\n${transcript}`),
    warnings: [...warnings, "No model answered, so the brief is the transcript."],
  };
}
