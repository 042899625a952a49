import { availableParallelism } from "node:os";
import type { DatabaseSync } from "node:sqlite";
import { setImmediate as nextLoop } from "node:timers/promises";
import { PAGE_CACHE, transaction } from "../schema.ts";
import type { Stamps } from "../stamps.ts";
import { type FileRows, type Given, rowReader } from "./rows.ts";
import { startSecondReader } from "./second-reader.ts";

/** How long one transaction holds the event loop and the write lock. */
const SLICE_MS = 250;
/** Below this many new files, a second thread takes longer to start than it saves. */
const MIN_FOR_TWO_THREADS = 1000;

/** Brings the rows of these paths in line with the disk, and notes their new stamps in `known`. Says whether any content changed. */
export async function indexFiles(
  database: DatabaseSync,
  root: string,
  paths: readonly string[],
  known: Stamps,
  given?: Given,
): Promise<boolean> {
  const isLarge = paths.filter((path) => !known.has(path)).length >= MIN_FOR_TWO_THREADS && availableParallelism() > 1;
  const second = isLarge ? startSecondReader(root, paths, given) : undefined;
  const [readRows, write] = [rowReader(root, given), prepareWriter(database)];
  let changed = false;
  database.exec(PAGE_CACHE.indexing);
  try {
    // The second reader works from the front. Whenever it has nothing ready, this thread takes a file from the back.
    for (let [front, back] = [0, paths.length]; front < back; await nextLoop()) {
      const until = performance.now() + SLICE_MS;
      transaction(database, () => {
        do {
          const ready = second?.take();
          const path = paths[ready || !second ? front++ : --back] ?? "";
          const file = ready ? ready.file : readRows(path);
          if (file) known.set(path, file.stamp);
          else known.delete(path);
          changed = write(path, file) || changed;
        } while (front < back && performance.now() < until);
        if (changed) database.exec("DELETE FROM kept");
      });
    }
  } finally {
    second?.stop();
    if (database.isOpen) database.exec(PAGE_CACHE.reading);
  }
  return changed;
}

/** Returns a function that replaces a file's rows, and says so. If its content is the same, as after a checkout, only its stamp is new. */
function prepareWriter(database: DatabaseSync): (path: string, file: FileRows | undefined) => boolean {
  const findFile = database.prepare("SELECT id, digest, length FROM files WHERE path = ?");
  const restamp = database.prepare("UPDATE files SET stamp = ? WHERE id = ?");
  const deleteFile = database.prepare("DELETE FROM files WHERE id = ?");
  const deleteDetails = database.prepare("DELETE FROM details WHERE id = ?");
  const deleteTerms = database.prepare("DELETE FROM terms WHERE rowid = ?");
  const insertFile = database.prepare("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const insertDetails = database.prepare("INSERT INTO details VALUES (?, ?)");
  const insertTerms = database.prepare("INSERT INTO terms (rowid, title, labels, headings, body) VALUES (?, ?, ?, ?, ?)");
  const insertWord = database.prepare("INSERT OR IGNORE INTO words VALUES (?)");
  return (path, file) => {
    const old = findFile.get(path);
    if (old?.id && old.digest === file?.digest && file) {
      restamp.run(file.stamp, old.id);
      return false;
    }
    if (old?.id)
      for (const remove of [deleteFile, deleteDetails, ...(old.length === null ? [] : [deleteTerms])]) remove.run(old.id);
    if (!file) return true;
    const { columns, details, terms, words } = file.rows();
    const id = insertFile.run(path, file.stamp, ...columns).lastInsertRowid;
    insertDetails.run(id, details);
    if (terms) insertTerms.run(id, ...terms);
    for (const word of words) insertWord.run(word);
    return true;
  };
}
