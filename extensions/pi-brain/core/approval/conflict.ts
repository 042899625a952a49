import { ParseError, tryParse } from "../errors.ts";
import { parsePage } from "../pages/frontmatter.ts";
import { type Approval, approvalOf, sealDigest, sealOf } from "./seal.ts";

const CONFLICT = /^<{7} .*\r?\n([\s\S]*?)(?:^\|{7}.*\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7} .*\r?\n?/gm;

export interface SealedSide {
  text: string;
  approval: Approval;
}

/** Where a merge conflicts only because two clones approved the same text, both sides, the earlier approval first. */
export function sidesOfSealConflict(path: string, text: string): SealedSide[] | undefined {
  if (!/^<{7} /m.test(text)) return undefined;
  const sides = [text.replace(CONFLICT, "$1"), text.replace(CONFLICT, "$2")].flatMap((side) => {
    const page = tryParse(() => parsePage(side));
    if (side === text || page instanceof ParseError || sealOf(path, page) !== "valid") return [];
    const approval = approvalOf(page.fields);
    return approval ? [{ text: side, approval, digest: sealDigest(page) }] : [];
  });
  if (sides.length < 2 || sides[0]?.digest !== sides[1]?.digest) return undefined;
  return sides.sort((a, b) => Date.parse(a.approval.at) - Date.parse(b.approval.at));
}
