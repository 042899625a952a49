import type { Amendment } from "../../core/edits.ts";
import { readHomeFile } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

/** It is committed with the snapshots, so that a clone or a checkout never has one without the other. */
const CURSORS = "wiki/_state/github.json";

/** How far a repository's last complete pull came. */
export interface Cursor {
  /** The latest `updated_at` that it saw. */
  since: string;
  /** The issues with exactly that time, which GitHub lists again. */
  numbers: number[];
}

type Cursors = Record<string, Cursor | undefined>;

/** A file that a merge broke only costs one full listing. */
function parse(text = "{}"): Cursors {
  try {
    return { ...JSON.parse(text) };
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

export function readCursor(home: Home, repository: string): Cursor | undefined {
  const cursor = parse(readHomeFile(home, CURSORS))[repository.toLowerCase()];
  return typeof cursor?.since === "string" && Array.isArray(cursor.numbers) ? cursor : undefined;
}

export function saveCursor(repository: string, cursor: Cursor): Amendment {
  return {
    path: CURSORS,
    amend: (text) => `${JSON.stringify({ ...parse(text), [repository.toLowerCase()]: cursor }, undefined, 2)}\n`,
    verbatim: true,
  };
}

/** The ETags of a repository and its README, with the hash of the snapshot that they gave. They differ by token, so they stay local. */
export const ETAGS = localFile<Record<string, { repository: string; readme: string; hash: string } | undefined>>(
  "github-etags.json",
  {},
);
