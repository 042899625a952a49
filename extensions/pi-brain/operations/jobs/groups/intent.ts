import { type Job, job } from "../job.ts";

const scope = { required: true, position: "word", complete: "scope" } as const;
const target = { required: true, position: "word", choices: ["types", "schema", "openapi", "tests"] } as const;

export const INTENT_JOBS: readonly Job[] = [
  job({
    verb: "build",
    summary: "Build types, schema, openapi or tests from a scope's approved intent blocks",
    params: { scope, target, out: { about: "a file or a folder in the scope's repository" } },
    load: async () => (await import("../../intent/build.ts")).build,
  }),
  job({
    verb: "diff",
    summary: "Compare a scope's code with its approved intent, and exit 1 on drift",
    params: {
      scope,
      target: { position: "word", choices: target.choices, about: "else all four" },
      format: { choices: ["github", "sarif", "markdown"] },
      allow_unchecked: { type: "flag", about: "exit 0 though something could not be compared" },
    },
    load: async () => (await import("../../intent/diff.ts")).diff,
  }),
  job({
    verb: "sync-code",
    summary: "Propose a way out of each drift, or patch the code",
    params: { scope, target, apply: { type: "flag", about: "patch the code, after a yes" } },
    load: async () => (await import("../../intent/sync-code.ts")).syncCode,
  }),
  job({
    verb: "revise",
    only: "pi",
    summary: "Have the model draft a revision of an approved page, from drift and newer evidence",
    params: {
      scope: { ...scope, about: "or the page's path alone" },
      page: { position: "word", complete: "page", about: "shelf/slug" },
    },
    load: async () => (await import("../../intent/revise.ts")).revise,
  }),
];
