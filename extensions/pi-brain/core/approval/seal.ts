import { digestOf } from "../digest.ts";
import type { Seal } from "../pages/entry.ts";
import { type Page, parsePage, setFields } from "../pages/frontmatter.ts";
import { claimsApproval } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";
import { byCodePoint } from "../text.ts";
import { fieldOf, isFields, textOf, wordOf } from "../yaml/values.ts";

/** Who approved, and when, as an ISO 8601 time. */
export interface Approver {
  by: string;
  at: string;
}

const UNSEALED_KEYS = ["approved", "updated"];

/** Covers what a page says, and not how an editor saved it: key order, quoting, line ends and trailing spaces are free. */
function sealDigest({ fields, body }: Pick<Page, "fields" | "body">): string {
  const covered = Object.fromEntries(Object.entries(fields).filter(([key]) => !UNSEALED_KEYS.includes(key.toLowerCase())));
  const header = JSON.stringify(covered, (_key, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byCodePoint(a, b))) : value,
  );
  const lines = body.split("\n").map((line) => line.trimEnd());
  return `sha256:${digestOf(`${header}\n${lines.join("\n").replace(/^\n+/, "").trimEnd()}`)}`;
}

/** The seal's state. A suggestion claims nothing, whatever its status says, and other free pages may be sealed but need not be. */
export function sealOf(path: string, page: Page): Seal {
  const seal = fieldOf(page.fields, "approved");
  const matches = isFields(seal) && textOf(seal, "digest") === sealDigest(page);
  const status = wordOf(page.fields, "status");
  if (placeOf(path).suggestion) return matches && ["rejected", "closed"].includes(status) ? "valid" : "none";
  if (!governedKind(path, wordOf(page.fields, "kind"))) return matches ? "valid" : "none";
  if (!claimsApproval(status)) return "none";
  if (matches) return "valid";
  return isFields(seal) ? "broken" : "missing";
}

/** Writes the seal for exactly this text. Call it only on a person's yes. */
export function seal(text: string, { by, at }: Approver): string {
  return setFields(text, { approved: { by, at, digest: sealDigest(parsePage(text)) } });
}
