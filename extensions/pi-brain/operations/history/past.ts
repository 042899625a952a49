import { readDate } from "../../core/dates.ts";
import { BrainError } from "../../core/errors.ts";
import { count, joinLines } from "../../core/text.ts";
import { readStatus } from "../../store/git/status.ts";
import { type Commit, commitAtTime, emptyTree, findCommit, isShallow, repositoryOf } from "../../store/history/revisions.ts";
import { withHomeAt } from "../../store/history/snapshot.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import type { Context, Outcome } from "../context.ts";

const UNSHALLOW = "`git fetch --unshallow` brings the rest";

/** A commit of the home, and the day that was asked about, on which a waiver may have expired since the commit. */
interface Moment extends Commit {
  day: string;
}

const atItsDate = (commit: Commit): Moment => ({ ...commit, day: commit.at.slice(0, 10) });

/** Runs a reading operation on the home as it was at a commit or a date, and says above its answer which state that is. */
export async function readPast<Data extends object>(
  context: Context,
  home: Home,
  at: string,
  read: (then: Home) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  const repository = await repositoryOf(home.root);
  if (!repository) throw new BrainError(`${home.root} is not in a git repository, so it has no past to read. Leave out --at.`);
  const commit = await commitMeantBy(context, home, repository, at.trim());
  const id = commit?.id ?? (await emptyTree(home.root));
  const [{ entries }, outcome] = await Promise.all([
    readStatus(home.root, ["wiki", "sources"]),
    withHomeAt(home, { commit: id, date: commit?.day ?? "" }, read),
  ]);
  const state = commit
    ? `As of commit ${commit.id.slice(0, 7)}, of ${commit.at.slice(0, 10)}.`
    : `The home had no commit yet at ${at}.`;
  const uncommitted = entries.length > 0 ? ` Left out: uncommitted changes to ${count(entries.length, "file")}.` : "";
  return {
    ...outcome,
    text: joinLines(state + uncommitted, outcome.text),
    data: {
      ...outcome.data,
      at: { commit: commit?.id ?? null, date: commit?.at.slice(0, 10) ?? null, uncommitted: entries.length },
    },
  };
}

/** The home's commit, or `undefined` for a time before its first. A name is looked for in the code first, as git would here. */
async function commitMeantBy({ cwd, env }: Context, home: Home, repository: string, at: string): Promise<Moment | undefined> {
  if (/^\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?$/.test(at)) return commitAtDate(home, at);
  const [here, repositoryHere] = await Promise.all([findCommit(cwd, at), cwd === home.root ? repository : repositoryOf(cwd)]);
  if (here) return repositoryHere === repository ? atItsDate(here) : commitAtDate(home, here.at);
  const own = await findCommit(home.root, at);
  if (own) return atItsDate(own);
  if (/^[\da-f]{7,}$/i.test(at))
    for (const folder of (await findRepositories(home, cwd, env)).folders.values()) {
      const linked = await findCommit(folder, at);
      if (linked) return commitAtDate(home, linked.at);
    }
  const day = !/^[\da-f]{9,}$/.test(at) && (readDate(at) ?? lastDayOf(at));
  if (day) return commitAtDate(home, day);
  const isCut = (await isShallow(cwd)) || (await isShallow(home.root));
  throw new BrainError(
    `"${at}" is no commit here or in the home, and no date such as 2031-04-09.${isCut ? ` The clone is shallow: ${UNSHALLOW}.` : ""}`,
  );
}

/** Of a month or a year. */
function lastDayOf(period: string): string | undefined {
  const [, year, month = 12] = /^((?:19|20)\d\d)(?:-(0[1-9]|1[0-2]))?$/.exec(period) ?? [];
  return year && new Date(Date.UTC(Number(year), Number(month), 0)).toISOString().slice(0, 10);
}

/** A day means its end, on this machine's clock. */
async function commitAtDate(home: Home, date: string): Promise<Moment | undefined> {
  const time = new Date(date.length === 10 ? `${date}T23:59:59` : date);
  if (!readDate(date.slice(0, 10)) || Number.isNaN(time.getTime()))
    throw new BrainError(`"${date}" is no day or time. Write it as 2031-04-09 or 2031-04-09T14:30.`);
  const commit = await commitAtTime(home.root, time);
  if (!commit && (await isShallow(home.root)))
    throw new BrainError(
      `The home is a shallow clone, and its history does not reach back to ${date}. In ${home.root}, ${UNSHALLOW}.`,
    );
  return commit && { ...commit, day: date.slice(0, 10) };
}
