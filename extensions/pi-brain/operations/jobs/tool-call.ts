import { BrainError } from "../../core/errors.ts";
import { joinLines } from "../../core/text.ts";
import type { Context, Outcome } from "../context.ts";
import { forModel } from "../pages/readable-paths.ts";
import type { Job } from "./job.ts";
import { toolParams } from "./params.ts";

/** Runs a job for a model. Only what the schema offers gets through, and a model that guesses another name is told so. */
export async function callTool(job: Job, context: Context, input: unknown): Promise<Outcome> {
  const known = toolParams(job).map(([name]) => name);
  const given = Object.entries(input ?? {});
  const others = given.map(([name]) => name).filter((name) => !known.includes(name));
  const ignored = others.length > 0 && `Ignored: ${others.join(", ")}. This tool takes ${known.join(", ") || "no parameters"}.`;
  try {
    const outcome = await job.run(context, Object.fromEntries(given.filter(([name]) => known.includes(name))));
    return { ...outcome, text: forModel(context, joinLines(outcome.text, ignored)) };
  } catch (error) {
    throw error instanceof BrainError ? new BrainError(forModel(context, joinLines(error.message, ignored))) : error;
  }
}
