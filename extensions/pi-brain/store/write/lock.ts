import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrainError } from "../../core/errors.ts";
import { forgetStats } from "../disk/once.ts";
import { openDatabase, sqliteCode } from "../disk/sqlite.ts";
import { Turns } from "../disk/turns.ts";

const PATIENCE_MS = 120_000;

const turns = new Turns();

/**
 * Takes the lock in `folder` unless another caller, in any process, holds it. Returns its release.
 * The lock is an SQLite transaction, which the system frees the moment that its owner dies.
 */
export function tryLock(folder: string): (() => void) | undefined {
  const database = openDatabase(join(folder, "lock"));
  try {
    database.exec("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
    return () => database.close();
  } catch (error) {
    database.close();
    if (sqliteCode(error) !== "busy") throw error;
    return undefined;
  }
}

/** Waits for the lock in `folder`, and runs `work` while holding it. */
export function withLock<Result>(folder: string, work: () => Promise<Result> | Result): Promise<Result> {
  const run = async (): Promise<Result> => {
    const deadline = Date.now() + PATIENCE_MS;
    let release = tryLock(folder);
    for (; !release; release = tryLock(folder)) {
      if (Date.now() > deadline)
        throw new BrainError(
          "Another pi-brain process has been writing for two minutes. Wait for it or stop it, then try again.",
        );
      await sleep(2 + Math.random() * 10);
    }
    try {
      forgetStats();
      return await work();
    } finally {
      forgetStats();
      release();
    }
  };
  // Callers in one process take turns in order, without polling.
  return turns.take(folder, run);
}
