import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrainError } from "../../core/errors.ts";
import { forgetStats } from "../disk/once.ts";
import { openDatabase, sqliteCode } from "../disk/sqlite.ts";
import { Turns } from "../disk/turns.ts";

const PATIENCE_MS = 120_000;

const turns = new Turns();

/**
 * Runs `work` while no other caller, in any process, holds the lock in `folder`.
 * The lock is an SQLite transaction, which the system frees the moment that its owner dies.
 */
export function withLock<Result>(folder: string, work: () => Promise<Result> | Result): Promise<Result> {
  const run = async (): Promise<Result> => {
    const database = openDatabase(join(folder, "lock"));
    try {
      for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(2 + Math.random() * 10)) {
        try {
          database.exec("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
          break;
        } catch (error) {
          if (sqliteCode(error) !== "busy") throw error;
          if (Date.now() > deadline)
            throw new BrainError(
              "Another pi-brain process has been writing for two minutes. Wait for it or stop it, then try again.",
            );
        }
      }
      forgetStats();
      return await work();
    } finally {
      forgetStats();
      database.close();
    }
  };
  // Callers in one process take turns in order, without polling.
  return turns.take(folder, run);
}
