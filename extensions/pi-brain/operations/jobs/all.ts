import { AGENT_JOBS } from "./groups/agents.ts";
import { DAILY_JOBS } from "./groups/daily.ts";
import { DECIDING_JOBS } from "./groups/deciding.ts";
import { INTENT_JOBS } from "./groups/intent.ts";
import { WORK_JOBS } from "./groups/model-work.ts";
import { REPOSITORY_JOBS } from "./groups/repositories.ts";
import { SOURCE_JOBS } from "./groups/sources.ts";
import { THINKING_JOBS } from "./groups/thinking.ts";
import type { Job } from "./job.ts";

/** Every job, under the heading that help and the reference give it. */
export const JOB_GROUPS: Readonly<Record<string, readonly Job[]>> = {
  "Every day": DAILY_JOBS,
  Deciding: DECIDING_JOBS,
  "Bringing knowledge in": SOURCE_JOBS,
  "Repositories and upgrades": REPOSITORY_JOBS,
  "Intent and code": INTENT_JOBS,
  "Thinking and notes": THINKING_JOBS,
  "Other agents": AGENT_JOBS,
  "Model work": WORK_JOBS,
};

export const JOBS: readonly Job[] = Object.values(JOB_GROUPS).flat();
