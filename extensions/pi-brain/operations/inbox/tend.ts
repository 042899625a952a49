import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import type { InboxItem } from "../../core/inbox/items.ts";
import { INBOX } from "../../core/pages/paths.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { count, joinLines } from "../../core/text.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { isPersonal, nearestHome } from "../home/personal.ts";
import { findAnyItem, formatItemLine, readOpenHarvests, readOpenItems } from "./items.ts";

/** The characters that summaries share. Every item is listed however long the queue is, only more briefly. */
const SUMMARY_BUDGET = 12_000;

export function listItems(context: Context): Outcome<{ items: InboxItem[] }> {
  const home = nearestHome(context);
  const personal = isPersonal(context, home);
  const harvests = readOpenHarvests(context, home);
  const items = [...readOpenItems(home), ...harvests];
  if (items.length === 0) return { text: `The ${personal ? "personal " : ""}inbox is empty.`, data: { items } };
  const limit = Math.max(60, Math.floor(SUMMARY_BUDGET / items.length));
  const isCut = items.some(({ summary }) => summary.length > limit);
  const text = joinLines(
    `${count(items.length, "open item")}${personal ? ` in the personal brain, ${home.root}` : ""}${isCut ? ` (whole text in ${INBOX})` : ""}:`,
    items.map((item) => `- ${formatItemLine(item, limit)}`),
    harvests.length > 0 &&
      "A harvest is on this machine only. `tend keep <id>` shares it with the team, and `tend resolve <id>` drops it.",
  );
  return { text, data: { items }, handoff: { skill: "brain-tend", request: text } };
}

/** Closes an item. A model that names none gets the list. */
export async function tend(context: Context, { id, outcome }: { id?: string; outcome?: string }): Promise<Outcome> {
  if (id === undefined && context.actor === "person") throw new BrainError("Missing the id. Usage: tend resolve <id> [outcome]");
  if (id === undefined) return listItems(context);
  const home = nearestHome(context);
  const { item, isHarvest, close } = findAnyItem(context, home, id.trim());
  if (item.resolved !== undefined) return { text: `${item.id} was already resolved (${item.resolved}).`, data: { id: item.id } };
  const { secrets, redacted } = await applyChanges(home, [
    close(outcome),
    ...(isHarvest ? [] : [logLine(context.now(), `resolve: ${item.id}`)]),
  ]);
  return { text: joinLines(`Resolved ${item.id}.`, redactionNotice(secrets, redacted)), data: { id: item.id } };
}
