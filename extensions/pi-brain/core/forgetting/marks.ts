import type { Amendment } from "../edits.ts";
import { lineMark, markOf } from "../home/log.ts";
import { copiesIn, identityOf, type StoredItem } from "../inbox/items.ts";
import { INBOX, LOG } from "../pages/paths.ts";
import { splitLines } from "../text.ts";

// A merge brings deleted lines back. So the log keeps a digest of each thing that was forgotten, by which any clone knows it.

export const FORGOTTEN = "[forgotten]";

const RECORD = /: forget: ([\da-f]{12})\b.*?(?:<!--([\da-f ]+)-->)?\r?$/gm;
/** How a line of the log names an item: by its tag in brackets, or by its id. */
const TAG_IN_LOG = /[-(]([a-z\d]{6})(?![\p{L}\d-])/gu;
const BLANKED = /^(- \*\*summary:\*\* ).*?( <!--\w{6}-->)?(\r?\n?)$/s;

const tagMark = (tag: string): string => markOf(`item ${tag}`);
const itemMark = (item: StoredItem): string => tagMark(identityOf(item) ?? `${item.id} ${item.summary}`);

/** How the log says that something was forgotten, without saying what it was. */
export const forgottenMark = (name: string): string => `forget: ${markOf(name)}`;

export const MARK = "forget: [0-9a-f]{12}";

/** The marks in a log. A name that was forgotten twice has two. */
export const marksIn = (log: string): string[] => log.match(new RegExp(MARK, "g")) ?? [];

/** The marks that are left when each of `earlier` has cancelled one. */
export function withoutEach(marks: readonly string[], earlier: readonly string[]): string[] {
  const left = [...marks];
  for (const mark of earlier) if (left.includes(mark)) left.splice(left.indexOf(mark), 1);
  return left;
}

/** The log's line for a forgetting that removes these items, and these other lines of the inbox and the log. */
export function forgettingLine(name: string, what: string, items: readonly StoredItem[], lines: readonly string[]): string {
  const marks = new Set([...items.map(itemMark), ...lines.map(lineMark)]);
  return `${forgottenMark(name)} (${what})${marks.size > 0 ? ` <!--${[...marks].join(" ")}-->` : ""}`;
}

/** The inbox and the log without anything that the log records as forgotten. */
export function withoutForgotten(inbox: string, log: string): { inbox: string; log: string } {
  const marks = new Set([...log.matchAll(RECORD)].flatMap(([, name = "", others = ""]) => [name, ...others.split(" ")]));
  if (marks.size === 0) return { inbox, log };
  const isGone = (line: string): boolean => marks.has(lineMark(line));
  const lines = splitLines(inbox);
  for (const item of copiesIn(inbox)) {
    // The first release recorded only the id.
    if (item.tag && marks.has(markOf(item.id))) marks.add(tagMark(item.tag));
    if (marks.has(itemMark(item))) lines.fill("", item.start - Number(lines[item.start - 1]?.trim() === ""), item.end);
  }
  const blanked = (line: string): string => (BLANKED.test(line) ? line.replace(BLANKED, `$1${FORGOTTEN}$2$3`) : "");
  const isAboutGone = (line: string): boolean => [...line.matchAll(TAG_IN_LOG)].some(([, tag = ""]) => marks.has(tagMark(tag)));
  return {
    inbox: lines.map((line) => (isGone(line) ? blanked(line) : line)).join(""),
    log: splitLines(log)
      .filter((line) => !isGone(line) && !isAboutGone(line))
      .join(""),
  };
}

/** The changes that take out again whatever forgotten text the two files hold. */
export function forgetAgain(inbox = "", log = ""): Amendment[] {
  const clean = withoutForgotten(inbox, log);
  return [
    ...(clean.inbox === inbox ? [] : [{ path: INBOX, amend: (text = "") => withoutForgotten(text, log).inbox, verbatim: true }]),
    ...(clean.log === log ? [] : [{ path: LOG, amend: (text = "") => withoutForgotten(inbox, text).log, verbatim: true }]),
  ];
}
