// The log of decisions, as the workspace and a published site both show and filter it.
import type { Standing } from "./model.ts";

export interface LogRow {
  id: string;
  title: string;
  kind: string;
  status: string;
  scope: string;
  standing: Standing;
  /** YYYY-MM-DD, or "" where the page has no date. */
  date: string;
  by: string[];
}

export const LOG_FACETS = ["kind", "status", "scope", "by"] as const;

export type LogFilter = Partial<Record<(typeof LOG_FACETS)[number] | "since" | "until", string>>;

export function fitsLog(row: Omit<LogRow, "id" | "title" | "standing">, filter: LogFilter): boolean {
  const { since, until } = filter;
  const isInPeriod = (!since || row.date >= since) && (!until || (row.date !== "" && row.date <= until));
  return isInPeriod && LOG_FACETS.every((facet) => !filter[facet] || [row[facet]].flat().includes(filter[facet]));
}

/** The values that a filter offers. */
export const facetValues = (rows: readonly LogRow[], facet: (typeof LOG_FACETS)[number]): string[] =>
  [...new Set(rows.flatMap((row) => row[facet]))].filter(Boolean).sort();

export const facetWords = (facet: string): string => (facet === "by" ? "decider" : facet);

const monthInWords = (month: string): string =>
  new Date(month).toLocaleDateString("en-US", { month: "long", year: "numeric", timeZone: "UTC" });

/** The newest first, by month. */
export function byMonth(rows: readonly LogRow[]): [month: string, rows: LogRow[]][] {
  const months = Map.groupBy(
    rows.toSorted((a, b) => b.date.localeCompare(a.date)),
    ({ date }) => date.slice(0, 7),
  );
  return [...months].map(([month, within]) => [month ? monthInWords(month) : "Undated", within]);
}
