import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { digestOf } from "../../core/digest.ts";
import { late } from "../../core/late.ts";
import { CACHE } from "../catalog/open.ts";
import { VERSION } from "../catalog/schema.ts";
import { makeIgnoredFolder, readBytes } from "../disk/files.ts";
import { openDatabase, sqliteCode } from "../disk/sqlite.ts";
import type { Home } from "../home/home.ts";
import { insideHome } from "../write/journal.ts";
import { forgottenMarks } from "./forgotten.ts";

/** Each is about as large as the catalog. */
const MAX_SNAPSHOTS = 3;
const ABANDONED_AFTER_MS = 3_600_000;

/**
 * Reads from the home as a commit holds it, less what has been forgotten since. The commit gets a catalog of its own,
 * which also keeps the files that differed from the disk when it was made. No working file is touched.
 */
export async function withHomeAt<Result>(
  home: Home,
  { commit, date }: { commit: string; date: string },
  read: (then: Home) => Promise<Result>,
): Promise<Result> {
  const marks = forgottenMarks(home);
  const folder = join(home.root, insideHome(home.root, `${CACHE}/past`));
  // A forgetting, also one that a pull brings, makes every earlier snapshot useless.
  const era = `${VERSION}-${digestOf(marks.join()).slice(0, 12)}-`;
  const catalog = join(folder, `${era}${commit}.db`);
  for (let attempt = 1; ; attempt++) {
    if (!existsSync(catalog)) {
      const { buildSnapshot } = await late(() => import("./build-snapshot.ts"));
      const draft = join(makeIgnoredFolder(folder), `${era}${randomUUID()}.tmp`);
      await buildSnapshot(home, commit, marks, draft);
      renameSync(draft, catalog);
      prune(folder, era);
    } else utimesSync(catalog, new Date(), new Date());
    const database = openDatabase(catalog);
    try {
      return await read({ ...home, past: { date, catalog, read: readerOf(home, commit, database) } });
    } catch (error) {
      if (sqliteCode(error) !== "damaged" || attempt > 1) throw error;
    } finally {
      database.close();
    }
    rmSync(catalog, { force: true });
  }
}

/** The snapshot's own copy, else the disk's if that is still the same, else git's. */
function readerOf({ root }: Home, commit: string, database: DatabaseSync): (path: string) => Buffer | undefined {
  const find = database.prepare(
    "SELECT (SELECT bytes FROM past_files WHERE path = :path) AS bytes, (SELECT digest FROM files WHERE path = :path) AS digest",
  );
  return (path) => {
    const { bytes, digest } = find.get({ path }) ?? {};
    if (bytes instanceof Uint8Array) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (!digest) return undefined;
    const onDisk = readBytes(join(root, path));
    if (onDisk && digestOf(onDisk) === digest) return onDisk;
    return execFileSync("git", ["cat-file", "blob", `${commit}:./${path}`], { cwd: root, maxBuffer: 2 ** 30 });
  };
}

/** Keeps the snapshots that were used last, and what another process may still be building. */
function prune(folder: string, era: string): void {
  const files = readdirSync(folder)
    .filter((name) => name !== ".gitignore")
    .map((name) => ({ name, used: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.used - a.used);
  let places = MAX_SNAPSHOTS;
  for (const { name, used } of files) {
    const stays = name.startsWith(era) && (name.endsWith(".db") ? places-- > 0 : Date.now() - used < ABANDONED_AFTER_MS);
    if (!stays) rmSync(join(folder, name), { force: true });
  }
}
