import { lstatSync, readFileSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { setImmediate as nextLoop } from "node:timers/promises";
import type { Description } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { hasCode } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isConstraint } from "../../core/pages/paths.ts";
import { headingWords, labelsOf, searchDocument } from "../../core/search/document.ts";
import { standingWeight } from "../../core/search/rank.ts";
import { termsOf } from "../../core/search/terms.ts";
import { fieldOf, textOf } from "../../core/yaml/values.ts";
import { packTerms } from "./packed-terms.ts";
import { transaction } from "./schema.ts";
import { type Stamps, settledStampOf, UNSETTLED } from "./stamps.ts";

const MAX_FILE_BYTES = 10 * 1024 * 1024;
/** How long one transaction holds the event loop and the write lock. */
const SLICE_MS = 120;

type Reading = { stamp: number; digest: string } & ({ bytes: Buffer } | { cause: string });
/** Says whether any content changed. */
type Writer = (path: string, reading: Reading | undefined) => boolean;

/** Brings the rows of these paths in line with the disk, and notes their new stamps in `known`. Says whether any content changed. */
export async function indexFiles(
  database: DatabaseSync,
  root: string,
  paths: readonly string[],
  known: Stamps,
): Promise<boolean> {
  const { describeFile, describeUnread } = await late(() => import("../../core/catalog/describe.ts"));
  const write = prepareWriter(database, (path, reading) =>
    "bytes" in reading ? describeFile(path, reading.bytes, reading.digest) : describeUnread(path, reading.digest, reading.cause),
  );
  let changed = false;
  for (let next = 0; next < paths.length; await nextLoop()) {
    const until = performance.now() + SLICE_MS;
    transaction(database, () => {
      do {
        const path = paths[next++] ?? "";
        const reading = read(`${root}/${path}`);
        if (reading) known.set(path, reading.stamp);
        else known.delete(path);
        changed = write(path, reading) || changed;
      } while (next < paths.length && performance.now() < until);
    });
  }
  return changed;
}

function read(file: string): Reading | undefined {
  let stamp = UNSETTLED;
  const unread = (cause: string, digest = `unread ${stamp}`): Reading => ({ stamp, digest, cause });
  try {
    const stats = lstatSync(file);
    if (stats.isDirectory()) return undefined;
    stamp = settledStampOf(stats);
    if (!stats.isFile())
      return unread("Not a regular file, so it is left out of the index. Replace the link with the file itself.", "link");
    if (stats.size > MAX_FILE_BYTES)
      return unread(
        "Over the limit of 10 MB, so it is left out of the index. Split it.",
        `${stats.size} bytes at ${stats.mtimeMs}`,
      );
    const bytes = readFileSync(file);
    return { stamp, digest: digestOf(bytes), bytes };
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    if (hasCode(error, "EACCES", "EPERM"))
      return unread("No permission to read it, so it is left out of the index. Change its permissions.");
    throw error;
  }
}

/** Returns a function that records a new stamp if a file's content is the same, as after a checkout, and else replaces its rows. */
function prepareWriter(database: DatabaseSync, describe: (path: string, reading: Reading) => Description): Writer {
  const restamp = database.prepare("UPDATE files SET stamp = ? WHERE path = ? AND digest = ?");
  const deleteFile = database.prepare("DELETE FROM files WHERE path = ? RETURNING id, length");
  const deleteDetails = database.prepare("DELETE FROM details WHERE id = ?");
  const deleteTerms = database.prepare("DELETE FROM terms WHERE rowid = ?");
  const insertFile = database.prepare("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const insertDetails = database.prepare("INSERT INTO details VALUES (?, ?)");
  const insertTerms = database.prepare("INSERT INTO terms (rowid, title, labels, headings, body) VALUES (?, ?, ?, ?, ?)");
  return (path, reading) => {
    if (reading && restamp.run(reading.stamp, path, reading.digest).changes > 0) return false;
    const old = deleteFile.get(path);
    if (old?.id) deleteDetails.run(old.id);
    if (old?.id && old.length !== null) deleteTerms.run(old.id);
    if (!reading) return true;

    const { entry, text } = describe(path, reading);
    const { path: _path, type, title, kind, status, confidence, scope, seal, digest, ...details } = entry;
    const document = text === undefined ? undefined : searchDocument(title, labelsOf(path, entry.fields), text);
    const body = document && packTerms(document.body);
    const replaces = (type === "source" && textOf(entry.fields, "supersedes")) || null;
    const summary = [type, title, kind, status, confidence, scope, seal, digest];
    const facts = [Number(governs(entry)), Number(entry.problems.length > 0), replaces, standingWeight(entry)];
    const id = insertFile.run(path, reading.stamp, ...summary, ...facts, body?.terms ?? null).lastInsertRowid;
    insertDetails.run(id, JSON.stringify(details));
    if (!document || !body) return true;
    const names = [document.title, document.labels, headingWords(document.body)].map((field) => termsOf(field).join(" "));
    insertTerms.run(id, ...names, body.bytes);
    return true;
  };
}

/** Whether a page says anything about paths or commands. */
function governs({ path, type, kind, fields }: Entry): boolean {
  return (
    type === "page" &&
    (isConstraint({ path, kind }) ||
      kind === "waiver" ||
      ["applies_to", "authorizes", "implemented_in"].some((key) => fieldOf(fields, key)))
  );
}
