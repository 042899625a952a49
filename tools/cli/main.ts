import { BrainError, hasCode, messageOf } from "../../extensions/pi-brain/core/errors.ts";
import { printable } from "../../extensions/pi-brain/core/text.ts";
import { type Context, isUnderAgent, type Outcome } from "../../extensions/pi-brain/operations/context.ts";
import { JOBS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import { findJob, readWords } from "../../extensions/pi-brain/operations/jobs/arguments.ts";
import { type Params, usageOf } from "../../extensions/pi-brain/operations/jobs/job.ts";
import { resolvePath } from "../../extensions/pi-brain/store/files.ts";
import { clearProgress, consentingPerson, showProgress, terminalPerson } from "./terminal.ts";
import { CLI_JOBS, COMMON_HELP, help } from "./verbs.ts";

const COMMON: Params = { home: {}, json: { type: "flag" }, yes: { type: "flag" } };

export async function main(words: readonly string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? undefined : 2));
  const options = words.slice(0, words.includes("--") ? words.indexOf("--") : undefined);
  const json = options.includes("--json");
  const cancel = new AbortController();
  try {
    const { text, data, exitCode = 0 } = await run(withVerbFirst(words), options, cancel);
    clearProgress();
    process.exitCode = exitCode;
    if (json) console.log(JSON.stringify(data));
    if (text && (!json || exitCode === 2)) (exitCode === 2 ? console.error : console.log)(printable(text));
  } catch (error) {
    clearProgress();
    process.exitCode = 2;
    const message = cancel.signal.aborted && !(error instanceof BrainError) ? "Cancelled." : messageOf(error);
    if (json) console.log(JSON.stringify({ error: message }));
    console.error(process.env.PI_BRAIN_DEBUG ? error : printable(`pi-brain: ${message}`));
  }
}

/** `--home DIR ask …` → `ask … --home DIR`, with the options kept before any `--`. */
function withVerbFirst(words: readonly string[]): string[] {
  let start = 0;
  while (/^--(?:home|json|yes)\b/.test(words[start] ?? "")) start += words[start] === "--home" ? 2 : 1;
  const rest = words.slice(start).map((word) => (word === "-y" ? "--yes" : word));
  return rest.toSpliced(rest.includes("--") ? rest.indexOf("--") : rest.length, 0, ...words.slice(0, start));
}

async function run(words: readonly string[], options: readonly string[], cancel: AbortController): Promise<Outcome> {
  const job = findJob(CLI_JOBS, words);
  const [first = "help"] = words;
  if (first === "--version")
    return { text: (await import("../../extensions/pi-brain/store/resources.ts")).packageVersion(), data: {} };
  if (["help", "--help", "-h"].includes(first)) return help();
  const usage = CLI_JOBS.filter(({ verb }) => verb?.split(" ")[0] === first).map(
    (known) => `pi-brain ${usageOf(known)}\n    ${known.summary}`,
  );
  if (usage.length === 0)
    throw new BrainError(
      JOBS.some(({ verb }) => verb === first)
        ? `"${first}" runs in pi: type /brain:${first} there.`
        : `There is no verb "${first}". \`pi-brain help\` lists them.`,
    );
  if (options.includes("--help") || options.includes("-h")) return { text: [...usage, "", COMMON_HELP].join("\n"), data: {} };
  if (!job) throw new BrainError(`Usage: ${usage.join("\n")}`);

  const { home, yes, ...input } = readWords(
    { ...job, params: { ...job.params, ...COMMON } },
    words.slice(job.verb?.split(" ").length),
  );
  const underAgent = isUnderAgent(process.env);
  if (yes && underAgent)
    throw new BrainError(
      "--yes is for a person's own scripts, and this shell belongs to a coding agent. Ask the person to run the command, or use brain_propose.",
    );
  let reportsProgress = false;
  const context: Context = {
    cwd: process.cwd(),
    env: process.env,
    actor: underAgent ? "agent" : "person",
    person: underAgent ? undefined : yes ? consentingPerson() : terminalPerson(),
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
  return job.run(context, input);
}
