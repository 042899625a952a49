import { formatDiff } from "../diff.ts";
import type { Edit } from "../edits.ts";
import { inFile, ParseError, tryParse } from "../errors.ts";
import type { Seal } from "../pages/entry.ts";
import { parsePage, setFields } from "../pages/frontmatter.ts";
import { claimsApproval, classOf } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";
import { type Fields, wordOf } from "../yaml/values.ts";
import { approverFault, NotApproverError } from "./approvers.ts";
import { type Approval, approvalOf, seal, sealOf } from "./seal.ts";

/** A change to a page. `after` is without the new seal. */
export interface PageUpdate extends Edit {
  /** The person's yes approves this text. Otherwise a valid seal is carried over, with its approver and date. */
  approves?: boolean;
}

/** The person who would approve now, and what the home's config says about that. */
export interface Signer extends Approval {
  format: number;
  settings: Fields;
}

export interface Sealed {
  /** The state of the seal before the change. */
  was: Seal;
  action: "seal" | "carry over" | "unseal" | "none";
  /** What is written on a yes. */
  text: string | undefined;
}

/** A text's header and the state of its seal. One that cannot be read has neither. */
export function readSeal(path: string, text = ""): { state: Seal; fields: Fields } {
  const page = tryParse(() => parsePage(text));
  return page instanceof ParseError ? { state: "none", fields: {} } : { state: sealOf(path, page), fields: page.fields };
}

function isDraft(path: string, fields: Fields): boolean {
  const status = wordOf(fields, "status");
  return governedKind(path, wordOf(fields, "kind")) ? !claimsApproval(status) : classOf(status) === "unapproved";
}

/** The one rule for what a change does to a page's seal. `to` is where the page ends up, if it moves. */
export function settleSeal({ path, before, after, approves }: PageUpdate, signer: Signer, to = path): Sealed {
  const { state: was, fields } = readSeal(path, before);
  const changesScope = placeOf(path).scope !== placeOf(to).scope;
  if (after === undefined || (!approves && (was !== "valid" || (after === before && !changesScope))))
    return { was, action: "none", text: after };

  return inFile(path, () => {
    const earlier = was === "none" ? undefined : approvalOf(fields);
    const place = { path: to, format: signer.format };
    const losesSeal = isDraft(to, parsePage(after).fields);
    if (earlier && !approves && !changesScope && !losesSeal)
      return { was, action: "carry over", text: seal(after, earlier, place) };

    const fault = approverFault(signer.settings, signer.by, path) ?? approverFault(signer.settings, signer.by, to);
    if (fault) throw new NotApproverError(`${fault}, so cannot decide on ${to}. Ask one of them.`);
    if (losesSeal) return { was, action: "unseal", text: setFields(after, { approved: undefined }) };
    return { was, action: "seal", text: seal(after, { ...signer, ...(earlier && origin(earlier, fields, after)) }, place) };
  });
}

/** A later seal names the first, which dates the decision. A page that comes back from the past is decided anew. */
function origin({ by, at, via, first }: Approval, old: Fields, after: string): Pick<Approval, "first"> {
  if (isRevived(old, parsePage(after).fields)) return {};
  return { first: first ?? { by, at, ...(via && { via }) } };
}

export function isRevived(old: Fields, next: Fields): boolean {
  return classOf(wordOf(old, "status")) === "past" && classOf(wordOf(next, "status")) !== "past";
}

/** How a text differs from an approved one, but for the seal, which is no part of what is approved. */
export function diffSinceApproval(path: string, approved: string, text: string): string {
  if (approved === "") return formatDiff({ path, before: undefined, after: text });
  const seal = readSeal(path, text).fields.approved;
  const before = tryParse(() => setFields(approved, { approved: seal }));
  return formatDiff({ path, before: before instanceof ParseError ? approved : before, after: text });
}
