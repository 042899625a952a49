import { posix } from "node:path";
import { approvalOf, statedDigest } from "../approval/seal.ts";
import { readSeal } from "../approval/sealing.ts";
import { describePage } from "../catalog/describe.ts";
import { bodyOf } from "../markdown/split.ts";
import { plainText } from "../text.ts";

/** A page as one commit, or the disk, holds it. */
export interface Version {
  path: string;
  /** Absent where the page was deleted. */
  text: string | undefined;
  /** Absent for what is not committed. */
  commit?: string;
  by: string;
  at: string;
  isMerge?: boolean;
}

interface Text {
  path: string;
  text: string;
}

const MIN_SHARED_PROSE = 0.5;

/** Headings and comments come from the template, so they say nothing about which page this is. */
const proseOf = (text: string): string[] => bodyOf(text).match(/^(?!#|<!--)\S.*/gm) ?? [];

/**
 * Which of the pages that went as this one came is the same page. git's own guess goes by shared bytes,
 * which takes short pages from one template for each other, and loses one whose seal is half of it.
 */
export function formerSelf(page: Text, gone: readonly Text[]): string | undefined {
  if (gone.length === 0) return undefined;
  const own = describePage(page.path, page.text);
  const prose = new Set(proseOf(page.text));
  const scored = gone.map(({ path, text }) => {
    const { title, fields } = describePage(path, text);
    const lines = proseOf(text);
    const signs = [
      statedDigest(fields) !== "" && statedDigest(fields) === statedDigest(own.fields),
      title === own.title,
      posix.basename(path) === posix.basename(page.path),
    ];
    const shared = lines.filter((line) => prose.has(line)).length / Math.max(lines.length, prose.size, 3);
    return { path, score: signs.filter(Boolean).length + shared };
  });
  return scored.filter(({ score }) => score >= MIN_SHARED_PROSE).sort((a, b) => b.score - a.score)[0]?.path;
}

/** Puts the approved texts that were edited before any commit in their places among the versions, the oldest first. */
export function withCopies(versions: readonly Version[], path: string, copies: readonly string[]): Version[] {
  const all = [...versions];
  for (const text of copies) {
    const { by = "", at = "" } = approvalOf(readSeal(path, text).fields) ?? {};
    if (all.some((version) => plainText(version.text ?? "") === plainText(text))) continue;
    // The first version that carries this seal or a later one, else the one on disk.
    const next = all.findIndex((version) => {
      const sealedAt = approvalOf(readSeal(version.path, version.text).fields)?.at;
      return sealedAt ? Date.parse(sealedAt) >= Date.parse(at) : !version.commit;
    });
    all.splice(next === -1 ? all.length : next, 0, { path: all[next]?.path ?? path, text, by, at });
  }
  return all;
}
