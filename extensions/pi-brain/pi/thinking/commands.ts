import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { BrainError } from "../../core/errors.ts";
import { firstLines } from "../../core/text.ts";
import type { Mode } from "../../core/thinking/modes.ts";
import { think } from "../../operations/thinking/think.ts";
import { readSummaryModel, writeSummaryModel } from "../../store/models/summary-model.ts";
import { nameOf, openModel } from "../models/model.ts";
import { runOperation, sendToModel } from "../session/run-command.ts";
import type { Session } from "../session/session.ts";

/** Hands the model a scaffold of one mode. Without a model, the person gets it to fill in. */
export async function thinkCommand(
  session: Session,
  ctx: ExtensionCommandContext,
  { name, mode }: { name: string; mode: Mode },
  line: string,
): Promise<void> {
  const question = line.trim();
  const hasModel = ctx.model !== undefined && ctx.modelRegistry.hasConfiguredAuth(ctx.model);
  await runOperation(session, ctx, async (context) => {
    if (question === "") throw new BrainError(`Missing the question. Usage: /brain:${name} <question>`);
    const outcome = await think(context, { question, mode });
    if (!hasModel) return { ...outcome, text: `No model is set up, so here is the scaffold itself.\n\n${outcome.text}` };
    await ctx.waitForIdle();
    // The scaffold holds the person's memory. Kept apart from their own words, it stays out of briefs and harvests.
    session.pi.sendMessage({ customType: "brain-think", content: outcome.text, display: false }, { deliverAs: "nextTurn" });
    await sendToModel(session, ctx, question);
    return { ...outcome, text: "" };
  });
}

/** `/brain:summary-model [provider/id | clear]` */
export function summaryModelCommand(session: Session, ctx: ExtensionCommandContext, line: string): Promise<void> {
  return runOperation(session, ctx, async ({ env }) => {
    const typed = line.trim();
    if (typed !== "") await writeSummaryModel(env, typed.toLowerCase() === "clear" ? undefined : availableModel(ctx, typed));
    const chosen = readSummaryModel(env);
    const model = openModel(session, ctx);
    const used = (await model.choose(chosen).finally(model.close))?.name;
    const active = `the active model${used ? `, ${used}` : ""}`;
    const text = !chosen
      ? `Briefs and summaries use ${active}. Choose another with /brain:summary-model <provider/id>.`
      : `Briefs and summaries use ${chosen === used ? chosen : `${active}, because ${chosen} is not available`}.`;
    return { text, data: { model: chosen } };
  });
}

function availableModel({ modelRegistry }: ExtensionCommandContext, typed: string): string {
  const names = modelRegistry.getAvailable().map(nameOf);
  const name = names.find((known) => known === typed) ?? names.find((known) => known.toLowerCase() === typed.toLowerCase());
  if (name) return name;
  const alike = names.filter((known) => known.toLowerCase().includes(typed.toLowerCase()));
  const offers = firstLines(alike.length > 0 ? alike : names, 8).join(", ");
  throw new BrainError(
    `${typed} is not a model that pi can use here. ${offers ? `Give a provider/id such as: ${offers}.` : "Set one up with /login."}`,
  );
}
