import type { Approvals } from "../../core/approval/standing.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { KINDS, needsApproval } from "../../core/pages/kinds.ts";
import { isError } from "../../core/problems.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { rulesOf } from "../../store/catalog/rules.ts";

const GOVERNED = KINDS.filter(needsApproval).map(({ name }) => name);
const UNAPPROVED = ["draft", "suggested"];

/** A page is approved only after those that it rests on. */
const LATER_KINDS = ["bet", "record"];

/** The pages that wait for a person: suggestions, draft commitments and records, false claims of approval, and faulty rules. */
export function waitingPages(catalog: Catalog, approvals: Approvals): Summary[] {
  const isUnsealed = ({ seal }: Summary): boolean => approvals === "required" && (seal === "missing" || seal === "broken");
  const isProposed = ({ path, kind, status }: Summary): boolean =>
    UNAPPROVED.includes(status) && (GOVERNED.includes(kind) || path.includes("/ai-suggestions/")) && !path.includes("/_archive/");
  const faulty = rulesOf(catalog).flatMap(({ binds, page }) => (binds && page.problems.some(isError) ? page.path : []));
  return catalog
    .summaries({ type: "page", status: UNAPPROVED }, { type: "page", seal: ["missing", "broken"] }, { path: faulty })
    .filter((page) => isProposed(page) || isUnsealed(page) || faulty.includes(page.path))
    .sort((a, b) => LATER_KINDS.indexOf(a.kind) - LATER_KINDS.indexOf(b.kind));
}
