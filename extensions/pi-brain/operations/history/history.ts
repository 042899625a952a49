import { localTime } from "../../core/dates.ts";
import { BrainError } from "../../core/errors.ts";
import { eventsOf, type PageEvent } from "../../core/history/events.ts";
import { type Version, withCopies } from "../../core/history/versions.ts";
import { joinLines, oneLine, plainText } from "../../core/text.ts";
import { uncommittedApprovals } from "../../store/approval/copies.ts";
import { modifiedAt } from "../../store/disk/files.ts";
import { authorName } from "../../store/git/repository.ts";
import { isShallow } from "../../store/history/revisions.ts";
import { committedVersions } from "../../store/history/versions.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { pathOfPage } from "../pages/locate.ts";

export interface History {
  events: PageEvent[];
  /** The clone is shallow, and the page's earlier life is not in it. */
  shallow?: true;
}

/** A page's life, the oldest event first. With `diff`, each approval has its changes. */
export async function historyOf(context: Context, home: Home, path: string, diff = false): Promise<History> {
  const text = readHomeBytes(home, path)?.toString();
  const [committed, by, shallow] = await Promise.all([
    committedVersions(home, path, text),
    authorName(home.root),
    isShallow(home.root),
  ]);
  const versions: Version[] = committed.toReversed();
  const [newest] = committed;
  // Of a forgotten page, only its deletion is left.
  if (text === undefined && committed.every((version) => version.text === undefined))
    throw new BrainError(`No page at ${path}, now or in the home's history. \`list\` shows the pages.`);
  if (newest?.path !== path || plainText(newest.text ?? "") !== plainText(text ?? ""))
    versions.push({ path, text, by, at: localTime(new Date(modifiedAt(`${home.root}/${path}`) ?? context.now())) });
  const isCutShort = shallow && newest !== undefined && committed.at(-1)?.parent === undefined;
  const events = eventsOf(withCopies(versions, path, uncommittedApprovals(home, path)), { withDiffs: diff, isCutShort });
  return { events, ...(isCutShort && { shallow: true }) };
}

function formatEvent({ date, by, event, commit, from, via, diff }: PageEvent): string {
  const what = `${event}${from ? ` from ${from}` : ""}${via ? ` at ${via},` : ""}`;
  return joinLines(
    `${date} ${oneLine(what)} by ${oneLine(by)} (${commit?.slice(0, 7) ?? "uncommitted"})`,
    diff?.replace(/^/gm, "  "),
  );
}

export async function history(context: Context, input: { path: string; diff?: boolean }): Promise<Outcome<History>> {
  const home = requireHome(context);
  const path = pathOfPage(context, home, input.path);
  const data = await historyOf(context, home, path, input.diff);
  const missing = data.shallow && "This clone is shallow, so earlier events are missing. `git fetch --unshallow` brings them.";
  return { text: joinLines(`The history of ${path}:`, missing, data.events.map(formatEvent)), data };
}
