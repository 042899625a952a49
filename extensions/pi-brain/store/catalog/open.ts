import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isUnwritable } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { makeIgnoredFolder } from "../disk/files.ts";
import { sqliteCode, withDatabase } from "../disk/sqlite.ts";
import { Turns } from "../disk/turns.ts";
import type { Home } from "../home/home.ts";
import { hasUnfinishedChange, insideHome } from "../write/journal.ts";
import { Catalog, DamagedCacheError } from "./catalog.ts";
import { Connection, IN_MEMORY, LargeBacklogError } from "./connection.ts";
import { canWatch, StampWatcher } from "./watcher.ts";

export const CACHE = ".brain/cache";
const CATALOG = `${CACHE}/catalog.db`;
const MAX_ATTEMPTS = 6;
const CLOSE_PATIENCE_MS = 200;

const connections = new Map<string, Connection>();
const turns = new Turns();
let watches = false;

/** For a process that stays up: later catalogs follow file events where those can be trusted, in place of a stat of every file. */
export function watchHomes(): void {
  watches = true;
}

/**
 * Refreshes the home's catalog and reads from it. A damaged cache is rebuilt and `read` runs again,
 * so it must only read, and must not keep the catalog for later.
 */
export async function withCatalog<Result>(home: Home, read: (catalog: Catalog) => Result): Promise<Result> {
  if (home.past) return withDatabase(home.past.catalog, (database) => read(new Catalog(home, database)));
  if (hasUnfinishedChange(home.root)) await (await late(() => import("../write/apply.ts"))).finishChange(home);
  return turns.take(home.root, () => readWithRepair({ root: home.root }, read));
}

/** Copies the home's catalog, refreshed, to a file. False if it has none, since making one would take longer than it saves. */
export async function copyCatalog({ root }: Home, file: string): Promise<boolean> {
  if (!existsSync(join(root, CATALOG))) return false;
  await turns.take(root, async () => {
    await readWithRepair({ root }, () => undefined);
    await connections.get(root)?.copyTo(file);
  });
  return true;
}

/** Whether the catalog can be read without waiting for a first index. It starts none. */
export async function isIndexed({ root }: Home): Promise<boolean> {
  if (connections.get(root)?.hasLargeBacklog) return false;
  return turns
    .take(root, () => readWithRepair({ root }, () => true, true))
    .catch((error) => {
      if (!(error instanceof LargeBacklogError)) throw error;
      return false;
    });
}

async function readWithRepair<Result>(home: Home, read: (catalog: Catalog) => Result, onlyIfQuick = false): Promise<Result> {
  let inMemory = false;
  for (let attempt = 1; ; attempt++) {
    try {
      return read(await connect(home, inMemory).refresh(onlyIfQuick));
    } catch (error) {
      const fault = isUnwritable(error) ? "unwritable" : error instanceof DamagedCacheError ? "damaged" : sqliteCode(error);
      if (!fault || attempt === MAX_ATTEMPTS) throw error;
      disconnect(home.root);
      if (fault === "busy") await sleep(attempt * 20);
      // A read-only home or a full disk still answers, from an index that is not kept.
      else if (fault === "unwritable" || attempt > 2) inMemory = true;
      else removeCatalog(home.root);
    }
  }
}

function removeCatalog(root: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(join(root, `${CATALOG}${suffix}`), { force: true, recursive: true });
}

/** A file that was emptied under a process that has it open. Setting it up anew would wait until that process ends. */
const wasEmptied = (file: string): boolean => existsSync(`${file}-shm`) && statSync(file, { throwIfNoEntry: false })?.size === 0;

function connect(home: Home, inMemory: boolean): Connection {
  const { root } = home;
  if (connections.get(root)?.isAttached === false) disconnect(root);
  let connection = connections.get(root);
  if (!connection) {
    if (!inMemory) makeIgnoredFolder(join(root, insideHome(root, CACHE)));
    const file = inMemory ? IN_MEMORY : join(root, insideHome(root, CATALOG));
    if (!inMemory && wasEmptied(file)) removeCatalog(root);
    connection = new Connection(home, file, watches && canWatch(root) ? new StampWatcher(root) : undefined);
    connections.set(root, connection);
  }
  return connection;
}

function disconnect(root: string): void {
  connections.get(root)?.close();
  connections.delete(root);
}

/** Deletes everything that was derived from the home's files. */
export function removeCache({ root }: Home): void {
  disconnect(root);
  rmSync(join(root, CACHE), { recursive: true, force: true, maxRetries: 3 });
}

/** Lets go of every cache file and watcher once the reads in progress end. A first index is not waited for: it resumes next time. */
export async function closeCatalogs(): Promise<void> {
  const closing = turns.ended().then(() => {
    for (const root of [...connections.keys()]) disconnect(root);
  });
  await Promise.race([closing, sleep(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
}
