import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrainError } from "../../core/errors.ts";
import { listNames } from "../disk/files.ts";
import { openDatabase, sqliteCode } from "../disk/sqlite.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";
import { insideHome } from "../write/journal.ts";

const STOP_POLL_MS = 100;
const STOP_PATIENCE_MS = 10_000;

/**
 * Proof that some work is alive: an SQLite lock, which the system frees the moment that its owner dies.
 * Unlike a heartbeat it never gives up on a slow worker, and unlike a process id it is never reused.
 */
export interface Lease {
  name: string;
  /** Aborts when any process calls `stopAll`. */
  stop: AbortSignal;
  release(): void;
}

const folderOf = ({ root }: Home): string => join(root, insideHome(root, `${LOCAL}/leases`));

const namesIn = (folder: string): string[] => listNames(folder).filter((name) => !name.includes("."));

function isHeld(file: string): boolean {
  let database: ReturnType<typeof openDatabase> | undefined;
  try {
    database = openDatabase(file);
    database.exec("PRAGMA schema_version");
    return false;
  } catch (error) {
    if (sqliteCode(error) === undefined) throw error;
    return sqliteCode(error) === "busy";
  } finally {
    database?.close();
  }
}

function remove(file: string): void {
  for (const path of [file, `${file}.stop`]) rmSync(path, { force: true });
}

/** The names of the live leases that start with `prefix`. */
export function liveLeases(home: Home, prefix: string): string[] {
  const folder = folderOf(home);
  return namesIn(folder).filter((name) => name.startsWith(prefix) && isHeld(join(folder, name)));
}

/** Call it from a plan, under the home's lock: it also clears away dead leases, and a new one looks dead for an instant. */
export function takeLease(home: Home, prefix: string): Lease {
  const folder = folderOf(home);
  mkdirSync(folder, { recursive: true });
  for (const old of namesIn(folder)) if (!isHeld(join(folder, old))) remove(join(folder, old));
  const name = `${prefix}-${randomUUID()}`;
  const file = join(folder, name);
  const database = openDatabase(file);
  database.exec("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  const stop = new AbortController();
  const timer = setInterval(() => existsSync(`${file}.stop`) && stop.abort(), STOP_POLL_MS).unref();
  return {
    name,
    stop: stop.signal,
    release() {
      clearInterval(timer);
      database.close();
      remove(file);
    },
  };
}

/** Stops the work whose leases start with `prefix`, and waits for it to let go. Returns how many there were. */
export async function stopAll(home: Home, prefix: string): Promise<number> {
  const names = liveLeases(home, prefix);
  for (const name of names) writeFileSync(join(folderOf(home), `${name}.stop`), "");
  const deadline = Date.now() + STOP_PATIENCE_MS;
  while (liveLeases(home, prefix).some((name) => names.includes(name))) {
    if (Date.now() > deadline)
      throw new BrainError("The work was asked to stop, but has not answered. End the process that runs it.");
    await sleep(STOP_POLL_MS / 2);
  }
  return names.length;
}
