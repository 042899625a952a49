import { formatDiff } from "../diff.ts";
import type { Edit } from "../edits.ts";
import { inFile, ParseError, tryParse } from "../errors.ts";
import type { Seal } from "../pages/entry.ts";
import { parsePage, setFields } from "../pages/frontmatter.ts";
import { claimsApproval, classOf } from "../pages/kinds.ts";
import { governedKind } from "../pages/paths.ts";
import { wordOf } from "../yaml/values.ts";
import { type Approver, seal, sealOf } from "./seal.ts";

/** A change to a page. `after` is without the new seal. */
export interface PageUpdate extends Edit {
  /** The person's yes approves this text. Otherwise the page is sealed anew only if its seal was valid. */
  approves?: boolean;
}

export interface Sealed {
  /** The state of the seal before the change. */
  was: Seal;
  action: "seal" | "unseal" | "none";
  /** What is written on a yes. */
  text: string | undefined;
  /** What the person must read before that yes. */
  shown: string;
}

function isDraft(path: string, text: string): boolean {
  const { fields } = parsePage(text);
  const status = wordOf(fields, "status");
  return governedKind(path, wordOf(fields, "kind")) ? !claimsApproval(status) : classOf(status) === "unapproved";
}

/** The one rule for what a change does to a page's seal. `to` is where the page ends up, if it moves. */
export function settleSeal({ path, before, after, approves }: PageUpdate, approver: Approver, to = path): Sealed {
  const old = tryParse(() => parsePage(before ?? ""));
  const was = old instanceof ParseError ? "none" : sealOf(path, old);
  const diff = (text: string): string => (text === before ? "" : formatDiff({ path: to, before, after: text }));
  if (after === undefined) return { was, action: "none", text: after, shown: `Removes ${path}` };
  if (!approves && (was !== "valid" || after === before)) return { was, action: "none", text: after, shown: diff(after) };
  if (inFile(path, () => isDraft(to, after))) {
    const text = setFields(after, { approved: undefined });
    return { was, action: "unseal", text, shown: diff(text) };
  }
  // A diff alone would seal text that nobody was shown, unless the rest was approved before.
  const shown = was === "valid" ? diff(after) : `=== ${to}\n${after}`;
  return { was, action: "seal", text: inFile(path, () => seal(after, approver)), shown };
}
