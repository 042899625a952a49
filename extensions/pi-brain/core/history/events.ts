import { type Approver, approvalOf, statedDigest } from "../approval/seal.ts";
import { diffSinceApproval } from "../approval/sealing.ts";
import { describePage } from "../catalog/describe.ts";
import { readDate } from "../dates.ts";
import type { Entry } from "../pages/entry.ts";
import { claimsApproval, classOf } from "../pages/kinds.ts";
import { plainText } from "../text.ts";
import { textOf } from "../yaml/values.ts";
import type { Version } from "./versions.ts";

export interface PageEvent {
  /** YYYY-MM-DD */
  date: string;
  by: string;
  /** Such as `drafted`, `approved`, `edited`, `approved again`, `moved`, or a status such as `superseded`. */
  event: string;
  /** `null` for what is not committed yet. */
  commit: string | null;
  /** For a move, the path before it. */
  from?: string;
  /** For a seal that was given in bulk, `import` or `adoption`. */
  via?: string;
  /** For an approval, what it changed since the one before. */
  diff?: string;
}

const NOT_FOUND = "The approved text cannot be found.";

/** A page's life, from its versions, the oldest first. A seal says who approved and when; git says the rest. */
export function eventsOf(versions: readonly Version[], { withDiffs = false, isCutShort = false } = {}): PageEvent[] {
  const events: PageEvent[] = [];
  const seals = new Set<string>();
  let previous: { page: Entry; text: string } | undefined;
  let approvedText = "";
  let decidedAs = "";
  for (const { path, text, commit = null, by, at, isMerge } of versions) {
    const add = (event: string, more: Partial<PageEvent> = {}): void => {
      events.push({ date: at.slice(0, 10), by, event, commit, ...more });
    };
    if (text === undefined) {
      add("deleted");
      continue;
    }
    const page = describePage(path, text);
    const approval = page.seal === "none" ? undefined : approvalOf(page.fields);
    const isNewSeal = approval !== undefined && !seals.has(keyOf(approval));
    if (!previous && !isCutShort)
      add(page.fields.imported_from ? "imported" : "drafted", { date: firstDay(page, at, approval?.first ?? approval) });
    if (previous && previous.page.path !== path) add("moved", { from: previous.page.path });

    if (isNewSeal) {
      // A page may be approved twice before a commit, or in commits that were squashed. Then only the seal knows of the first.
      if (approval.first && seals.size === 0 && !isCutShort) {
        add("approved", { ...givenBy(approval.first), ...(withDiffs && { diff: NOT_FOUND }) });
        seals.add(keyOf(approval.first));
      }
      const isNewStatus = classOf(page.status) !== "in force" && page.status !== decidedAs && classOf(page.status);
      add(isNewStatus ? page.status : seals.size > 0 || approval.first ? "approved again" : "approved", {
        ...givenBy(approval),
        ...(withDiffs && { diff: page.seal === "valid" ? diffSinceApproval(path, approvedText, text) : NOT_FOUND }),
      });
      if (page.seal === "broken") add("edited");
      seals.add(keyOf(approval));
      decidedAs = page.status;
    } else if (previous && !isMerge && plainText(previous.text) !== plainText(text)) add(nameOfEdit(previous.page, page));
    else if (!previous && page.seal === "missing") add(`marked ${page.status}`);

    if (page.seal === "valid") approvedText = text;
    previous = { page, text };
  }
  return events;
}

const keyOf = ({ by, at }: Approver): string => `${at} ${by}`;

const givenBy = ({ by, at, via }: Approver): Partial<PageEvent> => ({ date: at.slice(0, 10), by, ...(via && { via }) });

/** A page is often approved before its first commit. */
function firstDay({ fields }: Entry, committed: string, approval: Approver | undefined): string {
  const created = fields.imported_from ? undefined : readDate(textOf(fields, "created"));
  return [created, approval?.at, committed].flatMap((time) => time?.slice(0, 10) || []).sort()[0] ?? "";
}

/** A change that gave no new approval. */
function nameOfEdit(old: Entry, page: Entry): string {
  if (page.seal === "valid" && old.seal !== "valid") return "restored";
  if (page.seal === "valid" && statedDigest(old.fields) !== statedDigest(page.fields))
    return old.status === page.status ? "tidied" : page.status;
  if (old.status === page.status || page.status === "") return "edited";
  return claimsApproval(page.status) || old.seal !== "none" ? `marked ${page.status}` : "edited";
}
