import { existsSync } from "node:fs";
import { join } from "node:path";
import { SHARED_FILES } from "../../core/branches/pending.ts";
import { type Change, isRecasing } from "../../core/edits.ts";
import { BrainError, isDiskFull, isUnwritable, messageOf, StaleError, UnfinishedError } from "../../core/errors.ts";
import { markedLines, type Place, placesIn } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { readLog, withPending } from "../branches/read.ts";
import { makeIgnoredFolder, readBytes, readText } from "../disk/files.ts";
import { hasWritten, noteWrite } from "../disk/once.ts";
import { sqliteCode } from "../disk/sqlite.ts";
import { pulledForgettings } from "../forgetting/copies.ts";
import { dropCache, forgottenAgain } from "../forgetting/marks.ts";
import { requireKnownFormat } from "../home/format.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";
import { commit, insideHome, recover, type Step } from "./journal.ts";
import { withLock } from "./lock.ts";
import { ensureMergeRules } from "./merge-rules.ts";
import { placeSharedFiles } from "./shared-files.ts";

const MAX_PARAGRAPH_LENGTH = 8000;

export interface Applied {
  /** The paths whose bytes changed. */
  written: string[];
  /** How many secrets were redacted. */
  secrets: number;
  /** Where the write put the marker of a redaction, whether it redacted there or its caller did. */
  redacted: Place[];
}

/** Changes, or a function that plans them under the lock. That function must not write or wait for a person. */
export type Plan = readonly Change[] | (() => readonly Change[] | Promise<readonly Change[]>);

/**
 * The one way in which anything is written to a home: locked across processes, all or nothing, inside the home,
 * with new secrets redacted and forgotten text kept out, and refused with a `StaleError` if a file changed since it was read.
 */
export async function applyChanges({ root }: Home, plan: Plan): Promise<Applied> {
  try {
    return await withLock(makeIgnoredFolder(join(root, insideHome(root, LOCAL))), async () => {
      try {
        recover(root);
      } catch (error) {
        throw error instanceof UnfinishedError ? new BrainError(`An earlier change comes first. ${error.message}`) : error;
      }
      const log = readLog({ root });
      await forgetHereToo(root, log);
      const forgotten = forgottenAgain({ root }, log);
      const { steps, secrets } = await toSteps(root, [...(typeof plan === "function" ? await plan() : plan), ...forgotten]);
      if (steps.length > 0) {
        requireKnownFormat({ root });
        commit(root, steps);
        noteWrite();
        if (forgotten.length > 0) dropCache({ root });
        await ensureMergeRules(root);
      }
      return { written: steps.map(({ path }) => path), secrets, redacted: steps.flatMap(newMarkers) };
    });
  } catch (error) {
    if (!isUnwritable(error) && sqliteCode(error) !== "unwritable") throw error;
    const advice = isDiskFull(error)
      ? "The disk is full: free some space"
      : "Check that the home is writable and its disk has space";
    const state = hasWritten() ? "The command's earlier changes were made, and its last one was not" : "Nothing was changed";
    throw new BrainError(`Could not write to ${root} (${messageOf(error)}). ${state}. ${advice}, then try again.`);
  }
}

/** A change of its own, so that the caller's plan sees none of what it removes. */
async function forgetHereToo(root: string, log: string): Promise<void> {
  const changes = pulledForgettings({ root }, log);
  if (changes.length === 0) return;
  requireKnownFormat({ root });
  dropCache({ root });
  commit(root, (await toSteps(root, changes)).steps);
}

/** For a reader: completes an interrupted change if it can. If it cannot, reading goes on, and `status` and `sync` say so. */
export async function finishChange({ root }: Home): Promise<void> {
  try {
    await withLock(join(root, insideHome(root, LOCAL)), () => recover(root, false));
  } catch (error) {
    if (!(error instanceof UnfinishedError) && !isUnwritable(error) && sqliteCode(error) !== "unwritable") throw error;
  }
}

async function toSteps(root: string, changes: readonly Change[]): Promise<{ steps: Step[]; secrets: number }> {
  const steps = new Map<string, Step>();
  const recasings: Step[] = [];
  let secrets = 0;
  for (const change of changes) {
    const path = insideHome(root, change.path);
    const file = join(root, path);
    if ("remove" in change) {
      steps.set(path, { path, before: readBytes(file) });
    } else if ("copyOf" in change) {
      if (existsSync(file)) throw new StaleError(path);
      steps.set(path, { path, before: undefined, copyOf: change.copyOf });
    } else if ("from" in change && isRecasing(change.from, change.path)) {
      recasings.push({ ...change, before: undefined });
    } else if ("from" in change || "bytes" in change) {
      if (existsSync(file) || ("from" in change && !existsSync(join(root, change.from)))) throw new StaleError(path);
      steps.set(path, {
        path,
        before: undefined,
        ...("from" in change ? { from: insideHome(root, change.from) } : { content: change.bytes }),
      });
    } else {
      // Several changes to one file, such as two log lines, build on each other.
      const earlier = steps.get(path);
      const current = earlier ? earlier.content?.toString() : currentText(root, path);
      if ("before" in change && change.before !== current) throw new StaleError(path);
      let content = "amend" in change ? change.amend(current) : change.after;
      if (content !== undefined && !change.verbatim) {
        const redaction = await redactNewText(current ?? "", content);
        content = redaction.text;
        secrets += redaction.secrets;
      }
      steps.set(path, { path, before: earlier ? earlier.before : current, ...(content !== undefined && { content }) });
    }
  }
  const changesBytes = ({ before, content, from, copyOf }: Step): boolean => (from ?? copyOf) !== undefined || before !== content;
  return { steps: (await placeSharedFiles({ root }, [...steps.values(), ...recasings])).filter(changesBytes), secrets };
}

function newMarkers({ path, before, content }: Step): Place[] {
  return typeof content === "string" ? placesIn(path, markedLines(content, before?.toString())) : [];
}

function currentText(root: string, path: string): string | undefined {
  const file = join(root, path);
  const text = readText(file);
  if (text === undefined && existsSync(file))
    throw new BrainError(`${file} is a folder, so a file cannot be written there. Choose another name.`);
  const shared = SHARED_FILES.find((known) => known.path === path);
  return shared ? withPending({ root }, shared, text) : text;
}

/** Scans from the paragraph of the first change to the line of the last, so appending to a long file stays cheap. */
async function redactNewText(before: string, after: string): Promise<{ text: string; secrets: number }> {
  let start = after.startsWith(before) ? before.length : 0;
  while (start < before.length && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < Math.min(before.length, after.length) - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  // What makes a value a secret may stand above it, as a table's header does.
  const earliest = Math.max(0, start - MAX_PARAGRAPH_LENGTH);
  const gap = [...after.slice(earliest, start).matchAll(/\n\r?\n/g)].at(-1)?.index ?? 0;
  const from = earliest + gap === 0 ? 0 : after.lastIndexOf("\n", earliest + gap) + 1;
  const to = after.indexOf("\n", after.length - kept) + 1 || after.length;
  const { text, secrets } = await redact(after.slice(from, to), [before.slice(from, before.length - (after.length - to))]);
  return { text: secrets === 0 ? after : after.slice(0, from) + text + after.slice(to), secrets };
}
