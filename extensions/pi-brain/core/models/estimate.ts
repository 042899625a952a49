import { count } from "../text.ts";
import { tokensIn, type Usage } from "./run.ts";

/** Work that is estimated above this asks first. */
export const ASK_ABOVE_TOKENS = 500_000;
/** What a run with tools is taken to need: this many calls, each with its prompt and this much of instructions and results. */
const CALLS_PER_RUN = 5;
const TOKENS_PER_CALL = 4000;

/** The tokens for a run with tools on each of these texts. Where `past` runs used more, it goes by their median. */
export function estimateRuns(texts: readonly string[], past: readonly Usage[] = []): number {
  const usual = past.map(({ input, output }) => input + output).sort((a, b) => a - b)[Math.floor(past.length / 2)] ?? 0;
  const each = texts.map((text) => Math.max(usual, CALLS_PER_RUN * (TOKENS_PER_CALL + tokensIn(Buffer.byteLength(text)))));
  return each.reduce((sum, tokens) => sum + tokens, 0);
}

export const roughly = (tokens: number): number => Number(tokens.toPrecision(2));

export const formatEstimate = (tokens: number): string => count(roughly(tokens), "token");
