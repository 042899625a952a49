import { lstatSync, readFileSync } from "node:fs";
import { describeFile, describeUnread } from "../../../core/catalog/describe.ts";
import { digestOf } from "../../../core/digest.ts";
import { hasCode } from "../../../core/errors.ts";
import { splitPage } from "../../../core/markdown/split.ts";
import type { Entry } from "../../../core/pages/entry.ts";
import { isConstraint } from "../../../core/pages/paths.ts";
import { headingWords, labelsOf, searchDocument } from "../../../core/search/document.ts";
import { type Language, languageOf } from "../../../core/search/languages.ts";
import { namesOf } from "../../../core/search/names.ts";
import { standingWeight } from "../../../core/search/rank.ts";
import { dictionaryForm } from "../../../core/search/spelling.ts";
import { Scanner } from "../../../core/search/terms.ts";
import { fieldOf, textOf } from "../../../core/yaml/values.ts";
import { settledStampOf, UNSETTLED } from "../stamps.ts";
import { TermPacker } from "./packed-terms.ts";

const MAX_FILE_BYTES = 10 * 1024 * 1024;
const HUGE_FILE_BYTES = 4_000_000;
/** How many words one file may add to those that typos are corrected to. Its other words are still found as typed. */
const MAX_NEW_WORDS = 50_000;

type Reading = { stamp: number; digest: string } & ({ bytes: Buffer } | { cause: string });

/** Contents that stand in for the disk's, as a commit's do. `undefined` stands for no file. */
export type Given = ReadonlyMap<string, Uint8Array | undefined>;

/** What the catalog stores of one file, as plain values that can cross between threads. */
export interface Rows {
  /** The columns of `files` that follow the path and the stamp. */
  columns: (string | number | null)[];
  details: string;
  /** The columns of `terms`, if the file is searched. */
  terms?: [title: string, labels: string, headings: string, body: Uint8Array];
  /** The words that no file before it had. */
  words: string[];
}

export interface FileRows {
  stamp: number;
  digest: string;
  /** A function, so that a file whose content is known already is not parsed. */
  rows(): Rows;
}

/** Returns a function that reads a file of the home, or gives `undefined` if it is gone. */
export function rowReader(root: string, given?: Given): (path: string) => FileRows | undefined {
  const packers = new Map<Language, TermPacker>();
  const seen = new Set<string>();
  const words: string[] = [];
  const noteWord = (word: string): void => {
    const form = words.length < MAX_NEW_WORDS && dictionaryForm(word);
    if (form && seen.size < seen.add(form).size) words.push(form);
  };
  const rowsOf = (path: string, reading: Reading): Rows => {
    const { entry, text } =
      "bytes" in reading
        ? describeFile(path, reading.bytes, reading.digest)
        : describeUnread(path, reading.digest, reading.cause);
    const { path: _path, type, title, kind, status, confidence, scope, seal, date, digest, ...rest } = entry;
    const replaces = (type === "source" && textOf(entry.fields, "supersedes")) || null;
    const facts = [Number(governs(entry)), Number(entry.problems.length > 0), replaces, standingWeight(entry)];
    const columns = [type, title, kind, status, confidence, scope, seal, date, digest, ...facts];
    const details = JSON.stringify(rest);
    if (text === undefined) return { columns: [...columns, null, null, null], details, words: [] };

    const { bodyStart } = splitPage(text);
    const { labels, body } = searchDocument(title, labelsOf(path, entry.fields), text, bodyStart);
    const language = languageOf(body);
    const packer = packers.get(language) ?? new TermPacker(new Scanner(language, noteWord));
    packers.set(language, packer);
    const spaced = (field: string): string => packer.pack(field).bytes.toString();
    const names = [spaced(title), spaced(labels) + namesOf(entry).join(" "), spaced(headingWords(body))] as const;
    const { bytes, terms } = packer.pack(body);
    return {
      columns: [...columns, terms, language, bodyStart],
      details,
      terms: [...names, bytes],
      words: words.splice(0),
    };
  };
  return (path) => {
    const reading = given?.has(path) ? readGiven(given.get(path)) : read(`${root}/${path}`);
    return (
      reading && { stamp: reading.stamp, digest: reading.digest, rows: () => sparingly(reading, () => rowsOf(path, reading)) }
    );
  };
}

/** V8 lets the heap reach several times what is live, and a huge file of different words makes enough garbage to fill that. */
function sparingly(reading: Reading, work: () => Rows): Rows {
  if (!("bytes" in reading) || reading.bytes.length < HUGE_FILE_BYTES) return work();
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--optimize-for-size");
  try {
    return work();
  } finally {
    setFlagsFromString("--no-optimize-for-size");
  }
}

function readGiven(given: Uint8Array | undefined): Reading | undefined {
  const bytes = given && Buffer.from(given.buffer, given.byteOffset, given.length);
  return bytes && bytes.length <= MAX_FILE_BYTES ? { stamp: UNSETTLED, digest: digestOf(bytes), bytes } : undefined;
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

/** Whether a page says anything about paths or commands. */
function governs({ path, type, kind, fields }: Entry): boolean {
  return (
    type === "page" &&
    (isConstraint({ path, kind }) ||
      kind === "waiver" ||
      ["applies_to", "authorizes", "implemented_in"].some((key) => fieldOf(fields, key)))
  );
}
