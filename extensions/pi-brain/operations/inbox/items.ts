import { randomInt } from "node:crypto";
import type { Amendment } from "../../core/edits.ts";
import { withoutForgotten } from "../../core/forgetting/marks.ts";
import { findItem, type InboxItem, itemId, openItems, resolveItem, type StoredItem } from "../../core/inbox/items.ts";
import { clip, localDate, oneLine } from "../../core/text.ts";
import { readInbox, readLog } from "../../store/branches/read.ts";
import type { Home } from "../../store/home/home.ts";
import { readHarvests, toHarvests } from "../../store/inbox/harvests.ts";
import type { Context } from "../context.ts";

/** A new item with today's date and a unique id. The id quotes the summary, so redact that first. */
export function newItem(context: Context, kind: string, scope: string, summary: string): InboxItem {
  const tag = randomInt(36 ** 6)
    .toString(36)
    .padStart(6, "0");
  return { id: itemId(summary, tag), date: localDate(context.now()), kind, scope, summary };
}

export function readOpenItems(home: Home): InboxItem[] {
  // Until the next write, the file may hold items that a merge brought back.
  return openItems(withoutForgotten(readInbox(home), readLog(home)).inbox);
}

/** `renew-the-tls-cert-k3f9x2 (2031-04-09, task, shop) Renew the TLS cert` */
export function formatItemLine({ id, date, kind, scope, summary }: InboxItem, limit: number): string {
  return `${id} (${[date, kind, scope].filter(Boolean).join(", ")}) ${clip(oneLine(summary.slice(0, limit * 2)), limit)}`;
}

/** The harvests that wait for the person. Work that runs unasked must not read them. */
export function readOpenHarvests({ actor }: Pick<Context, "actor">, home: Home): InboxItem[] {
  return actor === "person" || actor === "agent" ? openItems(readHarvests(home)) : [];
}

/** The item or the harvest with this id, and the change that closes it. */
export function findAnyItem(
  context: Context,
  home: Home,
  id: string,
): { item: StoredItem; isHarvest: boolean; close(outcome?: string): Amendment } {
  const isHarvest = readOpenHarvests(context, home).some((open) => open.id === id || open.id.endsWith(`-${id}`));
  const item = findItem(isHarvest ? readHarvests(home) : readInbox(home), id);
  const close = (outcome?: string): Amendment => resolveItem(item.id, localDate(context.now()), outcome);
  return { item, isHarvest, close: isHarvest ? (outcome) => toHarvests(close(outcome)) : close };
}
