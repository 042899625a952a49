import { applySplices, lineFinder } from "../text.ts";
import { columnSecrets } from "./columns.ts";
import { namedSecrets } from "./named-rules.ts";
import { nameEndsIn } from "./names.ts";
import { providerSecrets } from "./providers.ts";
import { shapedSecrets } from "./shaped-rules.ts";
import { REDACTED, type Span } from "./values.ts";

export { REDACTED };

export interface Redaction {
  text: string;
  /** How many secrets were replaced. */
  secrets: number;
  /** The lines on which they start, from 1. */
  lines: number[];
}

/** Replaces secrets with a marker, and keeps every line at its number. Those that `known` already holds are not new, and stay. */
export async function redact(text: string, known: readonly string[] = []): Promise<Redaction> {
  const nameEnds = nameEndsIn(text);
  const found = [
    ...namedSecrets(text, nameEnds),
    ...columnSecrets(text, nameEnds),
    ...shapedSecrets(text),
    ...(await providerSecrets(text)),
  ];
  const splices = merged(found.filter((span) => !known.some((old) => old.includes(text.slice(...span))))).map(([start, end]) => ({
    start,
    end,
    text: REDACTED + (text.slice(start, end).match(/\r?\n/g)?.join("") ?? ""),
  }));
  const lineOf = lineFinder(text);
  const lines = [...new Set(splices.map(({ start }) => lineOf(start)))];
  return { text: applySplices(text, splices), secrets: splices.length, lines };
}

/** Stands in for `redact` where a person has chosen to keep the text as it is. */
export const keepAsItIs: typeof redact = async (text) => ({ text, secrets: 0, lines: [] });

/** Several rules may find one secret, or parts of it. */
function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start < last[1]) result[result.length - 1] = [last[0], Math.max(last[1], end)];
    else result.push([start, end]);
  }
  return result;
}
