import type { Approvals } from "../../core/approval/standing.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { KINDS, needsApproval } from "../../core/pages/kinds.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";

const GOVERNED = KINDS.filter(needsApproval).map(({ name }) => name);
const UNAPPROVED = ["draft", "suggested"];

/** A page is approved only after those that it rests on. */
const LATER_KINDS = ["bet", "record"];

/** The pages that wait for a person: suggestions, draft commitments and records, and false claims of approval. */
export function waitingPages(catalog: Catalog, approvals: Approvals): Summary[] {
  const isUnsealed = ({ seal }: Summary): boolean => approvals === "required" && (seal === "missing" || seal === "broken");
  const isProposed = ({ path, kind, status }: Summary): boolean =>
    UNAPPROVED.includes(status) && (GOVERNED.includes(kind) || path.includes("/ai-suggestions/")) && !path.includes("/_archive/");
  return catalog
    .summaries({ type: "page", status: UNAPPROVED }, { type: "page", seal: ["missing", "broken"] })
    .filter((page) => isProposed(page) || isUnsealed(page))
    .sort((a, b) => LATER_KINDS.indexOf(a.kind) - LATER_KINDS.indexOf(b.kind));
}
