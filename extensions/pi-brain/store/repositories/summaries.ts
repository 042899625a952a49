import { appendFileSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { jsonLines } from "../../core/models/json-lines.ts";
import { plainText } from "../../core/text.ts";
import { pathWithin, readBytes, realPath } from "../disk/files.ts";
import { INDEX_FOLDER } from "./code-index.ts";

/** A line for each summary. A scan only appends, so a kill loses at most the line being written. */
export const SUMMARIES = `${INDEX_FOLDER}/summaries.jsonl`;

const MAX_SOURCE_BYTES = 1_000_000;

export interface FileSummary {
  /** From the repository's root. */
  path: string;
  /** The digest of the text that was summarised. */
  digest: string;
  summary: string;
}

/** A source file's text and digest. Nothing for a file that is gone, too large, or a link that could lead anywhere. */
export function readSource(root: string, path: string): { text: string; digest: string } | undefined {
  const file = join(root, path);
  const stats = pathWithin(root, file) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile() || stats.size > MAX_SOURCE_BYTES || realPath(file) !== file) return undefined;
  // Line ends vary between checkouts, so they are left out of the digest.
  const text = plainText(readFileSync(file, "utf8"));
  return { text, digest: digestOf(text) };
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

function writableFile(root: string): string {
  const file = join(root, SUMMARIES);
  if (realPath(file) !== file)
    throw new BrainError(`${file} leads through a symbolic link, so nothing was written. Remove the link.`);
  return file;
}

const formatLine = (summary: FileSummary): string => `${JSON.stringify(summary)}\n`;

export function addSummary(root: string, summary: FileSummary): void {
  appendFileSync(writableFile(root), formatLine(summary));
}

export async function replaceSummaries(root: string, summaries: readonly FileSummary[]): Promise<void> {
  (await late(() => import("atomically"))).writeFileSync(writableFile(root), summaries.map(formatLine).join(""));
}
