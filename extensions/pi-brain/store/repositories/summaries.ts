import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { jsonLines } from "../../core/models/json-lines.ts";
import { readBytes } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";
import { INDEX_FOLDER, readCode, writableFile } from "./code-index.ts";

/** A line for each summary. A scan only appends, so a kill loses at most the line being written. */
export const SUMMARIES = `${INDEX_FOLDER}/summaries.jsonl`;

export interface FileSummary {
  /** From the repository's root. */
  path: string;
  /** The digest of the text that was summarised. */
  digest: string;
  summary: string;
}

/** A source file's text and digest. Line ends vary between checkouts, so they are left out of both. */
export function readSource(root: string, path: string): { text: string; digest: string } | undefined {
  const text = readCode(root, path);
  return text === undefined ? undefined : { text, digest: digestOf(text) };
}

/** The latest summary of each file, whether or not the file has changed since. */
export function readSummaries(root: string): FileSummary[] {
  const summaries = jsonLines(readBytes(join(root, SUMMARIES))?.toString() ?? "").flatMap(({ path, digest, summary }) =>
    typeof path === "string" && typeof digest === "string" && typeof summary === "string" ? [{ path, digest, summary }] : [],
  );
  return [...new Map(summaries.map((entry) => [entry.path, entry])).values()];
}

export function isCurrent(root: string, { path, digest }: FileSummary): boolean {
  return readSource(root, path)?.digest === digest;
}

const formatLine = (summary: FileSummary): string => `${JSON.stringify(summary)}\n`;

export function addSummary(root: string, summary: FileSummary): void {
  appendFileSync(writableFile(root, SUMMARIES), formatLine(summary));
}

export async function replaceSummaries(root: string, summaries: readonly FileSummary[]): Promise<void> {
  writeWhole(writableFile(root, SUMMARIES), summaries.map(formatLine).join(""));
}
