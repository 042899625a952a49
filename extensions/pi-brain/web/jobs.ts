import { type Job, job } from "../operations/jobs/job.ts";

export const VIEW_JOBS: readonly Job[] = [
  job({
    verb: "view",
    summary: "Open the workspace in a browser",
    params: { no_open: { type: "flag", about: "only print the address" } },
    load: async () => (await import("./view.ts")).view,
  }),
];
