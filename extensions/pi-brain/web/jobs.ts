import type { Job } from "../operations/jobs/job.ts";

export const VIEW_JOBS: readonly Job[] = [];
