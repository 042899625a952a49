import { type Job, job } from "../job.ts";

export const REPOSITORY_JOBS: readonly Job[] = [
  job({
    verb: "scan",
    summary: "Index this repository: languages, packages, modules and entry points",
    params: { track: { type: "flag", about: "let git see the index" } },
    load: async () => (await import("../../repositories/scan.ts")).scan,
  }),
  job({
    verb: "repo",
    summary: "Show whether this repository's index is fresh, or its overview",
    tool: {
      name: "brain_repo",
      description: "This repository's index: packages, modules, entry points.",
      active: "always",
      idempotent: true,
    },
    params: { action: { position: "word", choices: ["status", "scan", "overview"] }, path: { position: "word" } },
    load: async () => (await import("../../repositories/repo.ts")).repo,
  }),
  job({
    verb: "ingest-repo",
    summary: "Onboard a repository or a folder as a scope, and leave its code outside",
    tool: {
      name: "brain_ingest_repo",
      description: "Make a brain home for a repository (path or URL). Asks the person.",
      active: "without home",
      openWorld: true,
      sequential: true,
    },
    params: { target: { required: true, position: "word" }, scope: { position: "word", complete: "scope" } },
    load: async () => (await import("../../repositories/ingest-repo.ts")).ingestRepository,
  }),
  job({
    verb: "projects",
    summary: "List the home's repositories",
    tool: { name: "brain_projects", active: "with home", readOnly: true },
    params: {},
    load: async () => (await import("../../repositories/projects.ts")).projects,
  }),
  job({
    verb: "convert",
    summary: "Turn this repository into a home, with its code in a subfolder",
    tool: {
      name: "brain_convert",
      description: "Make this repository a brain home, moving its code into subdir. Asks the person.",
      active: "without home",
      destructive: true,
      sequential: true,
    },
    params: { subdir: { position: "word" }, dry_run: { type: "flag" } },
    load: async () => (await import("../../repositories/convert.ts")).convert,
  }),
  job({
    verb: "import",
    summary: "Import an ADR folder, a vault or a folder of Markdown",
    params: {
      folder: { required: true, position: "word" },
      scope: { position: "word", complete: "scope" },
      as: { choices: ["adrs", "notes"], about: "if it is not recognised" },
      unstated: { choices: ["draft", "accepted"], about: "the status of an ADR that states none" },
      dry_run: { type: "flag" },
      keep_secrets: { type: "flag", only: "people" },
    },
    load: async () => (await import("../../import/import.ts")).importFolder,
  }),
  job({
    verb: "update",
    summary: "Update the package through pi, and compare the home's scaffold with it",
    tool: {
      name: "brain_update",
      description: "Update pi-brain. Asks the person.",
      active: "with home",
      destructive: true,
      openWorld: true,
      sequential: true,
    },
    params: { version: {}, apply: { type: "flag" } },
    load: async () => (await import("../../upgrade/update.ts")).update,
  }),
  job({
    verb: "migrate",
    summary: "Turn an old clone that holds the tool's code into a content-only home",
    params: { dry_run: { type: "flag" } },
    load: async () => (await import("../../upgrade/migrate.ts")).migrate,
  }),
];
