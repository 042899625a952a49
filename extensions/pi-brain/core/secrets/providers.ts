import { late } from "../late.ts";
import type { Span } from "./values.ts";

/** Providers' tokens all have a long unbroken run after a prefix. Only the words around such runs go to secretlint. */
const LONG_RUN = /_[\w+/-]{20,8000}|(?:[./-]|dapi)[\w+]{20,8000}/g;
const MAX_TOKEN_LENGTH = 2000;
/** secretlint takes more than linear time in what it finds. */
const WORDS_A_CALL = 200;

/** The tokens of the providers that secretlint knows. */
export async function providerSecrets(text: string): Promise<Span[]> {
  const suspects = suspectWords(text);
  const spans: Span[] = [];
  for (let next = 0; next < suspects.length; next += WORDS_A_CALL) {
    const { findProviderTokens } = await late(() => import("./secretlint.ts"));
    const batch = suspects.slice(next, next + WORDS_A_CALL);
    for (const token of await findProviderTokens(batch.map(({ word }) => word).join("\n"))) {
      for (const { word, start } of batch) {
        for (let at = word.indexOf(token); at !== -1; at = word.indexOf(token, at + token.length))
          spans.push([start + at, start + at + token.length]);
      }
    }
  }
  return spans;
}

function suspectWords(text: string): { word: string; start: number }[] {
  const isInWord = (at: number): boolean => /[\w+/=.:-]/.test(text[at] ?? "");
  const suspects: { word: string; start: number }[] = [];
  let end = 0;
  for (const { 0: run, index } of text.matchAll(LONG_RUN)) {
    if (index < end || !/\d|[a-z][A-Z]{2}|(.)\1{4}/.test(run)) continue;
    let start = index;
    while (start > end && isInWord(start - 1)) start--;
    for (end = index + run.length; isInWord(end); ) end++;
    suspects.push({ word: text.slice(start, Math.min(end, start + MAX_TOKEN_LENGTH)), start });
  }
  return suspects;
}
