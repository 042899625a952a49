import { type Job, job } from "./job.ts";

export const REPOSITORY_JOBS: readonly Job[] = [
  job({
    verb: "scan",
    summary: "Index this repository: languages, packages, modules and entry points",
    params: { track: { type: "flag", about: "let git see the index" } },
    load: async () => (await import("../repositories/scan.ts")).scan,
  }),
  job({
    verb: "repo",
    summary: "Show whether this repository's index is fresh, or its overview",
    tool: { name: "brain_repo", description: "This repository's index: packages, modules, entry points.", active: "always" },
    params: { action: { position: "word", choices: ["status", "scan", "overview"] }, path: { position: "word" } },
    load: async () => (await import("../repositories/repo.ts")).repo,
  }),
];
