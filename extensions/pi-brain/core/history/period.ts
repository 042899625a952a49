import { readDate } from "../dates.ts";
import { BrainError } from "../errors.ts";

/** Two days as YYYY-MM-DD, both included, between which a page's date must lie. */
export interface Period {
  since: string;
  until: string;
}

/** `--since 2024 --until 2024-03` → 2024-01-01 to 2024-03-31. `undefined` if neither is given. */
export function readPeriod({ since, until }: { since?: string; until?: string }): Period | undefined {
  if (since === undefined && until === undefined) return undefined;
  const period = { since: dayOf("since", since ?? "0001", "-01-01"), until: dayOf("until", until ?? "9999", "-12-31") };
  if (period.since > period.until) throw new BrainError(`${since} is after ${until}, so no page can match. Swap them.`);
  return period;
}

/** `rest` completes a year or a month. Days are compared as text, so a 31st ends any month. */
function dayOf(name: string, typed: string, rest: string): string {
  const text = typed.trim();
  const day = /^\d{4}(?:-(?:0[1-9]|1[0-2]))?$/.test(text) ? text + rest.slice(text.length - 4) : readDate(text);
  if (!day) throw new BrainError(`"${text}" is no clear date for ${name}. Write it as YYYY-MM-DD, YYYY-MM or YYYY.`);
  return day;
}
