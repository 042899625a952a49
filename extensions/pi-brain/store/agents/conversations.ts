import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { listNames, makeIgnoredFolder, readBytes } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";
import type { Home } from "../home/home.ts";
import { withLock } from "../write/lock.ts";

/** Raise this whenever a conversation is saved differently. Those under way then start anew. */
const VERSION = 2;
const KEPT_MS = 7 * 86_400_000;

const folderOf = ({ root }: Home): string => makeIgnoredFolder(join(root, ".brain/cache/agents"));

/** Lets `work` replace what is kept about one conversation. Hooks of parallel calls take turns. */
export function withConversation<Result>(
  home: Home,
  id: string,
  work: (saved: string | undefined, save: (state: string) => void) => Promise<Result>,
): Promise<Result> {
  const folder = folderOf(home);
  const file = join(folder, `${digestOf(`${VERSION} ${id}`).slice(0, 32)}.json`);
  // A host kills a hook that runs too long, and half a state would deny every later call.
  const save = (state: string): void => writeWhole(file, state, { mode: 0o600, fsync: false });
  return withLock(folder, () => work(readBytes(file)?.toString(), save));
}

export function dropOldConversations(home: Home, now: Date): void {
  const folder = folderOf(home);
  for (const file of listNames(folder).map((name) => join(folder, name))) {
    const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (file.endsWith(".json") && now.getTime() - changed > KEPT_MS) rmSync(file, { force: true });
  }
}
