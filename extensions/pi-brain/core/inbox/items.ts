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
  /** The end of its id, if its lines carry that. Items of the earlier tool, and those typed by hand, have none. */
  tag?: string;
  /** The item's 0-based lines in the file, `end` excluded. */
  start: number;
  end: number;
}

const FIELD = /^[-*] \*\*(kind|scope|summary|resolved)(?::\*\*|\*\*:) ?(.*)$/is;
const HEADING = /^\uFEFF?(?:### |## Archived\b)/i;
const TAG = / <!--([a-z\d]{6})-->\s*$/;
/** An item that is only a heading has no inside, so a merge may put a new item between it and the line that closes it. */
export const CLOSES_BY_ID = /^- \*\*resolved:\*\* (.*) <!--closes (\S+)-->$/gm;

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

const tagOn = (line: string): string | undefined => (line.includes("<!--") ? TAG.exec(line.slice(-200))?.[1] : undefined);

/**
 * Every copy of every item, in the file's order. Merging a branch again after it was squashed repeats its items,
 * whole or without their headings; such a stray run of lines is a copy of the item whose tag it carries.
 */
export function copiesIn(text: string): StoredItem[] {
  const lines = text.split(/\r?\n/);
  const owners = new Map(lines.flatMap((line) => (HEADING.test(line) ? [[/-(\w{6}) \(/.exec(line)?.[1], line] as const] : [])));
  const starts: { at: number; heading: string; isStray?: true }[] = [];
  let hasSummary = false;
  for (const [index, line] of lines.entries()) {
    const tag = tagOn(line);
    const owner = tag && owners.get(tag);
    const opensSummary = line.startsWith("- **summary:**");
    if (HEADING.test(line)) {
      starts.push({ at: index, heading: line });
      hasSummary = false;
    } else if (owner && (!starts.at(-1)?.heading.includes(`-${tag} (`) || (opensSummary && hasSummary))) {
      let at = index;
      for (const key of ["scope", "kind", "resolved"]) if (lines[at - 1]?.startsWith(`- **${key}:**`)) at--;
      starts.push({ at, heading: owner, isStray: true });
    }
    hasSummary ||= opensSummary;
  }
  return starts.flatMap(({ at, heading, isStray }, index) => {
    const first = isStray ? at : at + 1;
    return heading.includes("###") ? parseItem(heading, lines.slice(first, starts[index + 1]?.at), at, first) : [];
  });
}

/** What the copies of an item have in common. Without a date, the same words are another item. */
export function identityOf({ tag, id, date, summary }: StoredItem): string | undefined {
  return tag ?? (date ? `${id} ${date} ${summary}` : undefined);
}

/** Every item, open or resolved, oldest first. Ids that repeat in an older home get `-2`, `-3` and so on. */
export function parseInbox(text: string): StoredItem[] {
  const closed = new Map(Array.from(text.matchAll(CLOSES_BY_ID), ([, resolved, id]) => [id, resolved]));
  const repeats = new Map<string, number>();
  const items = new Map<string | StoredItem, StoredItem>();
  for (const copy of copiesIn(text)) {
    const identity = identityOf(copy) ?? copy;
    const first = items.get(identity) ?? copy;
    // A merge may also cut a copy short.
    if (copy.summary.length > first.summary.length) first.summary = copy.summary;
    if (copy.resolved !== undefined) first.resolved ??= copy.resolved;
    items.set(identity, first);
  }
  return Array.from(items.values(), (item) => {
    let id = item.id;
    for (let repeat = repeats.get(id) ?? 1; repeats.has(id); id = `${item.id}-${repeat}`) repeats.set(item.id, ++repeat);
    repeats.set(id, 1);
    const resolved = item.resolved ?? closed.get(id);
    return { ...item, id, ...(resolved !== undefined && { resolved }) };
  });
}

function parseItem(heading: string, lines: string[], start: number, first: number): StoredItem {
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
    end: first + lines.length,
  };

  const summary: string[] = [];
  let inSummary = false;
  for (const line of lines.filter((line) => line.search(CLOSES_BY_ID) === -1)) {
    const tag = TAG.exec(line.slice(-200));
    const isTagged = tag !== null && id.endsWith(tag[1] ?? "");
    if (isTagged) item.tag = id.slice(-6);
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

/** Adds each item unless an open one already says the same. */
export function addItemsOnce(items: readonly InboxItem[]): Amendment {
  return {
    path: INBOX,
    amend(text) {
      const said = new Set(openItems(text ?? "").map(({ summary }) => summary));
      const fresh = items.filter(({ summary }) => !said.has(summary));
      return fresh.length === 0 ? text : appendLines(text ?? EMPTY_INBOX, fresh.map(formatItem).join("\n"));
    },
  };
}

export const addItemOnce = (item: InboxItem): Amendment => addItemsOnce([item]);

/** Closing only inserts a line. A merge can bring deleted lines back, but it never drops an inserted one. */
export function resolveItems(ids: readonly string[], date: string, outcome = ""): Amendment {
  return {
    path: INBOX,
    amend(text) {
      if (ids.length === 0) return text;
      const byId = new Map(parseInbox(text ?? "").map((item) => [item.id, item]));
      const lines = splitLines(text ?? "");
      for (const item of new Set(ids.map((id) => byId.get(id) ?? findItem(text ?? "", id)))) {
        if (item.resolved !== undefined) continue;
        const above = item.start + Number(lines[item.start + 1]?.trim() === "" && item.end > item.start + 2);
        const mark = item.end === item.start + 1 ? ` <!--closes ${item.id}-->` : "";
        const line = `- **resolved:** ${[date, oneLine(outcome)].filter(Boolean).join(": ")}${mark}\n`;
        lines[above] += withLineEndsOf(lines[0] ?? "", lines[above]?.endsWith("\n") ? line : `\n${line}`);
      }
      return lines.join("");
    },
  };
}

export const resolveItem = (id: string, date: string, outcome = ""): Amendment => resolveItems([id], date, outcome);
