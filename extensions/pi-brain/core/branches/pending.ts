import { EMPTY_LOG } from "../home/log.ts";
import { CLOSES_BY_ID, EMPTY_INBOX, identityOf, parseInbox, resolveItems, type StoredItem } from "../inbox/items.ts";
import { INBOX, LOG, PENDING_INBOX, PENDING_LOG } from "../pages/paths.ts";
import { appendLines, plainText, splitLines } from "../text.ts";

// Hosts' merge buttons ignore `merge=union`, so two branches that add to one file would always conflict.
// A branch therefore writes each addition as a new, pending file, which readers fold in.

/** A file that everyone adds to. */
export interface SharedFile {
  path: string;
  /** The folder of its pending files. */
  folder: string;
  empty: string;
  /** The file's text with its pending files, oldest first, taken in. */
  fold(text: string, pending: readonly string[]): string;
  /** A pending file for what `after` adds to `before`. It is used only if folding it gives `after`. */
  addition(before: string, after: string): string;
}

const withText = (text: string, addition: string): string =>
  addition === "" ? text : appendLines(text, addition.replace(/\n$/, ""));

function textOfItems(text: string, items: readonly StoredItem[]): string {
  const lines = splitLines(plainText(text));
  return items.map(({ start, end }) => `\n${lines.slice(start, end).join("")}`).join("");
}

export const SHARED_INBOX: SharedFile = {
  path: INBOX,
  folder: PENDING_INBOX,
  empty: EMPTY_INBOX,
  fold(text, pending) {
    const all = pending.map(plainText).join("\n");
    const additions = all.replace(CLOSES_BY_ID, "");
    // A branch that is merged again after a squash brings back files that were folded in already.
    const known = new Set(parseInbox(text).map(identityOf));
    const fresh = parseInbox(additions).filter((item) => !known.has(identityOf(item)));
    const joined = withText(text, textOfItems(additions, fresh));
    const ids = new Set(parseInbox(joined).map(({ id }) => id));
    const closings = [...all.matchAll(CLOSES_BY_ID)].filter(([, , id = ""]) => ids.has(id));
    return [...Map.groupBy(closings, ([, resolved = ""]) => resolved)].reduce(
      (inbox, [resolved, lines]) =>
        resolveItems(
          lines.map(([, , id = ""]) => id),
          resolved,
        ).amend(inbox) ?? inbox,
      joined,
    );
  },
  addition(before, after) {
    const earlier = new Map(parseInbox(before).map((item) => [item.id, item]));
    const items = parseInbox(after);
    const closings = items
      .filter(({ id, resolved }) => resolved !== undefined && earlier.has(id) && earlier.get(id)?.resolved === undefined)
      .map(({ id, resolved }) => `- **resolved:** ${resolved} <!--closes ${id}-->\n`);
    return (
      closings.join("") +
      textOfItems(
        after,
        items.filter(({ id }) => !earlier.has(id)),
      )
    );
  },
};

export const SHARED_LOG: SharedFile = {
  path: LOG,
  folder: PENDING_LOG,
  empty: EMPTY_LOG,
  fold: (text, pending) => pending.map(plainText).reduce(withText, text),
  addition: (before, after) => plainText(after.slice(before.length)).trimStart(),
};

export const SHARED_FILES = [SHARED_INBOX, SHARED_LOG];

/** The shared file that a path is, or is a pending file of. */
export function sharedFileOf(path: string): SharedFile | undefined {
  return SHARED_FILES.find((file) => path === file.path || path.startsWith(`${file.folder}/`));
}

/** The pending file that turns `before` into `after`, unless the change does more than add. */
export function pendingFor(file: SharedFile, before: string, after: string): string | undefined {
  const addition = file.addition(before, after);
  return file.fold(before, [addition]) === after ? addition.trimStart() : undefined;
}
