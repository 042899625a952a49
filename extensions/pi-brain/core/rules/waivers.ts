import type { Entry } from "../pages/entry.ts";
import { lineOfKey, type Page } from "../pages/frontmatter.ts";
import { classOf } from "../pages/kinds.ts";
import { pageId, placeOf } from "../pages/paths.ts";
import { errorAt, type Problem } from "../problems.ts";
import { listOf, textOf, wordOf } from "../yaml/values.ts";
import { globFault } from "./globs.ts";
import type { Rule } from "./rules.ts";

/** Whether text is a day of the calendar, as YYYY-MM-DD. */
export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

/** A waiver holds through its last day. One whose date cannot be read is over. */
export function hasExpired({ fields }: Entry, today: string): boolean {
  const until = textOf(fields, "until");
  return until !== "" && (!isDay(until) || until < today);
}

/** Unlike other pages, a waiver counts only with a valid seal, also in a home that does not require seals. */
export function isGranted({ kind, status, seal, path }: Entry): boolean {
  return kind === "waiver" && seal === "valid" && classOf(status) === "in force" && !placeOf(path).suggestion;
}

/** A waiver excuses only from a constraint of its own scope's folder, since that is where its seal holds. */
export function isWaiverOf(waiver: Entry, constraint: Entry): boolean {
  const named = pageId(textOf(waiver.fields, "waives").replace(/^\[\[|\]\]$/g, ""));
  return waiver.scope === constraint.scope && `/${pageId(constraint.path)}`.endsWith(`/${named}`);
}

/** The waiver that excuses a path, or else one that did until it expired. */
export function waiverFor(waivers: readonly Rule[], path: string, today: string): Entry | undefined {
  const pages = waivers.filter(({ waives }) => waives(path)).map(({ page }) => page);
  return pages.find((page) => !hasExpired(page, today)) ?? pages[0];
}

export function waiverProblems(path: string, page: Page): Problem[] {
  const { fields } = page;
  if (classOf(wordOf(fields, "status")) !== "in force") return [];
  const [until, globs] = [textOf(fields, "until"), listOf(fields, "globs")];
  const faults = {
    waives: !textOf(fields, "waives") && "`waives` must name one constraint, such as `shop/constraints/no-floats`.",
    globs: globs.length === 0 ? "`globs` must list the paths that are excused." : globs.map(globFault).find(Boolean),
    until: (until ? !isDay(until) : Boolean(fields.until)) && "`until` must be a day, written as 2031-04-30.",
  };
  return Object.entries(faults).flatMap(([key, fault]) => (fault ? errorAt(path, lineOfKey(page, key), fault) : []));
}
