import { applySplices } from "../text.ts";
import { assignedSecrets } from "./assignments.ts";
import { providerSecrets, shapedSecrets } from "./shapes.ts";
import { REDACTED, type Span } from "./values.ts";

export { REDACTED };

export interface Redaction {
  text: string;
  /** How many secrets were replaced. */
  secrets: number;
}

/** Replaces secrets with a marker, and keeps every line at its number. Those that `known` already holds are not new, and stay. */
export async function redact(text: string, known: readonly string[] = []): Promise<Redaction> {
  const found = [...assignedSecrets(text), ...shapedSecrets(text), ...(await providerSecrets(text))];
  const splices = merged(found.filter((span) => !known.some((old) => old.includes(text.slice(...span))))).map(([start, end]) => ({
    start,
    end,
    text: REDACTED + (text.slice(start, end).match(/\r?\n/g)?.join("") ?? ""),
  }));
  return { text: applySplices(text, splices), secrets: splices.length };
}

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

/** What to tell the user, if anything was redacted. */
export function redactionNotice(secrets: number): string {
  return secrets === 0 ? "" : `Redacted ${secrets === 1 ? "a secret" : `${secrets} secrets`} before writing.`;
}
