import { type Approvals, holdsTrue, isApproved, sealFault } from "../approval/standing.ts";
import type { Edge } from "../links/graph.ts";
import type { Entry } from "../pages/entry.ts";
import { classOf, findKind } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";
import { fieldOf, isFields, textOf } from "../yaml/values.ts";

export const STALE_DAYS = 180;
export const OLD_ITEM_DAYS = 60;

export interface Chores {
  /** Marked `high`, and not looked at for long. */
  stale: Entry[];
  /** Superseded, or delivered and recorded. */
  finished: Entry[];
  /** Delivered, with no record even in draft. */
  unrecorded: Entry[];
}

/** Only dates that start with the year: 01/02/2031 could be either of two days. */
function timeOf(date: string): number {
  return /^\d{4}\D|\p{L}{3}.*\d{4}/u.test(date) ? Date.parse(date) : Number.NaN;
}

export function isOlderThan(days: number, date: string | number | undefined, now: Date): boolean {
  return now.getTime() - (typeof date === "number" ? date : timeOf(date ?? "")) > days * 86_400_000;
}

export function approvedAt({ fields }: Entry): number | undefined {
  const seal = fieldOf(fields, "approved");
  return (isFields(seal) && timeOf(textOf(seal, "at"))) || undefined;
}

/** When someone last vouched for a page, by its own header. */
export function vouchedAt(page: Entry): number | undefined {
  const times = [approvedAt(page), ...["updated", "created"].map((key) => timeOf(textOf(page.fields, key)))];
  return Math.max(0, ...times.map((time) => time || 0)) || undefined;
}

/** @param committedAt when git last saw a page change, for pages with no date of their own */
export function findChores(
  pages: readonly Entry[],
  all: readonly Entry[],
  edges: readonly Edge[],
  approvals: Approvals,
  now: Date,
  committedAt: ReadonlyMap<string, number>,
): Chores {
  const byPath = new Map(all.map((page) => [page.path, page]));
  const records = Map.groupBy(
    edges.filter(({ kind }) => kind === "decided_by"),
    ({ target }) => target,
  );
  const isRecorded = ({ path }: Entry): boolean =>
    (records.get(path) ?? []).some(({ source }) => {
      const record = byPath.get(source);
      return record !== undefined && holdsTrue(record, approvals);
    });
  const shelved = pages.filter(({ path }) => !placeOf(path).archived && !placeOf(path).suggestion);
  const commitments = shelved.filter(
    (page) => governedKind(page.path, page.kind)?.layer === "commitment" && isApproved(page, approvals),
  );
  const delivered = commitments.filter(({ status, kind }) => status === "delivered" && kind !== "constraint");
  const finished = [
    ...commitments.filter(({ status }) => status === "superseded" || status === "archived"),
    ...delivered.filter(isRecorded),
  ];
  const isFinished = new Set(finished);
  const mayDecay = (page: Entry): boolean =>
    page.confidence === "high" &&
    findKind(page.kind)?.layer !== "view" &&
    classOf(page.status) !== "past" &&
    !sealFault(page, approvals) &&
    !isFinished.has(page);
  return {
    stale: shelved.filter(
      (page) => mayDecay(page) && isOlderThan(STALE_DAYS, vouchedAt(page) ?? committedAt.get(page.path), now),
    ),
    finished,
    unrecorded: delivered.filter(({ path }) => !records.has(path)),
  };
}

/** `wiki/shop/adrs/x.md` → `wiki/shop/_archive/adrs/x.md` */
export function archivePath(path: string): string {
  return path.replace(/^wiki\/(?:[^/]+\/)?/, (scope) => `${scope}_archive/`);
}
