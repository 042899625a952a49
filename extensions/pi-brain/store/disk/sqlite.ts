import type { DatabaseSync } from "node:sqlite";

export function openDatabase(file: string): DatabaseSync {
  // Asked for at run time, so that no loader has to know the module.
  return new (process.getBuiltinModule("node:sqlite").DatabaseSync)(file);
}

const CODES: Readonly<Record<number, "busy" | "unwritable" | "damaged">> = {
  1: "damaged",
  3: "unwritable",
  5: "busy",
  6: "busy",
  8: "unwritable",
  10: "unwritable",
  11: "damaged",
  13: "unwritable",
  14: "unwritable",
  19: "damaged",
  26: "damaged",
};

/** What kind of failure SQLite reports, or `undefined` for an error that is not SQLite's. */
export function sqliteCode(error: unknown): (typeof CODES)[number] | undefined {
  // The low byte is the primary result code.
  return error instanceof Error && "errcode" in error ? CODES[Number(error.errcode) & 0xff] : undefined;
}
