import type { Approvals } from "../../core/approval/standing.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { KINDS, needsApproval } from "../../core/pages/kinds.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";

const GOVERNED = KINDS.filter(needsApproval).map(({ name }) => `'${name}'`);

/** A page is approved only after those that it rests on. */
const LATER_KINDS = ["bet", "record"];

/** The pages that wait for a person: suggestions, draft commitments and records, and false claims of approval. */
export function waitingPages(catalog: Catalog, approvals: Approvals): Summary[] {
  const unapproved = `status IN ('draft', 'suggested') AND (kind IN (${GOVERNED}) OR path GLOB '*/ai-suggestions/*') AND path NOT GLOB '*/_archive/*'`;
  const unsealed = approvals === "required" ? "seal IN ('missing', 'broken')" : "false";
  return catalog
    .summaries(`type = 'page' AND (${unapproved} OR ${unsealed})`)
    .sort((a, b) => LATER_KINDS.indexOf(a.kind) - LATER_KINDS.indexOf(b.kind));
}
