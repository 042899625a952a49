import { ASK_ABOVE_TOKENS } from "../../core/models/estimate.ts";
import { formatChanges, type Limits } from "../../core/models/limits.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { count, joinLines } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { readLimits, recordLimits } from "../../store/models/limits.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, requirePerson } from "../context.ts";

/** The limits for a command that is about to spend, after asking the person about any that a commit has raised. */
export async function agreeOnLimits({ actor, person, announce }: Context, home: Home): Promise<Limits> {
  const { wanted, inForce } = await readLimits(home);
  if (actor !== "person") return inForce;
  const raised = formatChanges(inForce, wanted);
  const what = joinLines(`A commit to ${CONFIG} raises what model work may spend on your account:`, raised);
  const isAgreed = raised.length === 0 || (await person?.confirm("Raise your limits for model work?", what));
  if (!isAgreed) announce?.(joinLines(what, "Your own limits hold until you say yes, in a terminal or in interactive pi."));
  const limits = isAgreed ? wanted : inForce;
  await applyChanges(home, [recordLimits(home, limits)]);
  return limits;
}

/** Whether work may start. If it is large, the person is given `estimate`, a sentence without its full stop, and asked. */
export async function agreeOnCost(
  context: Context,
  limits: Limits,
  tokens: number,
  estimate: string,
  advice = "",
): Promise<boolean> {
  if (tokens <= ASK_ABOVE_TOKENS) return true;
  const body = `${estimate}. It stops at ${count(limits.tokens, "token")}. ${advice}`.trim();
  return requirePerson(context, `${estimate}, so it`).confirm("Start this work?", body);
}
