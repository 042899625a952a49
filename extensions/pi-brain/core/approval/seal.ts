import { digestOf } from "../digest.ts";
import type { Seal } from "../pages/entry.ts";
import { type Page, parsePage, setFields } from "../pages/frontmatter.ts";
import { claimsApproval } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";
import { byCodePoint, oneLine } from "../text.ts";
import { type Fields, fieldOf, isFields, textOf, wordOf } from "../yaml/values.ts";

/** Who approved, and when, as an ISO 8601 time. */
export interface Approver {
  by: string;
  at: string;
  /** `import` or `adoption`: the page was sealed in bulk, and had been decided before. */
  via?: string;
}

/** What a seal says of how a page came to be approved. */
export interface Approval extends Approver {
  /** The first approval, where this is a later one. */
  first?: Approver;
}

const UNSEALED_KEYS = ["approved", "updated"];

function approverIn(seal: Fields): Approver {
  const via = textOf(seal, "via");
  return { by: textOf(seal, "by"), at: textOf(seal, "at"), ...(via && { via }) };
}

/** What a page's seal says, whether or not it is valid. */
export function approvalOf(fields: Fields): Approval | undefined {
  const seal = fieldOf(fields, "approved");
  if (!isFields(seal)) return undefined;
  const first = fieldOf(seal, "first");
  return { ...approverIn(seal), ...(isFields(first) && { first: approverIn(first) }) };
}

export function isSameApproval(a: Approver | undefined, b: Approver | undefined): boolean {
  return a !== undefined && a.by === b?.by && a.at === b.at;
}

/** `by Ada on 2031-04-09`, or `at import, by Ada on 2031-04-09` */
export function formatApproval({ by, at, via }: Approver): string {
  return oneLine(`${via ? `at ${via}, ` : ""}by ${by || "someone"}${at && ` on ${at.slice(0, 10)}`}`);
}

/** The digest that a page's seal states, or "". */
export function statedDigest(fields: Fields): string {
  const seal = fieldOf(fields, "approved");
  return isFields(seal) ? textOf(seal, "digest") : "";
}

/** Covers what a page says, and not how an editor saved it: key order, quoting, line ends and trailing spaces are free. */
export function sealDigest({ fields, body }: Pick<Page, "fields" | "body">): string {
  const covered = Object.fromEntries(Object.entries(fields).filter(([key]) => !UNSEALED_KEYS.includes(key.toLowerCase())));
  const header = JSON.stringify(covered, (_key, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byCodePoint(a, b))) : value,
  );
  const trimmed = body.replace(/(?<![^\S\n])[^\S\n]+(?=\n)/g, "");
  return `sha256:${digestOf(`${header}\n${trimmed.replace(/^\n+/, "").trimEnd()}`)}`;
}

const scopeOf = (path: string): string => placeOf(path).scope.normalize("NFC");
const inScope = (digest: string, scope: string): string => `sha256:${digestOf(`${scope}\n${digest}`)}`;

/** A seal of format 2 has its scope in the digest. One of format 1 names its scope beside it, or holds in any. */
function holds(seal: Fields, path: string, page: Page): boolean {
  const [stated, digest, scope] = [textOf(seal, "digest"), sealDigest(page), scopeOf(path)];
  if (stated !== digest) return stated === inScope(digest, scope);
  return fieldOf(seal, "scope") === undefined || textOf(seal, "scope") === scope;
}

/** The seal's state. A suggestion claims nothing, whatever its status says, and other free pages may be sealed but need not be. */
export function sealOf(path: string, page: Page): Seal {
  const seal = fieldOf(page.fields, "approved");
  const matches = isFields(seal) && holds(seal, path, page);
  const status = wordOf(page.fields, "status");
  if (placeOf(path).suggestion) return matches && ["rejected", "closed"].includes(status) ? "valid" : "none";
  if (!governedKind(path, wordOf(page.fields, "kind"))) return matches ? "valid" : "none";
  if (!claimsApproval(status)) return "none";
  if (matches) return "valid";
  return isFields(seal) ? "broken" : "missing";
}

/** Writes the seal for exactly this text, at a path of a home of that format. Only `settleSeal` decides when. */
export function seal(text: string, { by, at, via, first }: Approval, place?: { path: string; format: number }): string {
  const digest = sealDigest(parsePage(text));
  const scope = scopeOf(place?.path ?? "");
  const proof: Fields = !place ? { digest } : place.format > 1 ? { digest: inScope(digest, scope) } : { scope, digest };
  return setFields(text, { approved: { by, at, ...(via && { via }), ...(first && { first: { ...first } }), ...proof } });
}
