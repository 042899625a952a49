import { setTimeout as sleep } from "node:timers/promises";
import { BrainError, messageOf } from "../../core/errors.ts";
import { withoutCredentials } from "../../core/repositories/address.ts";
import { count, joinLines } from "../../core/text.ts";
import { claimBacklog, embedBacklog, IN_BACKGROUND, type Progress, readProgress } from "../../store/embedding/backlog.ts";
import { loadEncoder } from "../../store/embedding/encoder.ts";
import { hubOf, installModel } from "../../store/embedding/install.ts";
import { damagedFile, hasModel, MODEL, modelFolder, RUNTIME } from "../../store/embedding/model.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, declined, type Outcome, requirePerson } from "../context.ts";
import { nearestHome } from "../home/personal.ts";
import { DOWNLOAD_SIZE, NO_RUNTIME } from "./state.ts";

const BAR_WIDTH = 20;
const WATCH_MS = 500;

/** Downloads the model if the person agrees, then embeds every file that has no vectors. */
export async function embed(context: Context): Promise<Outcome> {
  const home = nearestHome(context);
  if (NO_RUNTIME) throw new BrainError(`${NO_RUNTIME}, so search stays by words on this machine.`);
  const mustDownload = damagedFile(true) !== undefined;
  if (mustDownload) {
    const person = requirePerson(context, `Downloading ${DOWNLOAD_SIZE} for search by meaning (${MODEL.name})`);
    if (!(await person.confirm(`Download ${DOWNLOAD_SIZE}?`, describeDownload(context)))) return declined();
    context.announce?.(`Downloading ${MODEL.name} (${MODEL.megabytes} MB) and ${RUNTIME.name} (${RUNTIME.megabytes} MB).`);
    await installModel(context);
  }
  const { embedded, total } = await embedHome(context, home);
  const isStopped = context.signal?.aborted === true && embedded < total;
  return {
    text: joinLines(
      isStopped
        ? `Stopped at ${embedded.toLocaleString("en-US")} of ${count(total, "file")}. Run embed again to go on from there.`
        : `Search by meaning is on: ${count(embedded, "file")} embedded. New and changed files follow by themselves.`,
      mustDownload && `The model is in ${modelFolder()}. Delete that folder to go back to words alone.`,
    ),
    data: { model: MODEL.name, downloaded: mustDownload, embedded, total },
    ...(isStopped && { exitCode: 2 }),
  };
}

function describeDownload({ env }: Context): string {
  return joinLines(
    hasModel() && "The earlier download is damaged.",
    "Search by meaning needs:",
    `- the model ${MODEL.name} (${MODEL.licence}, ${MODEL.megabytes} MB), from ${withoutCredentials(hubOf(env))}`,
    `- ${RUNTIME.name} ${RUNTIME.version} (${RUNTIME.licence}, ${RUNTIME.megabytes} MB), from your npm registry`,
    `Both are checked against pinned hashes, and kept in ${modelFolder()}.`,
    "They run on this machine. No page or question leaves it.",
  );
}

async function embedHome({ env, signal, progress }: Context, home: Home): Promise<Progress> {
  let shownAt = 0;
  const onProgress = (now: Progress): void => {
    if (Date.now() - shownAt < WATCH_MS / 2) return;
    shownAt = Date.now();
    progress?.(formatBar(now));
  };
  let release = claimBacklog(home);
  // Another process is at it already, so its progress is shown.
  for (; !release; release = claimBacklog(home)) {
    const theirs = await readProgress(home);
    if (signal?.aborted || env[IN_BACKGROUND]) return theirs;
    onProgress(theirs);
    await sleep(WATCH_MS);
  }
  try {
    const encode = await loadEncoder(env[IN_BACKGROUND] ? "one core" : "all cores").catch((error) => {
      throw new BrainError(`Search stays by words, because ${messageOf(error)}.`);
    });
    return await embedBacklog(home, { encode, signal, onProgress });
  } finally {
    release();
  }
}

/** `Embedding [██████░░░░░░░░░░░░░░] 300 of 1,000 files` */
function formatBar({ embedded, total }: Progress): string {
  const bar = "█".repeat(Math.floor((BAR_WIDTH * embedded) / total)).padEnd(BAR_WIDTH, "░");
  return `Embedding [${bar}] ${embedded.toLocaleString("en-US")} of ${count(total, "file")}`;
}
