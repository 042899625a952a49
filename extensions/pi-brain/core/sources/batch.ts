import type { Amendment } from "../edits.ts";
import { addItem, type InboxItem, parseInbox } from "../inbox/items.ts";
import { INBOX } from "../pages/paths.ts";
import { appendLines, splitLines } from "../text.ts";

/** Adds an item's text to the open item of its kind. If none is open, it becomes that item. */
export function addToBatch(item: InboxItem): Amendment {
  return {
    path: INBOX,
    amend(inbox) {
      const open = parseInbox(inbox ?? "").findLast(({ kind, resolved }) => kind === item.kind && resolved === undefined);
      if (!inbox || !open) return addItem(item).amend(inbox);
      // The earlier pi-brain's batch has no tag for its lines to end in.
      const tag = /-([a-z\d]{6})$/.exec(open.id)?.[1];
      const added = item.summary.split(/\r\n|\r|\n/).map((line) => `  ${line}${tag ? ` <!--${tag}-->` : ""}`);
      const lines = splitLines(inbox);
      return appendLines(lines.slice(0, open.end).join(""), added.join("\n")) + lines.slice(open.end).join("");
    },
  };
}
