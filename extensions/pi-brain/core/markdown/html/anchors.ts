import { slugify } from "../../text.ts";

/** What follows a link's `#`, as pages are marked: `Setup#On Linux` → `setup/on-linux`. A block's `^id` stays. */
export function anchorOf(written: string): string {
  if (written.startsWith("^")) return written.toLowerCase();
  return written
    .split("#")
    .map((part) => slugify(part))
    .filter(Boolean)
    .join("/");
}

/** GitHub drops punctuation where `slugify` puts a dash, and a repeated heading ends in its number. */
const isSame = (mark: string, wanted: string): boolean => mark.replaceAll("-", "") === wanted.replaceAll("-", "");
const isRepeatOf = (mark: string, wanted: string): boolean => mark.replace(/-\d+$/, "") === wanted;

/** Which of a page's marks an anchor means, or -1. Each part of a nested one is looked for after the part before it. */
export function findAnchor(marks: readonly string[], anchor: string): number {
  let found = -1;
  for (const [depth, part] of anchor.split("/").entries()) {
    const after = (test: (mark: string) => boolean): number => marks.findIndex((mark, index) => index > found && test(mark));
    const exact = after((mark) => mark === part || (depth > 0 && isRepeatOf(mark, part)));
    found = exact === -1 ? after((mark) => isSame(mark, part)) : exact;
    if (found === -1) break;
  }
  return found;
}
