import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../core/errors.ts";
import { clip, oneLine } from "../../core/text.ts";
import { briefFrom, fitTranscript, formatTranscript, type Remark, undecidedBrief } from "../../core/thinking/brief.ts";
import type { Context } from "../../operations/context.ts";
import { readPrompt } from "../../operations/thinking/prompt.ts";
import { type Model, nameOf, summaryModels } from "../models/summary-model.ts";

/** Low enough to leave room for the prompt and the answer in most languages. */
const CHARACTERS_PER_TOKEN = 2;

type Content = string | readonly { type: string; text?: string }[];

const textIn = (content: Content): string =>
  typeof content === "string" ? content : content.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n");

/** What the two sides said. Tool results stay out: they hold whole files and the person's memory, and a brief may go to the team. */
export function remarksIn(entries: readonly SessionEntry[]): Remark[] {
  const remarks = entries.flatMap((entry): Remark[] => {
    if (entry.type !== "message") return [];
    const { message } = entry;
    if (message.role === "assistant") return [{ speaker: "Agent", text: textIn(message.content) }];
    const isAnswer = message.role === "toolResult" && message.toolName === "ask_user_question";
    return message.role === "user" || isAnswer ? [{ speaker: "Person", text: textIn(message.content) }] : [];
  });
  return remarks.filter(({ text }) => text.trim() !== "");
}

/** The brief of the first model that answers, else the transcript, with a line for each thing that went wrong. */
export async function draftBrief(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  context: Context,
  topic: string,
  remarks: readonly Remark[],
): Promise<{ brief: string; warnings: string[] }> {
  const transcript = formatTranscript(remarks);
  const warnings: string[] = [];
  for (const model of summaryModels(ctx)) {
    context.progress?.(`Drafting the brief with ${nameOf(model)}`);
    try {
      const request = `Topic: ${topic}\n\n<brainstorm>\n${fitTranscript(transcript, model.contextWindow * CHARACTERS_PER_TOKEN)}\n</brainstorm>`;
      return { brief: briefFrom(await answerOf(pi, ctx, context, model, request), topic), warnings };
    } catch (error) {
      context.signal?.throwIfAborted();
      warnings.push(`${nameOf(model)} gave no brief: ${clip(oneLine(messageOf(error)), 200)}`);
    }
  }
  return {
    brief: undecidedBrief(topic, `## Transcript\n\n${transcript}`),
    warnings: [...warnings, "No model answered, so the brief is the transcript."],
  };
}

async function answerOf(
  pi: ExtensionAPI,
  { modelRegistry }: ExtensionContext,
  context: Context,
  model: Model,
  request: string,
): Promise<string> {
  const { content, stopReason, errorMessage, usage } = await modelRegistry.complete(
    model,
    {
      systemPrompt: readPrompt(context, "prompts/brainstorm-brief.md"),
      messages: [{ role: "user", content: request, timestamp: context.now().getTime() }],
    },
    context.signal && { signal: context.signal },
  );
  pi.appendUsage({ kind: "brain-brief", provider: model.provider, model: model.id, usage });
  const answer = textIn(content).trim();
  if (stopReason === "error" || stopReason === "aborted" || answer === "")
    throw new Error(errorMessage ?? "its answer was empty");
  return answer;
}
