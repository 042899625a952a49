import { join } from "node:path";
import { approvedAt } from "../../core/grooming/chores.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isShared } from "../../core/pages/paths.ts";
import { globMatcher, normalizeGlob } from "../../core/rules/globs.ts";
import { codePathOf } from "../../core/rules/rules.ts";
import { firstLines } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import { exists, modifiedAt } from "../../store/disk/files.ts";
import { hasMatch } from "../../store/disk/walk.ts";
import { changedFiles, lastCommitTimes } from "../../store/git/history.ts";
import type { Repositories } from "../../store/repositories/links.ts";

export interface Drift {
  record: Entry;
  cause: string;
  /** When the code last changed, or 0 if it is gone. */
  at: number;
}

/** When each file last changed, for those that did since `since`. */
async function changeTimes(folder: string, since: number): Promise<Map<string, number>> {
  const times = await lastCommitTimes(folder, since);
  for (const path of await changedFiles(folder, "HEAD")) times.set(path, Infinity);
  // Code that was written before its record and committed after it has not changed since. Commit times are whole seconds.
  const onDisk = (path: string): number => modifiedAt(join(folder, path)) ?? Infinity;
  return new Map([...times].map(([path, time]) => [path, Math.min(time + 999, onDisk(path))]));
}

/** A line for each record whose code is gone or has changed since approval. A checkout that is not on this machine says nothing. */
export async function findDriftedRecords(
  records: readonly Entry[],
  { roots, declared, folders }: Repositories,
): Promise<Drift[]> {
  const since = records.reduce((earliest, record) => Math.min(earliest, approvedAt(record) ?? Infinity), Infinity);
  const changes = new Map<string, Map<string, number>>();
  if (since < Infinity) await Promise.all(roots.map(async ({ folder }) => changes.set(folder, await changeTimes(folder, since))));
  const allPresent = [...declared].every((scope) => folders.has(scope));
  return records.flatMap((record) => {
    const places = roots.filter((root) => isShared(record.scope) || root.hasScope(record.scope)).map(({ folder }) => folder);
    const entries = listOf(record.fields, "implemented_in")
      .map((entry) => normalizeGlob(codePathOf(entry)))
      .filter((entry) => !/^\w+:\/\//.test(entry));
    const isPresent = (entry: string): boolean =>
      places.some((cwd) => exists(join(cwd, entry)) || (entry.includes("*") && hasMatch(cwd, entry)));
    const gone = places.length > 0 && (allPresent || !isShared(record.scope)) ? entries.filter((entry) => !isPresent(entry)) : [];
    if (gone.length > 0) return [{ record, cause: `its code is gone (${firstLines(gone, 5).join(", ")})`, at: 0 }];

    const implemented = globMatcher(entries);
    const changed = places.flatMap((folder) =>
      [...(changes.get(folder) ?? [])].filter(([path, time]) => time > (approvedAt(record) ?? Infinity) && implemented(path)),
    );
    const paths = changed.map(([path]) => path);
    const at = changed.reduce((latest, [, time]) => Math.max(latest, time), 0);
    return paths.length === 0
      ? []
      : [{ record, cause: `its code has changed since approval (${firstLines(paths, 5).join(", ")})`, at }];
  });
}
