import type { Job } from "./job.ts";

export const INTENT_JOBS: readonly Job[] = [];
