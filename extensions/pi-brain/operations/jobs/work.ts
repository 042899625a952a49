import type { Job } from "./job.ts";

export const WORK_JOBS: readonly Job[] = [];
