import type { Span } from "./values.ts";

/** A way in which secrets are written down. The tests run its examples, in which «» marks what is redacted. */
export interface Rule {
  name: string;
  /** The first group that matches is the value. Every repetition is bounded, which keeps the time linear. */
  pattern: RegExp;
  takes: readonly string[];
  leaves: readonly string[];
}

/** Like `matchAll`, which copies its pattern at every call. That costs more than the search, for a short text. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

export function valueSpan(match: RegExpExecArray): Span | undefined {
  return match.indices?.slice(1).find(Boolean);
}

/** A string in any quotes, also in JSON within JSON. */
export const QUOTED = String.raw`(?:(?:r#|[bruL@])?"(?:"")?((?:[^"\\\n]|\\.){1,300})"|[bruN]?'(?:'')?((?:[^'\n]|''(?=\w)){1,300})'|&quot;([^&\n]{1,300})&quot;|\x60([^\x60\n]{1,300})\x60|\\"([^"\\\n]{1,300})\\"|[“‘]([^”’\n]{1,300})[”’])`;
/** One argument of a shell command. */
export const ARGUMENT = String.raw`(?:${QUOTED}|([^\s"'\x60-][^\s"'\x60]{0,300}))`;
