import { setImmediate as pause } from "node:timers/promises";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { firstPart } from "../../core/scans/conversation.ts";
import { isOwnSource, isWorthSummarising } from "../../core/scans/source-files.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, oneLine } from "../../core/text.ts";
import { generatedFiles } from "../../store/git/repository.ts";
import { listRepository } from "../../store/repositories/code-index.ts";
import {
  addSummary,
  type FileSummary,
  readSource,
  readSummaries,
  replaceSummaries,
  SUMMARIES,
} from "../../store/repositories/summaries.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { workPrompt } from "../models/grounding.ts";
import { requireAsked } from "../models/runner.ts";
import { requireRepository, scanRepository } from "../repositories/scan.ts";
import { type Scan, type ScanItem, startScan } from "./scan.ts";

const DEFAULT_LIMIT = 2000;
/** A file's start says what it is for, and the rest would only cost more. */
const MAX_SENT_BYTES = 24_000;
const MAX_SUMMARY_LENGTH = 1000;

async function planFiles(root: string, signal: AbortSignal): ReturnType<Scan<ScanItem>["plan"]> {
  const { paths } = await listRepository(root, signal);
  const candidates = paths.filter(isOwnSource);
  const marked = await generatedFiles(root, candidates, signal);
  // By content, so that a file that only moved costs nothing.
  const known = new Map(readSummaries(root).map(({ digest, summary }) => [digest, summary]));
  const kept: FileSummary[] = [];
  const todo: ScanItem[] = [];
  for (const [index, path] of candidates.entries()) {
    if (index % 200 === 0) await pause(undefined, { signal });
    const source = marked.has(path) ? undefined : readSource(root, path);
    const summary = source && known.get(source.digest);
    if (source && summary) kept.push({ path, digest: source.digest, summary });
    else if (source && isWorthSummarising(source.text))
      todo.push({ name: path, bytes: Math.min(Buffer.byteLength(source.text), MAX_SENT_BYTES) });
  }
  await replaceSummaries(root, kept);
  return { todo, unchanged: kept.length, skipped: paths.length - kept.length - todo.length };
}

export async function scanDeep(context: Context, { limit = DEFAULT_LIMIT }: { limit?: number }): Promise<Outcome> {
  requireAsked(context, "start a deep scan");
  const root = requireRepository(context);
  const home = optionalHome(context) ?? (await writablePersonalHome(context));
  const system = workPrompt(home, "file-summary");
  return startScan(context, {
    key: `deep-${digestOf(root).slice(0, 12)}`,
    home,
    noun: "file",
    destination: SUMMARIES,
    limit,
    maxCalls: 1,
    async plan(signal) {
      await scanRepository({ ...context, signal }, root);
      return planFiles(root, signal);
    },
    async summarise({ name: path }, { ask, bytes }) {
      const source = readSource(root, path);
      if (!source) throw new BrainError("It was removed during the scan.");
      // Redacted before it is cut, since half a secret is not recognised.
      const { text } = await redact(source.text);
      const sent = firstPart(text, Math.min(bytes, MAX_SENT_BYTES));
      const summary = await ask(`summary of ${path}`, system, `File: ${path}${sent === text ? "" : " (its start)"}\n\n${sent}`);
      addSummary(root, { path, digest: source.digest, summary: clip(oneLine(summary), MAX_SUMMARY_LENGTH) });
    },
  });
}
