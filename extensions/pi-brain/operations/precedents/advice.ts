import { type Approvals, isApproved } from "../../core/approval/standing.ts";
import { isShownIn } from "../../core/gates/shown.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isShared } from "../../core/pages/paths.ts";
import { findPrecedents, formatPrecedent } from "../../core/precedents/precedents.ts";
import { constraintsOf } from "../../core/rules/rules.ts";
import { firstLines } from "../../core/text.ts";
import { wordOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { rulesOf } from "../../store/catalog/rules.ts";

const rejections = (catalog: Catalog): Entry[] =>
  catalog
    .entries({ type: "page", status: "rejected" }, { type: "page", kind: "decision" })
    .filter(({ seal, status }) => seal !== "none" && status !== "superseded");

/** A line for each earlier rejection that a page runs into. */
export function precedentWarnings(catalog: Catalog, page: Entry, text: string, approvals: Approvals): string[] {
  const superseded = page.links.filter(({ kind }) => kind === "supersedes").map((link) => resolverOf(catalog)(page.path, link));
  const earlier = catalog
    .remember(rejections)
    .filter((other) => other.path !== page.path && !superseded.includes(other.path) && isApproved(other, approvals));
  const isNear = ({ scope }: Entry): boolean => scope === page.scope || isShared(scope) || isShared(page.scope);
  return findPrecedents(page.title, text, earlier.filter(isNear)).slice(0, 5).map(formatPrecedent);
}

/** The active constraints of some scopes, under a heading, or nothing. Those that `transcript` shows are left out. */
export function constraintLines(
  catalog: Catalog,
  scopes: readonly string[],
  limit = Infinity,
  transcript: readonly string[] = [],
): string[] {
  const rules = new Set(scopes.flatMap((scope) => constraintsOf(rulesOf(catalog), scope)));
  const lines = [...rules]
    .filter(({ page }) => !transcript.some((text) => isShownIn(text, page)))
    .map(
      ({ page }) =>
        `- ${wordOf(page.fields, "severity") || "must"}: ${page.title} (${page.path})${page.gist && `: ${page.gist}`}`,
    );
  return lines.length === 0 ? [] : ["Active constraints:", ...firstLines(lines, limit, "brain_ask with kind constraint")];
}
