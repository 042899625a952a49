import type { DatabaseSync } from "node:sqlite";

export function openDatabase(file: string): DatabaseSync {
  // Asked for at run time, so that no loader has to know the module.
  return new (process.getBuiltinModule("node:sqlite").DatabaseSync)(file);
}

export function withDatabase<Result>(file: string, work: (database: DatabaseSync) => Result): Result {
  const database = openDatabase(file);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** A mistake in a statement (1) and a broken constraint (19) are bugs in this code, so they are not listed. */
const CODES: Readonly<Record<number, "busy" | "unwritable" | "damaged">> = {
  3: "unwritable",
  5: "busy",
  6: "busy",
  8: "unwritable",
  10: "unwritable",
  11: "damaged",
  13: "unwritable",
  14: "unwritable",
  26: "damaged",
};

/** What kind of failure SQLite reports, or `undefined` for any other error. */
export function sqliteCode(error: unknown): (typeof CODES)[number] | undefined {
  // The low byte is the primary result code.
  return error instanceof Error && "errcode" in error ? CODES[Number(error.errcode) & 0xff] : undefined;
}
