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

/** A request about a page waits in the inbox. `wish` reads like "approve" or "mark it as retired". */
export async function queueRequests(
  context: Context,
  home: Home,
  paths: readonly string[],
  wish: string,
  cause: string,
): Promise<Outcome> {
  const { text: safeWish } = await redact(wish);
  await applyChanges(
    home,
    paths.map((path) => addRequest(context, path, `${path}: asked to ${safeWish}`)),
  );
  return { text: `Not approved: ${cause}`, data: { queued: paths }, exitCode: 2 };
}

function addRequest(context: Context, path: string, summary: string): Amendment {
  return addItemOnce(newItem(context, REQUEST_KIND, placeOf(path).scope || "org", summary));
}

/** Closes the requests about pages that a person has now decided on. */
export function closeRequests(context: Context, home: Home, paths: readonly string[], outcome: string): Amendment[] {
  return readOpenItems(home)
    .filter(({ kind, summary }) => kind === REQUEST_KIND && paths.some((path) => summary.startsWith(`${path}: `)))
    .map(({ id }) => resolveItem(id, localDate(context.now()), outcome));
}

/** Lets the open requests about pages follow them. Each is closed and made anew, since only added lines survive a merge. */
export function moveRequests(context: Context, home: Home, moves: ReadonlyMap<string, string>): Amendment[] {
  return (moves.size === 0 ? [] : readOpenItems(home)).flatMap((item) => {
    const { path = "", successor = "" } = parseRequest(item) ?? {};
    if (!moves.has(path) && !moves.has(successor)) return [];
    const to = moves.get(path) ?? path;
    const wish = item.summary.slice(path.length, item.summary.length - successor.length) + (moves.get(successor) ?? successor);
    return [resolveItem(item.id, localDate(context.now()), "asked anew after a move"), addRequest(context, to, to + wish)];
  });
}

/** What a queued request asks for. */
export function parseRequest({
  kind,
  summary,
}: InboxItem): { path: string; status?: string; reason?: string; successor?: string } | undefined {
  const [, path, wish = ""] = (kind === REQUEST_KIND && /^(wiki\/.+?\.(?:mdx?|markdown)): asked to (.*)$/s.exec(summary)) || [];
  if (!path) return undefined;
  const [, status, reason] = /^mark it as (\w+)(?:: (.*))?$/s.exec(wish) ?? [];
  const successor = /^supersede it with (.*)$/.exec(wish)?.[1];
  return { path, ...(status && { status }), ...(reason && { reason }), ...(successor && { successor }) };
}
