import type { DatabaseSync } from "node:sqlite";
import { openDatabase } from "../disk/sqlite.ts";

/** Raise this whenever the schema changes, or what `describeFile`, `termsOf` or a caller of `keep` works out, so that older caches are rebuilt. */
export const VERSION = 26;

const SCHEMA = `
  DROP TABLE IF EXISTS files;
  DROP TABLE IF EXISTS details;
  DROP TABLE IF EXISTS terms;
  DROP TABLE IF EXISTS folders;
  DROP TABLE IF EXISTS words;
  DROP TABLE IF EXISTS kept;
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL,
    type TEXT NOT NULL, title TEXT NOT NULL, kind TEXT NOT NULL, status TEXT NOT NULL,
    confidence TEXT NOT NULL, scope TEXT NOT NULL, seal TEXT NOT NULL, date TEXT NOT NULL, digest TEXT NOT NULL,
    governs INTEGER NOT NULL, faulty INTEGER NOT NULL, replaces TEXT, weight REAL NOT NULL, length INTEGER,
    language TEXT, body_start INTEGER
  );
  CREATE INDEX files_type ON files (type, kind, scope, seal);
  CREATE INDEX files_language ON files (language, length);
  CREATE INDEX files_stamp ON files (stamp, path);
  CREATE INDEX files_governs ON files (governs) WHERE governs;
  CREATE INDEX files_faulty ON files (faulty) WHERE faulty;
  CREATE INDEX files_replaces ON files (replaces) WHERE replaces IS NOT NULL;
  CREATE TABLE folders (stamps TEXT NOT NULL);
  INSERT INTO folders VALUES ('[]');
  CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE kept (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE details (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE VIRTUAL TABLE terms USING fts5 (title, labels, headings, body, tokenize = 'ascii', content = '', contentless_delete = 1);
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);
  PRAGMA user_version = ${VERSION};
`;

/** The system caches the file anyway, and for a reader, using the same memory again is quicker than being given more. */
export const PAGE_CACHE = { reading: "PRAGMA cache_size = -512", indexing: "PRAGMA cache_size = -8000" };

export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    if (database.isTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

export function openCatalogDatabase(file: string): DatabaseSync {
  const database = openDatabase(file);
  try {
    database.exec(
      `PRAGMA busy_timeout = 30000; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${PAGE_CACHE.reading}`,
    );
    const isCurrent = (): boolean => database.prepare("PRAGMA user_version").get()?.user_version === VERSION;
    // Asked again under the lock, since another process may have been first.
    if (!isCurrent()) transaction(database, () => isCurrent() || database.exec(SCHEMA));
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
