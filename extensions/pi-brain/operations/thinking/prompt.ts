import { BrainError } from "../../core/errors.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { hasFile } from "../../store/home/files.ts";
import { findPersonalHome, type Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { type Context, optionalHome } from "../context.ts";

/** A prompt file: the team's override, else the person's, else the package's. A home that is missing overrides nothing. */
export function readPrompt(context: Context, path: string): string {
  const homes = [reachableHome(context), findPersonalHome(context.env)];
  const overriding = homes.find((home) => home && hasFile(home, `${OVERRIDES}/${path}`));
  return readResource(overriding, path).trim();
}

function reachableHome(context: Context): Home | undefined {
  try {
    return optionalHome(context);
  } catch (error) {
    if (error instanceof BrainError) return undefined;
    throw error;
  }
}
