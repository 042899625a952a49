import type { Outcome } from "../../extensions/pi-brain/operations/context.ts";
import { JOB_GROUPS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import type { Job } from "../../extensions/pi-brain/operations/jobs/job.ts";
import { usageOf } from "../../extensions/pi-brain/operations/jobs/params.ts";
import { VIEW_JOBS } from "../../extensions/pi-brain/web/jobs.ts";
import { MCP_JOB } from "../mcp/job.ts";

const GROUPS = Object.entries({ ...JOB_GROUPS, Servers: [...VIEW_JOBS, MCP_JOB] }).map(([heading, jobs]) => ({
  heading,
  jobs: jobs.filter(({ verb, only }) => verb && only !== "pi"),
}));

export const CLI_JOBS: readonly Job[] = GROUPS.flatMap(({ jobs }) => jobs);

export const COMMON_HELP = `Every verb takes --home DIR and --json. In a person's script, --yes answers for them.
Exit 0 is success, 1 a check that found errors, 2 a job that could not be done.`;

export function help(): Outcome {
  const sections = GROUPS.map(({ heading, jobs }) =>
    [heading, ...jobs.map(({ verb = "", summary }) => `  ${verb.padEnd(16)}${summary}`)].join("\n"),
  );
  const text = [
    "Usage: pi-brain <verb> [arguments]. `pi-brain <verb> --help` shows a verb's own.",
    ...sections,
    COMMON_HELP,
  ].join("\n\n");
  return { text, data: { verbs: CLI_JOBS.map((job) => ({ usage: usageOf(job), summary: job.summary })) } };
}
