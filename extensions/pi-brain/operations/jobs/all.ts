import { DAILY_JOBS } from "./daily.ts";
import { TRUST_JOBS } from "./deciding.ts";
import { INTENT_JOBS } from "./intent.ts";
import type { Job } from "./job.ts";
import { WORK_JOBS } from "./model-work.ts";
import { REPOSITORY_JOBS } from "./repositories.ts";
import { SOURCE_JOBS } from "./sources.ts";
import { THINKING_JOBS } from "./thinking.ts";

/** Every job, under the heading that help and the reference give it. */
export const JOB_GROUPS: Readonly<Record<string, readonly Job[]>> = {
  "Every day": DAILY_JOBS,
  Deciding: TRUST_JOBS,
  "Bringing knowledge in": SOURCE_JOBS,
  "Repositories and upgrades": REPOSITORY_JOBS,
  "Intent and code": INTENT_JOBS,
  "Thinking and notes": THINKING_JOBS,
  "Model work": WORK_JOBS,
};

export const JOBS: readonly Job[] = Object.values(JOB_GROUPS).flat();
