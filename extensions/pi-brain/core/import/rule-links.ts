import { posix } from "node:path";
import { linksIn } from "../markdown/links.ts";
import { inlineLinkAt } from "../markdown/patterns.ts";
import { applySplices, type Splice } from "../text.ts";

/** A rule's link to a file would lead nowhere from a home, so it becomes its label and the path from the repository's root. */
export function withPathsForLinks(statement: string, ruleFile: string): string {
  // Cursor writes `[name](mdc:path/from/root)`.
  const text = statement.replaceAll("](mdc:", "](/");
  const splices = linksIn(text).flatMap(({ target, start, wiki }): Splice[] => {
    if (wiki) return [{ start: wiki.from, end: wiki.from + wiki.written.length, text: wiki.label ?? `\`${target}\`` }];
    const opening = text.lastIndexOf("[", text.lastIndexOf("](", start));
    const from = opening - Number(text[opening - 1] === "!");
    const link = opening === -1 ? undefined : inlineLinkAt(text, from);
    if (!link || from + link.written.length <= start) return [];
    const path = target.startsWith("/") ? target.slice(1) : posix.join(posix.dirname(ruleFile), target);
    const isRepeat = path.endsWith(link.label.replaceAll("`", ""));
    return [{ start: from, end: from + link.written.length, text: isRepeat ? `\`${path}\`` : `${link.label} (\`${path}\`)` }];
  });
  return applySplices(text, splices);
}
