import { rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { DIMENSIONS } from "../../core/embedding/vectors.ts";
import { CACHE } from "../catalog/open.ts";
import { transaction } from "../catalog/schema.ts";
import { makeIgnoredFolder } from "../disk/files.ts";
import { openDatabase, sqliteCode } from "../disk/sqlite.ts";
import type { Home } from "../home/home.ts";
import { insideHome } from "../write/journal.ts";
import { MODEL } from "./model.ts";

/** Raise the number when `chunksOf` cuts files differently. */
const FOLDER = `${CACHE}/vectors-1-${MODEL.revision.slice(0, 8)}`;

// A file's vectors lie in one row, which loads several times faster than a row for each. `chunks` finds one again by its text.
const SCHEMA = `
  PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS files (digest TEXT PRIMARY KEY, lines TEXT NOT NULL, vectors BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS chunks (key TEXT, digest TEXT, position INTEGER, PRIMARY KEY (key, digest)) WITHOUT ROWID;`;

/** The vectors of a file's chunks, end to end, and the line on which each chunk starts. */
export interface FileVectors {
  lines: number[];
  vectors: Int8Array;
}

export function vectorFolder({ root }: Home): string {
  makeIgnoredFolder(join(root, insideHome(root, CACHE)));
  return makeIgnoredFolder(join(root, insideHome(root, FOLDER)));
}

/** A home's vectors, by the digest of a file's bytes. They are kept apart from the catalog, which is far quicker to rebuild. */
export class VectorCache {
  readonly #database: DatabaseSync;

  private constructor(database: DatabaseSync) {
    this.#database = database;
  }

  /** A damaged cache is deleted, and `work` runs again on an empty one. */
  static async use<Result>(home: Home, work: (cache: VectorCache) => Result | Promise<Result>, isRetry = false): Promise<Result> {
    const folder = vectorFolder(home);
    const database = openDatabase(join(home.root, insideHome(home.root, `${FOLDER}/vectors.db`)));
    try {
      database.exec(SCHEMA);
      return await work(new VectorCache(database));
    } catch (error) {
      if (isRetry || sqliteCode(error) !== "damaged") throw error;
    } finally {
      database.close();
    }
    for (const suffix of ["", "-wal", "-shm"]) rmSync(join(folder, `vectors.db${suffix}`), { force: true });
    return VectorCache.use(home, work, true);
  }

  digests(): Set<string> {
    return new Set(
      JSON.parse(String(this.#database.prepare("SELECT json_group_array(digest) AS digests FROM files").get()?.digests)),
    );
  }

  *read(digests: readonly string[]): Generator<[digest: string, FileVectors]> {
    const select = this.#database.prepare(
      "SELECT digest, lines, vectors FROM files WHERE digest IN (SELECT value FROM json_each(?))",
    );
    for (const { digest, lines, vectors } of select.iterate(JSON.stringify(digests)))
      yield [String(digest), { lines: String(lines).split(",").map(Number), vectors: signed(vectors) }];
  }

  /** The vector of a chunk that any file has, or had before an edit. */
  chunk(key: string): Int8Array | undefined {
    const sql = `SELECT substr(vectors, position * ${DIMENSIONS} + 1, ${DIMENSIONS}) AS vector FROM chunks JOIN files USING (digest) WHERE key = ?`;
    const row = this.#database.prepare(sql).get(key);
    return row && signed(row.vector);
  }

  write(digest: string, keys: readonly string[], { lines, vectors }: FileVectors): void {
    const insertChunk = this.#database.prepare("INSERT OR IGNORE INTO chunks VALUES (?, ?, ?)");
    transaction(this.#database, () => {
      this.#database.prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?)").run(digest, lines.join(), vectors);
      for (const [position, key] of keys.entries()) insertChunk.run(key, digest, position);
    });
  }

  remove(digests: readonly string[]): void {
    if (digests.length === 0) return;
    transaction(this.#database, () => {
      for (const table of ["files", "chunks"])
        this.#database
          .prepare(`DELETE FROM ${table} WHERE digest IN (SELECT value FROM json_each(?))`)
          .run(JSON.stringify(digests));
    });
  }
}

function signed(blob: unknown): Int8Array {
  return blob instanceof Uint8Array ? new Int8Array(blob.buffer, blob.byteOffset, blob.length) : new Int8Array();
}
