import type { Job } from "./job.ts";

export const SOURCE_JOBS: readonly Job[] = [];
