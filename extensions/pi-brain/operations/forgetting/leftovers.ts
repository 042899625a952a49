import { join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { type TextTest, withoutLines, withoutStrings } from "../../core/forgetting/quotes.ts";
import { TASKS } from "../../core/tasks/task.ts";
import { readBytes } from "../../store/disk/files.ts";
import { filesUnder } from "../../store/forgetting/copies.ts";
import type { Home } from "../../store/home/home.ts";
import { LOCAL, SET_ASIDE } from "../../store/home/local.ts";
import { HARVESTS } from "../../store/inbox/harvests.ts";
import { LEDGER } from "../../store/models/ledger.ts";

const STATE_FILES = [
  HARVESTS,
  `${LOCAL}/detached.txt`,
  `${LOCAL}/task-additions.json`,
  `${LOCAL}/deepdives.json`,
  "wiki/_state/deepdives.json",
  "wiki/_state/auto-ingest-batch.json",
];

/** Removes mentions of something forgotten from task records and other state files. */
export function purgeState(home: Home, isTrace: TextTest): Amendment[] {
  const setAside = filesUnder(home, SET_ASIDE).filter((path) => /\.(?:md|json)$/.test(path));
  return [...STATE_FILES, ...filesUnder(home, LEDGER), ...filesUnder(home, TASKS), ...setAside].flatMap((path) => {
    const purge = (text: string): string => (/\.jsonl?$/.test(path) ? withoutStrings : withoutLines)(text, isTrace);
    const text = readBytes(join(home.root, path))?.toString() ?? "";
    return purge(text) === text ? [] : [{ path, amend: (current?: string) => current && purge(current), verbatim: true }];
  });
}
