import { LIFECYCLE } from "../../../core/pages/kinds.ts";
import { type Job, job } from "../job.ts";

const page = { required: true, position: "word", complete: "page" } as const;
const mode = { type: "flag" } as const;

export const DECIDING_JOBS: readonly Job[] = [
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
    load: async () => (await import("../../pages/draft.ts")).draft,
  }),
  job({
    summary: "Ask the person to approve a page, or to give it another status",
    tool: { name: "brain_propose", active: "with home", sequential: true },
    params: { path: { required: true }, status: { choices: ["approved", ...LIFECYCLE] }, reason: {} },
    load: async () => (await import("../../approval/status-change.ts")).propose,
  }),
  job({
    verb: "accept",
    summary: "Approve and seal pages",
    params: { paths: { ...page, type: "list" } },
    load: async () => (await import("../../approval/accept.ts")).accept,
  }),
  job({
    verb: "reject",
    summary: "Reject a page, and keep it as a precedent",
    params: { path: page, reason: { position: "rest" } },
    load: async () => (await import("../../approval/status-change.ts")).reject,
  }),
  job({
    verb: "restore",
    summary: "Put back a page's approved text, and keep the edit aside",
    params: { path: page },
    load: async () => (await import("../../approval/restore.ts")).restore,
  }),
  job({
    verb: "history",
    summary: "Show a page's life: who drafted, approved and changed it",
    params: { path: page, diff: { type: "flag", about: "with each approval's changes" } },
    load: async () => (await import("../../history/history.ts")).history,
  }),
  job({
    verb: "supersede",
    summary: "Replace one page with another",
    params: { old: page, new: page },
    load: async () => (await import("../../approval/status-change.ts")).supersede,
  }),
  job({
    verb: "deliver",
    summary: "Mark a commitment delivered, and draft its record",
    params: { path: page },
    load: async () => (await import("../../approval/status-change.ts")).deliver,
  }),
  job({
    verb: "move",
    summary: "Move a page or a folder, and rewrite every link",
    params: { from: page, to: { required: true, position: "word" } },
    load: async () => (await import("../../moves/move.ts")).move,
  }),
  job({
    verb: "why",
    summary: "Rank the pages that bear on some files or on a change, each with its reason",
    tool: { name: "brain_why", active: "with home", readOnly: true },
    params: { path: { only: "tool" }, paths: { type: "list", position: "word", only: "people" }, base: {}, at: {} },
    load: async () => (await import("../../why/why.ts")).why,
  }),
  job({
    verb: "hook run",
    only: "cli",
    summary: "What the hook runs: check what is staged, and stage a fresh index",
    params: {},
    load: async () => (await import("../../commits/pre-commit.ts")).preCommit,
  }),
  job({
    verb: "check",
    summary: "Hold uncommitted, staged or branch changes to the constraints",
    params: {
      staged: { type: "flag" },
      base: {},
      all: { type: "flag", only: "people" },
      drafts: { type: "flag", only: "people" },
      strict: { type: "flag" },
      scope: { complete: "scope" },
      format: { choices: ["github", "sarif", "markdown"], only: "people" },
    },
    load: async () => (await import("../../reports/check.ts")).check,
  }),
  job({
    verb: "waive",
    summary: "Excuse some paths from a constraint, with a reason",
    params: {
      constraint: { position: "word", required: true, complete: "page" },
      glob: { position: "word", required: true },
      reason: { position: "rest", required: true },
      until: {},
    },
    load: async () => (await import("../../waivers/waive.ts")).waive,
  }),
  job({
    verb: "review",
    summary: "Go through all that waits for a person",
    params: {},
    load: async () => (await import("../../approval/review.ts")).review,
  }),
  job({
    verb: "adopt",
    summary: "Seal the approved pages of an existing home, and require seals from now on",
    params: {},
    load: async () => (await import("../../approval/adopt.ts")).adopt,
  }),
  job({
    verb: "groom",
    summary: "Find what has gone stale, and tidy it on one yes",
    params: { scope: { position: "word", complete: "scope" } },
    load: async () => (await import("../../grooming/groom.ts")).groom,
  }),
  job({
    verb: "forget",
    summary: "Remove a source, page or inbox item, and its traces in the log and the cache",
    params: { target: page },
    load: async () => (await import("../../forgetting/forget.ts")).forget,
  }),
  job({
    verb: "shape",
    only: "pi",
    summary: "Take a pitch to approved commitments and a record, with the model",
    params: {
      scope: { required: true, position: "word", complete: "scope" },
      idea: { required: true, position: "rest" },
      pitch: mode,
      record: mode,
      epic: mode,
      bet: mode,
      rfc: mode,
      auto: mode,
    },
    load: async () => (await import("../../shaping/guided.ts")).shape,
  }),
  job({
    verb: "continue",
    only: "pi",
    summary: "Resume a draft, a suggestion or an inbox item with the model",
    params: { slug: { position: "rest", complete: "page" } },
    load: async () => (await import("../../shaping/guided.ts")).resume,
  }),
  job({
    verb: "investigate",
    only: "pi",
    summary: "Have the model research a question, and keep the finding",
    params: { question: { required: true, position: "rest" } },
    load: async () => (await import("../../shaping/guided.ts")).investigate,
  }),
];
