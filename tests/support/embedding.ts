import { join } from "node:path";
import { BrainError } from "../../extensions/pi-brain/core/errors.ts";
import { installModel } from "../../extensions/pi-brain/store/embedding/install.ts";
import { PACKAGE } from "./home.ts";
import { OUTSIDE } from "./sandbox.ts";

/** Downloaded once for a checkout, and kept between runs. */
const CACHE = join(PACKAGE, "node_modules/.cache/pi-brain-tests");

/**
 * Turns search by meaning on for this process and all that it starts, with the real model.
 * Returns the cause if the model cannot be had, unless `NEEDS_MODEL` is set, as in CI.
 */
export async function useRealModel() {
  process.env.XDG_CACHE_HOME = CACHE;
  try {
    // npm needs the user's own settings to find their registry.
    await installModel({ env: OUTSIDE, signal: AbortSignal.timeout(170_000) });
    return undefined;
  } catch (error) {
    delete process.env.XDG_CACHE_HOME;
    if (process.env.NEEDS_MODEL || !(error instanceof BrainError || error.name === "TimeoutError")) throw error;
    console.warn(`Skipped: the tests of search by meaning, which need the model. ${error.message}`);
    return error.message;
  }
}
