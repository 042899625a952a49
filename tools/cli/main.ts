import { actorOf, agentMark } from "../../extensions/pi-brain/core/actor.ts";
import { BrainError, hasCode, messageOf } from "../../extensions/pi-brain/core/errors.ts";
import { printable } from "../../extensions/pi-brain/core/text.ts";
import type { Context, Outcome } from "../../extensions/pi-brain/operations/context.ts";
import { JOBS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import { findJob, readWords } from "../../extensions/pi-brain/operations/jobs/arguments.ts";
import type { Job } from "../../extensions/pi-brain/operations/jobs/job.ts";
import { type Params, usageOf } from "../../extensions/pi-brain/operations/jobs/params.ts";
import { resolvePath } from "../../extensions/pi-brain/store/disk/files.ts";
import { clearProgress, consentingPerson, isAtTerminal, showProgress, terminalPerson } from "./terminal.ts";
import { CLI_JOBS, COMMON_HELP, help } from "./verbs.ts";

const COMMON: Params = { home: {}, json: { type: "flag" }, yes: { type: "flag" } };

export async function main(words: readonly string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? undefined : 2));
  const json = beforeDashes(words).includes("--json");
  const cancel = new AbortController();
  try {
    const { text, data, exitCode = 0, isReport } = await run(words, cancel);
    clearProgress();
    process.exitCode = exitCode;
    if (json) console.log(JSON.stringify(data));
    const isFailure = exitCode === 2 && !isReport;
    if (text && (!json || isFailure)) (isFailure ? console.error : console.log)(printable(text));
  } catch (error) {
    clearProgress();
    process.exitCode = 2;
    const message = cancel.signal.aborted && !(error instanceof BrainError) ? "Cancelled." : messageOf(error);
    if (json) console.log(JSON.stringify({ error: message }));
    console.error(process.env.PI_BRAIN_DEBUG ? error : printable(`pi-brain: ${message}`));
  }
}

/** Only the words before `--` can be options. */
function beforeDashes(words: readonly string[]): readonly string[] {
  return words.slice(0, words.includes("--") ? words.indexOf("--") : undefined);
}

/** `--home DIR ask …` → `["--home", "DIR"]` and `["ask", …]` */
function splitAtVerb(words: readonly string[]): [string[], string[]] {
  let start = 0;
  while (/^(?:--(?:home|json|yes)(?:=|$)|-y$)/.test(words[start] ?? "")) start += words[start] === "--home" ? 2 : 1;
  return [words.slice(0, start), words.slice(start)];
}

function usageOfVerb(name: string): string {
  const jobs = CLI_JOBS.filter(({ verb }) => verb?.split(" ")[0] === name);
  if (jobs.length > 0) return jobs.map((job) => `pi-brain ${usageOf(job)}\n    ${job.summary}`).join("\n");
  throw new BrainError(
    JOBS.some(({ verb }) => verb === name)
      ? `"${name}" runs in pi: type /brain:${name} there.`
      : `There is no verb "${name}". \`pi-brain help\` lists them.`,
  );
}

const helpOn = (verb: string): Outcome => {
  const usage = usageOfVerb(verb);
  return { text: `${usage}\n\n${COMMON_HELP}`, data: { usage } };
};

async function run(words: readonly string[], cancel: AbortController): Promise<Outcome> {
  const [leading, command] = splitAtVerb(words);
  const [first = "help", second] = command;
  if (["--version", "-v"].includes(first)) {
    const version = (await import("../../extensions/pi-brain/store/home/resources.ts")).packageVersion();
    return { text: version, data: { version } };
  }
  if (["help", "--help", "-h"].includes(first)) return second && !second.startsWith("-") ? helpOn(second) : help();

  const job = findJob(CLI_JOBS, command);
  const typed = command.slice(job?.verb?.split(" ").length ?? 1);
  // In a note such as "run apt install -y", a short option is one of the words.
  const isNote = typed.length > 1 && Object.values(job?.params ?? {}).some(({ position }) => position === "verbatim");
  const options = beforeDashes(typed);
  const spelled = [...leading.map(spellOut), ...options.map((word) => (isNote ? word : spellOut(word)))];
  if (spelled.includes("--help")) return helpOn(first);
  if (!job) throw new BrainError(`Usage: ${usageOfVerb(first)}`);
  const { home, yes, ...input } = readWords(job, [...spelled, ...typed.slice(options.length)], COMMON);
  // An unset variable in `--home "$DIR"` must not lead to whichever home is nearest.
  if (home === "") throw new BrainError("--home is empty. Name the home's folder.");
  await takeStandardInput(job, input);
  return job.run(contextFor(home, yes, cancel), input);
}

const spellOut = (word: string): string => (word === "-y" ? "--yes" : word === "-h" ? "--help" : word);

/** A note given as `-` comes from standard input, which has no limit on length and needs no quoting. */
async function takeStandardInput({ params }: Job, input: Record<string, unknown>): Promise<void> {
  const name = Object.keys(params).find((key) => params[key]?.position === "verbatim" && input[key] === "-");
  if (name) input[name] = await (await import("node:stream/consumers")).text(process.stdin);
}

function contextFor(home: unknown, yes: unknown, cancel: AbortController): Context {
  // Nobody answers for --yes, so a terminal is no sign of a person there.
  const mark = yes && agentMark(process.env, false);
  if (mark)
    throw new BrainError(
      `--yes is for a person's own scripts, and this shell belongs to a coding agent (${mark} is set). Ask the person to run the command in a terminal, without --yes, or use brain_propose.`,
    );
  const actor = actorOf(process.env, isAtTerminal());
  let reportsProgress = false;
  return {
    cwd: process.cwd(),
    env: process.env,
    actor,
    person: actor !== "person" ? undefined : yes ? consentingPerson() : terminalPerson(),
    homeFolder: typeof home === "string" ? resolvePath(process.cwd(), home) : undefined,
    signal: cancel.signal,
    progress(text) {
      // Work that reports progress can be cancelled cleanly. A second Ctrl+C ends the process.
      if (!reportsProgress) process.once("SIGINT", () => cancel.abort());
      reportsProgress = true;
      showProgress(text);
    },
    announce: (text) => console.error(printable(text)),
    now: () => new Date(),
  };
}
