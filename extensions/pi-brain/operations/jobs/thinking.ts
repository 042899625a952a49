import type { Job } from "./job.ts";

export const THINKING_JOBS: readonly Job[] = [];
