import { type Job, job } from "./job.ts";

const page = { required: true, position: "word", complete: "page" } as const;

export const TRUST_JOBS: readonly Job[] = [
  job({
    verb: "new",
    summary: "Draft a page from its kind's template, or from an inbox item",
    tool: { name: "brain_draft", description: "Draft a page from its template.", active: "with home", sequential: true },
    params: {
      kind: {
        required: true,
        position: "word",
        complete: "kind",
        about: "adr, prd, bet, epic, constraint, record, pitch, rfc, note…",
      },
      scope: { position: "word", complete: "scope" },
      title: { position: "rest" },
      body: { about: "Markdown sections; may start with frontmatter" },
      from: { about: "inbox id to take over and close", complete: "inbox" },
      suggest: { type: "flag", about: "nobody asked for it" },
    },
    load: async () => (await import("../pages/draft.ts")).draft,
  }),
  job({
    summary: "Ask the person to approve a page, or to give it another status",
    tool: { name: "brain_propose", active: "with home", sequential: true },
    params: { path: { required: true }, status: {}, reason: {} },
    load: async () => (await import("../trust/status-change.ts")).propose,
  }),
  job({
    verb: "accept",
    summary: "Approve and seal pages",
    params: { paths: { ...page, type: "list" } },
    load: async () => (await import("../trust/accept.ts")).accept,
  }),
  job({
    verb: "reject",
    summary: "Reject a page, and keep it as a precedent",
    params: { path: page, reason: { position: "rest" } },
    load: async () => (await import("../trust/status-change.ts")).reject,
  }),
  job({
    verb: "supersede",
    summary: "Replace one page with another",
    params: { old: page, new: page },
    load: async () => (await import("../trust/status-change.ts")).supersede,
  }),
  job({
    verb: "deliver",
    summary: "Mark a commitment delivered, and draft its record",
    params: { path: page },
    load: async () => (await import("../trust/status-change.ts")).deliver,
  }),
  job({
    verb: "move",
    summary: "Move a page or a folder, and rewrite every link",
    params: { from: page, to: { required: true, position: "word" } },
    load: async () => (await import("../pages/move.ts")).move,
  }),
  job({
    verb: "why",
    summary: "List the constraints, commitments and records that govern a file",
    tool: { name: "brain_why", active: "with home", readOnly: true },
    params: { path: { required: true, position: "word" } },
    load: async () => (await import("../trust/why.ts")).why,
  }),
];
