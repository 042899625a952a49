import type { Job } from "./job.ts";

export const REPOSITORY_JOBS: readonly Job[] = [];
