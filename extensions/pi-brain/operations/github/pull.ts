import type { Change } from "../../core/edits.ts";
import { type Issue, issueMaterial, type Remark, type Repository, repositoryMaterial } from "../../core/github/render.ts";
import { type Known, type Prepared, prepare } from "../../core/sources/snapshot.ts";
import { textOf } from "../../core/yaml/values.ts";
import { type GitHub, ifGone } from "../../store/github/client.ts";
import { type Cursor, ETAGS, readCursor, saveCursor } from "../../store/github/cursors.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context } from "../context.ts";

/** One repository's pull. `held` is its current snapshots. */
export interface Pull {
  context: Context;
  home: Home;
  github: GitHub;
  name: string;
  held: readonly Known[];
}

/** Each snapshot to keep, then the change that records how far the pull came. That change is never written before them. */
export async function* pullRepository(pull: Pull): AsyncGenerator<Prepared | Change> {
  yield* pullOverview(pull);
  yield* pullIssues(pull);
}

async function* pullOverview({ context, home, github, name, held }: Pull): AsyncGenerator<Prepared | Change> {
  context.progress?.(`Pulling ${name}`);
  const stored = ETAGS.read(home)[name];
  const etags = held.some(({ fields }) => textOf(fields, "content_hash") === stored?.hash) ? stored : undefined;
  const getReadme = (etag?: string) => github.get<{ content?: string }>(`/repos/${name}/readme`, etag).catch(ifGone);

  let repository = await github.get<Repository>(`/repos/${name}`, etags?.repository);
  const readme = await getReadme(repository.data ? undefined : etags?.readme);
  if (!repository.data) {
    if (readme ? !readme.data : !etags?.readme) return;
    repository = await github.get<Repository>(`/repos/${name}`);
  }
  const text = Buffer.from(readme?.data?.content ?? "", "base64").toString();
  const overview = await prepare(repositoryMaterial(name, github.api, repository.data ?? {}, text));
  yield overview;
  yield ETAGS.update((all) => ({
    ...all,
    [name]: { repository: repository.etag, readme: readme?.etag ?? "", hash: overview.hash },
  }));
}

/**
 * Newest first: an issue that changes meanwhile moves to the front, so later pages repeat an issue rather than skip one.
 * The cursor moves only when the list is done. Until then, the snapshots themselves say what need not be fetched again.
 */
async function* pullIssues({ context, home, github, name, held }: Pull): AsyncGenerator<Prepared | Change> {
  const last = held.length > 0 ? readCursor(home, name) : undefined;
  const pulled = new Map(held.map(({ fields }) => [Number(textOf(fields, "number")), textOf(fields, "updated_at")]));
  const seen = new Set<number>();
  let cursor: Cursor = last ?? { since: "", numbers: [] };

  const since = last ? `&since=${encodeURIComponent(last.since)}` : "";
  for await (const page of github.pages<Issue>(`/repos/${name}/issues?state=all&sort=updated&direction=desc${since}`)) {
    for (const issue of page) {
      const { number, updated_at: updated } = issue;
      if (seen.has(number)) continue;
      seen.add(number);
      if (updated > cursor.since) cursor = { since: updated, numbers: [] };
      if (updated === cursor.since && !cursor.numbers.includes(number))
        cursor = { ...cursor, numbers: [...cursor.numbers, number] };
      if (pulled.get(number) === updated || (updated === last?.since && last.numbers.includes(number))) continue;
      context.progress?.(`Pulling ${name}#${number} (${seen.size} so far)`);
      yield await prepare(issueMaterial(name, github.api, issue, await discussionOf(github, name, issue)));
    }
  }
  if (cursor.since && cursor !== last) yield saveCursor(name, cursor);
}

async function discussionOf(github: GitHub, name: string, { number, comments, pull_request: pull }: Issue): Promise<Remark[]> {
  const lists = [
    ...(comments === 0 ? [] : [`issues/${number}/comments`]),
    ...(pull ? [`pulls/${number}/reviews`, `pulls/${number}/comments`] : []),
  ];
  const remarks: Remark[] = [];
  for (const list of lists) {
    try {
      for await (const page of github.pages<Remark>(`/repos/${name}/${list}`)) remarks.push(...page);
    } catch (error) {
      ifGone(error);
    }
  }
  return remarks;
}
