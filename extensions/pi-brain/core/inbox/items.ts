import type { Amendment } from "../edits.ts";
import { BrainError } from "../errors.ts";
import { INBOX } from "../pages/paths.ts";
import { appendLines, oneLine, slugify, splitLines, withLineEndsOf } from "../text.ts";

export const EMPTY_INBOX =
  "---\nkind: inbox\n---\n\n# Inbox\n\nNotes that wait to be digested. `pi-brain tend` lists the open ones.\n";

export interface InboxItem {
  id: string;
  date: string;
  kind: string;
  scope: string;
  summary: string;
}

export interface StoredItem extends InboxItem {
  /** Set once the item is closed: the date, then the outcome if there was one. */
  resolved?: string;
  /** The item's 0-based lines in the file, `end` excluded. */
  start: number;
  end: number;
}

const FIELD = /^[-*] \*\*(kind|scope|summary|resolved)(?::\*\*|\*\*:) ?(.*)$/is;
const TAG = / <!--([a-z\d]{6})-->\s*$/;
/** An item that is only a heading has no inside, so a merge may put a new item between it and the line that closes it. */
const CLOSES_BY_ID = /^- \*\*resolved:\*\* (.*) <!--closes (\S+)-->$/s;

/** An id that reads like the note. `tag` is six random letters or digits, which make it unique across clones. */
export function itemId(summary: string, tag: string): string {
  return `${slugify(summary, 36) || "capture"}-${tag}`;
}

/**
 * git's union merge interleaves two new items that end alike or share four lines in a row.
 * Ending every line of the note with the item's tag rules both out.
 */
function formatItem({ id, date, kind, scope, summary }: InboxItem): string {
  const lines = summary.split(/\r\n|\r|\n/).map((line) => `${line} <!--${id.slice(-6)}-->`);
  return `\n### ${id} (${date})\n\n- **kind:** ${oneLine(kind)}\n- **scope:** ${oneLine(scope)}\n- **summary:** ${lines.join("\n  ")}`;
}

/** Every item, open or resolved, oldest first. Ids that repeat in an older home get `-2`, `-3` and so on. */
export function parseInbox(text: string): StoredItem[] {
  const lines = text.split(/\r?\n/);
  const headings = lines.flatMap((line, index) => (/^\uFEFF?(?:### |## Archived\b)/i.test(line) ? [index] : []));
  const closed = new Map(lines.map((line) => CLOSES_BY_ID.exec(line)).flatMap((found) => (found ? [[found[2], found[1]]] : [])));
  const copies = new Map<string, number>();
  return headings.flatMap((start, index) => {
    if (!/^\uFEFF?###/.test(lines[start] ?? "")) return [];
    const item = parseItem(lines.slice(start, headings[index + 1]), start);
    let id = item.id;
    for (let copy = copies.get(id) ?? 1; copies.has(id); id = `${item.id}-${copy}`) copies.set(item.id, ++copy);
    copies.set(id, 1);
    const resolved = item.resolved ?? closed.get(id);
    return [{ ...item, id, ...(resolved !== undefined && { resolved }) }];
  });
}

function parseItem([heading = "", ...lines]: string[], start: number): StoredItem {
  while (lines.at(-1)?.trim() === "") lines.pop();
  const title = heading.slice(heading.indexOf(" ") + 1).trim();
  const date = /\(([^()]{0,40}\d[^()]{0,40})\)$/.exec(title);
  const name = title.slice(0, date?.index).trim();
  const id = /^\S+$/.test(name) ? name : slugify(name, 48) || "capture";
  const item: StoredItem = {
    id,
    date: date?.[1] ?? "",
    kind: "task",
    scope: "brain",
    summary: "",
    start,
    end: start + 1 + lines.length,
  };

  const summary: string[] = [];
  let inSummary = false;
  for (const line of lines.filter((line) => !CLOSES_BY_ID.test(line))) {
    const tag = TAG.exec(line.slice(-200));
    const isTagged = tag !== null && id.endsWith(tag[1] ?? "");
    const content = isTagged ? line.slice(0, -tag[0].length) : line;
    const [, key = "", value = ""] = FIELD.exec(content) ?? [];
    const field = key.toLowerCase();
    if (field === "resolved") item.resolved ??= value.trim();
    else if ((field === "kind" || field === "scope") && !inSummary)
      item[field] = field === "kind" ? value.trim().toLowerCase() : value.trim();
    else if (field === "summary" && !inSummary) {
      inSummary = true;
      summary.push(value);
    } else summary.push(isTagged ? content.replace(/^ {1,2}/, "") : content);
  }
  // A heading typed by hand may be the whole note.
  item.summary = summary.join("\n").trim() || name;
  return item;
}

export function openItems(text: string): InboxItem[] {
  return parseInbox(text)
    .filter((item) => item.resolved === undefined)
    .map(({ id, date, kind, scope, summary }) => ({ id, date, kind, scope, summary }));
}

/** The item with this id, or the only one whose id starts or ends with it. */
export function findItem(text: string, id: string): StoredItem {
  const items = parseInbox(text);
  const exact = items.find((item) => item.id === id);
  const partial = id.length < 4 ? [] : items.filter((item) => item.id.startsWith(id) || item.id.endsWith(`-${id}`));
  const item = exact ?? (partial.length === 1 ? partial[0] : undefined);
  if (item) return item;
  throw new BrainError(`${partial.length > 1 ? "More than one" : "No"} inbox item has the id "${id}". \`tend\` lists the ids.`);
}

export function addItem(item: InboxItem): Amendment {
  return { path: INBOX, amend: (text = EMPTY_INBOX) => appendLines(text, formatItem(item)) };
}

/** Adds an item unless an open one already says the same. */
export function addItemOnce(item: InboxItem): Amendment {
  return {
    path: INBOX,
    amend: (text) => (openItems(text ?? "").some(({ summary }) => summary === item.summary) ? text : addItem(item).amend(text)),
  };
}

/** Closing only inserts a line. A merge can bring deleted lines back, but it never drops an inserted one. */
export function resolveItem(id: string, date: string, outcome = ""): Amendment {
  return {
    path: INBOX,
    amend(text = "") {
      const item = findItem(text, id);
      if (item.resolved !== undefined) return text;
      const lines = splitLines(text);
      const at = item.start + (lines[item.start + 1]?.trim() === "" && item.end > item.start + 2 ? 2 : 1);
      const mark = item.end === item.start + 1 ? ` <!--closes ${item.id}-->` : "";
      const line = `- **resolved:** ${[date, oneLine(outcome)].filter(Boolean).join(": ")}${mark}\n`;
      const head = lines.slice(0, at).join("");
      return head + withLineEndsOf(text, head.endsWith("\n") ? line : `\n${line}`) + lines.slice(at).join("");
    },
  };
}

/** The inbox without one item. Only forgetting removes items. */
export function removeItem(text: string, { start, end }: StoredItem): string {
  const lines = splitLines(text);
  const from = lines[start - 1]?.trim() === "" ? start - 1 : start;
  return lines.toSpliced(from, end - from).join("");
}
