import { BrainError, messageOf } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { ASK_ABOVE_TOKENS, formatEstimate, roughly } from "../../core/models/estimate.ts";
import { type Choice, formatUsage, inParallel, tokensIn } from "../../core/models/run.ts";
import { count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { findPersonalHome, type Home } from "../../store/home/home.ts";
import { stopAll } from "../../store/models/leases.ts";
import { readSummaryModel } from "../../store/models/summary-model.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, optionalHome } from "../context.ts";
import { agreeOnCost, agreeOnLimits } from "../models/limits.ts";
import { claimLease, type Runner, stoppedBy, withRunner } from "../models/runner.ts";

/** After this many failures in a row the provider is taken to be down. */
const MAX_FAILURES_IN_A_ROW = 5;
/** What a part may take of a model's context, in bytes for each token: room is left for dense scripts and for the answer. */
const BYTES_PER_TOKEN = 1.2;
const MAX_PART_BYTES = 200_000;
/** The instructions and the answer of one call. */
const TOKENS_PER_CALL = 500;
/** Tokens are estimated from bytes, so a yes covers this much more. */
const MARGIN = 1.5;

export interface ScanItem {
  name: string;
  /** How much of its text is to be sent. */
  bytes: number;
}

/** The summary model, as a scan uses it. */
export interface Summariser {
  /** How much text one call can take. */
  bytes: number;
  /** Throws if the model fails or the scan is stopped. */
  ask(name: string, system: string, prompt: string): Promise<string>;
}

export interface Scan<Item extends ScanItem> {
  /** The name of the scan's lease. Two scans with the same key never run together. */
  key: string;
  /** Whose limits, log and ledger it uses. */
  home: Home;
  noun: string;
  /** Where the summaries go. */
  destination: string;
  limit: number;
  /** The most calls that one item gets. */
  maxCalls: number;
  /** What is new or changed, and the counts of the rest. */
  plan(signal: AbortSignal): Promise<{ todo: Item[]; unchanged: number; skipped: number; remarks?: string[] }>;
  /** Stores one item's summary, so that a later scan need not redo it. */
  summarise(item: Item, summariser: Summariser): Promise<void>;
}

/** Says how much there is to do, then does it: in the background, where the door has one. */
export async function startScan<Item extends ScanItem>(context: Context, scan: Scan<Item>): Promise<Outcome> {
  const lease = await claimLease(
    scan.home,
    `scan-${scan.key}`,
    "That scan is already running. Wait for it, or stop it with `scan cancel`.",
  );
  let isHandedOn = false;
  try {
    context.progress?.(`Looking for new and changed ${scan.noun}s`);
    const { todo, unchanged, skipped, remarks = [] } = await scan.plan(stoppedBy(context, lease));
    const items = todo.slice(0, scan.limit);
    const rest = `${unchanged.toLocaleString("en-US")} unchanged, ${skipped.toLocaleString("en-US")} skipped`;
    const counts = { planned: items.length, unchanged, skipped, deferred: todo.length - items.length };
    if (items.length === 0)
      return {
        text: joinLines(`0 ${scan.noun}s to summarise: ${rest}.`, remarks),
        data: { ...counts, summarised: 0, failed: [] },
      };

    const limits = await agreeOnLimits(context, scan.home);
    const model = await withRunner(context, scan.home, (runner) => runner.requireModel(readSummaryModel(context.env)));
    const { calls, tokens } = estimate(items, scan.maxCalls, partBytes(model));
    const cost = `about ${count(calls, "call")} and ${formatEstimate(tokens)}`;
    if (tokens > ASK_ABOVE_TOKENS) limits.tokens = Math.max(limits.tokens, roughly(tokens * MARGIN));
    const what = `Summarising ${count(items.length, scan.noun)} with ${model.name} takes ${cost}`;
    if (!(await agreeOnCost(context, limits, tokens, what, "A lower --limit makes it smaller."))) return declined();
    const announcement = joinLines(
      `Summarising ${count(items.length, scan.noun)} with ${model.name} (${rest}). \`scan cancel\` stops it.`,
      `That is ${cost}.`,
      counts.deferred > 0 && `${counts.deferred} more wait for the next scan, or a higher --limit.`,
      remarks,
    );
    const work = async (own: Context): Promise<Outcome> => {
      const summarise = (runner: Runner): Promise<Outcome> =>
        summariseAll(own, scan, items, runner, stoppedBy(runner, lease), model);
      const outcome = await withRunner(own, scan.home, summarise, limits);
      return { ...outcome, data: { ...counts, ...outcome.data } };
    };
    if (!context.inBackground) {
      context.announce?.(announcement);
      return await work(context);
    }
    context.inBackground(`scan-${scan.noun}s`, (own) => work(own).finally(() => lease.release()));
    isHandedOn = true;
    return { text: announcement, data: counts };
  } finally {
    if (!isHandedOn) lease.release();
  }
}

const partBytes = ({ contextWindow }: Choice): number => Math.min(Math.floor(contextWindow * BYTES_PER_TOKEN), MAX_PART_BYTES);

function estimate(items: readonly ScanItem[], maxCalls: number, part: number): { calls: number; tokens: number } {
  const sizes = items.map(({ bytes }) => Math.min(bytes, maxCalls * part));
  const calls = sizes.reduce((sum, bytes) => sum + Math.max(1, Math.ceil(bytes / part)), 0);
  return { calls, tokens: sizes.reduce((sum, bytes) => sum + tokensIn(bytes), calls * TOKENS_PER_CALL) };
}

async function summariseAll<Item extends ScanItem>(
  context: Context,
  scan: Scan<Item>,
  items: readonly Item[],
  runner: Runner,
  stop: AbortSignal,
  model: Choice,
): Promise<Outcome> {
  const summariser: Summariser = {
    bytes: partBytes(model),
    async ask(name, system, prompt) {
      const { text, error } = await runner.run({ name, system, prompt, tools: [], model: model.name, stop });
      if (error) throw new BrainError(error);
      return text;
    },
  };
  const failed: string[] = [];
  let summarised = 0;
  let failuresInARow = 0;
  const report = (): void => context.progress?.(`scan: ${summarised + failed.length}/${items.length} ${scan.noun}s`);
  report();
  await inParallel(items, runner.limits.workers, async (item) => {
    if (stop.aborted || failuresInARow >= MAX_FAILURES_IN_A_ROW) return;
    try {
      await scan.summarise(item, summariser);
      summarised++;
      failuresInARow = 0;
    } catch (error) {
      if (stop.aborted) return;
      failed.push(`${item.name}: ${oneLine(messageOf(error))}`);
      failuresInARow++;
    }
    report();
  });

  const tally = `${summarised.toLocaleString("en-US")} of ${count(items.length, scan.noun)}, ${formatUsage(runner.usage)}`;
  await applyChanges(scan.home, [logLine(context.now(), `scan: summarised ${tally}`)]);
  const isWhole = summarised === items.length;
  const ending = stop.aborted ? (runner.halted ?? "The scan was cancelled.") : `${count(failed.length, scan.noun)} failed.`;
  return {
    text: joinLines(
      `Summarised ${tally}, into ${scan.destination}.`,
      !isWhole && `${ending} The next scan resumes with what is left.`,
      firstLines(
        failed.map((failure) => `- ${failure}`),
        5,
      ),
    ),
    data: { summarised, failed, cancelled: stop.aborted && !runner.halted, usage: runner.usage },
    ...(!isWhole && { exitCode: 2 }),
  };
}

export async function cancelScans(context: Context): Promise<Outcome<{ cancelled: number }>> {
  let cancelled = 0;
  for (const home of [optionalHome(context), findPersonalHome(context.env)]) if (home) cancelled += await stopAll(home, "scan-");
  return { text: cancelled === 0 ? "No scan is running." : `Cancelled ${count(cancelled, "scan")}.`, data: { cancelled } };
}
