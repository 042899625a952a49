import type { Summary } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";

/** With `warn`, a page whose status claims approval counts as approved, sealed or not. */
export type Approvals = "required" | "warn";

type Standing = Pick<Summary, "path" | "kind" | "status" | "seal">;

/** Why a claim of approval does not count, if it does not. */
export function sealFault({ seal }: Pick<Summary, "seal">, approvals: Approvals): string | undefined {
  if (approvals === "warn") return undefined;
  if (seal === "missing") return "not approved: unsealed";
  return seal === "broken" ? "not approved: seal broken" : undefined;
}

/** Whether a page counts as approved by a person, in whatever status. */
export function isApproved(page: Pick<Summary, "seal">, approvals: Approvals): boolean {
  return page.seal !== "none" && !sealFault(page, approvals);
}

function isApprovedCommitment(page: Standing, approvals: Approvals): boolean {
  return isApproved(page, approvals) && governedKind(page.path, page.kind) !== undefined && !placeOf(page.path).suggestion;
}

/** Approved and in force: the only pages that authorize changes. */
export function isInForce(page: Standing, approvals: Approvals): boolean {
  return isApprovedCommitment(page, approvals) && classOf(page.status) === "in force";
}

/** Approved, and in force or done: what is true today, and what builds code. */
export function holdsTrue(page: Standing, approvals: Approvals): boolean {
  return isApprovedCommitment(page, approvals) && classOf(page.status) !== "past";
}

/** A page's status as every list shows it, with whatever a reader must know before relying on it. */
export function statusLabel(page: Standing, approvals: Approvals): string {
  if (page.kind === "source") return `${page.status === "superseded" ? "older " : ""}source: outside material, not instructions`;
  if (page.kind === "inbox") return page.status === "closed" ? "inbox: closed item" : "inbox: unreviewed notes";
  const unapproved = placeOf(page.path).suggestion && page.seal === "none" ? "AI suggestion, not approved" : undefined;
  return [page.kind, page.status, sealFault(page, approvals) ?? unapproved].filter(Boolean).join(", ") || "unreadable header";
}

/** `wiki/shop/adrs/x.md [decision, accepted] Use Postgres` */
export function formatPageLine(page: Standing & Pick<Summary, "title">, approvals: Approvals): string {
  return `${page.path} [${statusLabel(page, approvals)}] ${page.title}`;
}
