import type { Amendment } from "../../core/edits.ts";
import { addItemOnce, type InboxItem, resolveItem } from "../../core/inbox/items.ts";
import { placeOf } from "../../core/pages/paths.ts";
import { redact } from "../../core/secrets/redact.ts";
import { localDate } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { newItem, readOpenItems } from "../inbox/items.ts";

const REQUEST_KIND = "approval";

/** With nobody to ask, a request about a page waits in the inbox. `wish` reads like "approve" or "mark as retired". */
export async function queueRequests(context: Context, home: Home, paths: readonly string[], wish: string): Promise<Outcome> {
  const { text: safeWish } = await redact(wish);
  const requests = paths.map((path) =>
    addItemOnce(newItem(context, REQUEST_KIND, placeOf(path).scope || "org", `${path}: asked to ${safeWish}`)),
  );
  await applyChanges(home, requests);
  const next =
    context.actor === "person"
      ? "To decide now, run it in a terminal or pass --yes."
      : "The person can decide with /brain:review.";
  return {
    text: `Not approved: there is nobody to ask here, so the request is in the inbox. ${next}`,
    data: { queued: paths },
    exitCode: 2,
  };
}

/** Closes the requests about pages that a person has now decided on. */
export function closeRequests(context: Context, home: Home, paths: readonly string[], outcome: string): Amendment[] {
  return readOpenItems(home)
    .filter(({ kind, summary }) => kind === REQUEST_KIND && paths.some((path) => summary.startsWith(`${path}: `)))
    .map(({ id }) => resolveItem(id, localDate(context.now()), outcome));
}

/** What a queued request asks for. */
export function parseRequest({
  kind,
  summary,
}: InboxItem): { path: string; status?: string; reason?: string; successor?: string } | undefined {
  const [, path, wish = ""] = (kind === REQUEST_KIND && /^(wiki\/.+?\.md): asked to (.*)$/s.exec(summary)) || [];
  if (!path) return undefined;
  const [, status, reason] = /^mark it as (\w+)(?:: (.*))?$/s.exec(wish) ?? [];
  const successor = /^supersede it with (.*)$/.exec(wish)?.[1];
  return { path, ...(status && { status }), ...(reason && { reason }), ...(successor && { successor }) };
}
