import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Reply } from "../../core/models/run.ts";
import { localDate } from "../../core/text.ts";
import { makeIgnoredFolder } from "../disk/files.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";
import { insideHome } from "../write/journal.ts";

export const LEDGER = `${LOCAL}/runs`;

/** A file of the ledger, ready to be appended to. */
export function ledgerFile({ root }: Home, name: string): string {
  makeIgnoredFolder(join(root, insideHome(root, LOCAL)));
  const file = join(root, insideHome(root, `${LEDGER}/${name}`));
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

/** Keeps what a run wrote and cost, whatever becomes of it next. One append is whole by itself, so it takes no lock. */
export function recordRun(home: Home, at: Date, run: string, reply: Reply): void {
  appendFileSync(ledgerFile(home, `${localDate(at)}.jsonl`), `${JSON.stringify({ at, run, ...reply })}\n`);
}
