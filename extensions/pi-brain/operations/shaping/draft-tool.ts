import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { joinLines } from "../../core/text.ts";
import type { Context, Outcome } from "../context.ts";
import { type DraftInput, draft } from "./draft.ts";

/** Drafts a page and says what comes next. With `propose`, a draft that drew no warning goes straight to the person. */
export async function draftAndPropose(context: Context, input: DraftInput & { propose?: boolean }): Promise<Outcome> {
  const drafted = await draft(context, input);
  const { path, isSound, needsApproval } = drafted.data;
  if (!needsApproval) return drafted;
  if (!input.propose || !isSound) {
    const ask = context.actor === "person" ? `run \`pi-brain accept ${path}\`` : "call brain_propose";
    return { ...drafted, text: joinLines(drafted.text, `It is not approved. When it is ready, ${ask}.`) };
  }
  const { propose } = await late(() => import("../approval/status-change.ts"));
  const proposed = await propose(context, { path }).catch((error: unknown): Outcome => {
    if (error instanceof BrainError) return { text: error.message, data: {} };
    throw error;
  });
  return {
    text: joinLines("accepted" in proposed.data ? drafted.report : drafted.text, proposed.text),
    data: { ...drafted.data, ...proposed.data },
  };
}
