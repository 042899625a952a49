import { type Approvals, formatPageLine, sealFault } from "../approval/standing.ts";
import type { Resolver } from "../links/resolve.ts";
import type { Entry } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { placeOf } from "../pages/paths.ts";
import { appliesIn, isMust, type Rule, type ScopedFile } from "../rules/rules.ts";

export interface GoverningPage {
  page: Entry;
  /** How the page comes to govern the path. */
  through: "globs" | "authorizes" | "implemented_in" | `successor of ${string}`;
}

export interface Lookup {
  resolve: Resolver;
  entry(path: string): Entry | undefined;
  /** The pages that say that they supersede others. */
  successors(): readonly Entry[];
}

/** The constraints, commitments and records that govern a file, constraints first. A superseded page leads to its successor. */
export function pagesGoverning(
  rules: readonly Rule[],
  scopedFiles: readonly ScopedFile[],
  lookup: () => Lookup,
): GoverningPage[] {
  const found = new Map<string, GoverningPage>();
  for (const rule of rules) {
    const through = scopedFiles.map((scoped) => reach(rule, scoped)).find(Boolean);
    if (!through || placeOf(rule.page.path).suggestion) continue;
    const page = rule.page.status === "superseded" ? latest(rule.page, lookup()) : rule.page;
    const standing = classOf(page.status);
    if (standing !== "in force" && standing !== "done" && page.status !== "superseded") continue;
    if (page === rule.page) found.set(page.path, { page, through });
    else if (!found.has(page.path)) found.set(page.path, { page, through: `successor of ${rule.page.path}` });
  }
  return [...found.values()].sort((a, b) => Number(b.page.kind === "constraint") - Number(a.page.kind === "constraint"));
}

function reach(rule: Rule, scoped: ScopedFile): GoverningPage["through"] | undefined {
  if (!appliesIn(rule, scoped)) return undefined;
  if (rule.constrains(scoped.path)) return "globs";
  if (rule.authorizes(scoped.path)) return "authorizes";
  return rule.implements(scoped.path) ? "implemented_in" : undefined;
}

function latest(first: Entry, { resolve, entry, successors }: Lookup): Entry {
  const targets = (page: Entry, key: string): (string | undefined)[] =>
    page.links.filter(({ kind }) => kind === key).map((link) => resolve(page.path, link));
  const visited = new Set<string>();
  let page = first;
  while (page.status === "superseded" && !visited.has(page.path)) {
    const { path } = page;
    visited.add(path);
    const next =
      entry(targets(page, "superseded_by")[0] ?? "") ?? successors().find((other) => targets(other, "supersedes").includes(path));
    if (next && classOf(next.status) !== "unapproved") page = next;
  }
  return page;
}

/** Whether the agent must have seen this page before it changes the file. */
export function isBinding({ page }: GoverningPage, approvals: Approvals): boolean {
  return classOf(page.status) !== "past" && (page.kind === "constraint" || !sealFault(page, approvals));
}

/** A `should` or a `may`, which informs and never stops anything. */
export function isAdvice({ page }: GoverningPage): boolean {
  return page.kind === "constraint" && !isMust(page);
}

export function formatGoverningPage({ page, through }: GoverningPage, approvals: Approvals): string {
  return `- ${formatPageLine(page, approvals)}${through.startsWith("successor") ? ` (${through})` : ""}${page.gist && `: ${page.gist}`}`;
}
