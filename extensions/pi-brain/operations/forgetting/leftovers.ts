import { join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { type TextTest, withoutLines, withoutStrings } from "../../core/forgetting/quotes.ts";
import { TASKS } from "../../core/tasks/task.ts";
import { readBytes } from "../../store/disk/files.ts";
import { walk } from "../../store/disk/walk.ts";
import type { Home } from "../../store/home/home.ts";
import { ASIDE, LOCAL, TRASH } from "../../store/home/local.ts";
import { HARVESTS } from "../../store/inbox/harvests.ts";
import { LEDGER } from "../../store/models/ledger.ts";
import { SET_ASIDE } from "../../store/write/journal.ts";

const STATE_FILES = [
  HARVESTS,
  `${LOCAL}/detached.txt`,
  `${LOCAL}/deepdives.json`,
  "wiki/_state/deepdives.json",
  "wiki/_state/auto-ingest-batch.json",
];

function filesUnder(home: Home, folder: string): string[] {
  return walk(join(home.root, folder), { skip: (_path, entry) => entry.isSymbolicLink() }).map((path) => `${folder}/${path}`);
}

/** The copies of a page that the workspace keeps for Undo, that `restore` kept aside, or that an interrupted change left. */
export function trashedCopies(home: Home, path: string): string[] {
  return [TRASH, ASIDE, SET_ASIDE].flatMap((folder) =>
    filesUnder(home, folder).filter((copy) => copy.slice(folder.length).replace(/^\/[^/]+\//, "") === path),
  );
}

/** Removes mentions of something forgotten from task records and other state files. */
export function purgeState(home: Home, isTrace: TextTest): Amendment[] {
  const setAside = filesUnder(home, SET_ASIDE).filter((path) => /\.(?:md|json)$/.test(path));
  return [...STATE_FILES, ...filesUnder(home, LEDGER), ...filesUnder(home, TASKS), ...setAside].flatMap((path) => {
    const purge = (text: string): string => (/\.jsonl?$/.test(path) ? withoutStrings : withoutLines)(text, isTrace);
    const text = readBytes(join(home.root, path))?.toString() ?? "";
    return purge(text) === text ? [] : [{ path, amend: (current?: string) => current && purge(current), verbatim: true }];
  });
}
