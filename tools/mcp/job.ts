import { job } from "../../extensions/pi-brain/operations/jobs/job.ts";

export const MCP_JOB = job({
  verb: "mcp",
  only: "cli",
  summary: "Serve the brain's tools and pages to another agent, over MCP on stdio",
  params: {},
  load: async () => (await import("./server.ts")).serve,
});
