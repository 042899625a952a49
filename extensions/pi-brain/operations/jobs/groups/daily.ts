import { type Job, job } from "../job.ts";

const FILTERS = {
  scope: { complete: "scope" },
  kind: { complete: "kind" },
  status: {},
  since: {},
  until: {},
  by: {},
  at: { about: "a past commit or date" },
} as const;

export const DAILY_JOBS: readonly Job[] = [
  job({
    verb: "status",
    summary: "Show the briefing: counts, open items and what waits for approval",
    tool: { name: "brain_status", description: "The brain's counts and open items.", active: "always", readOnly: true },
    params: {},
    load: async () => (await import("../../status/status.ts")).status,
  }),
  job({
    verb: "capture",
    summary: "Keep a note in the inbox",
    tool: {
      name: "brain_capture",
      description: 'Keep a decision, insight or task in the inbox, as on "note that we decided X".',
      active: "always",
    },
    params: {
      note: { required: true, position: "verbatim" },
      scope: { complete: "scope" },
      kind: { about: "decision, insight, task or source" },
      keep_secrets: { type: "flag", only: "people" },
    },
    load: async () => (await import("../../inbox/capture.ts")).capture,
  }),
  job({
    verb: "ask",
    summary: "Search the wiki and the sources",
    tool: {
      name: "brain_ask",
      description: "Search the team's decisions, records and sources.",
      active: "with home",
      readOnly: true,
    },
    params: {
      question: { position: "rest", about: "omit to list pages by date" },
      ...FILTERS,
      personal: { type: "flag", about: "also search the personal brain, if asked to" },
      limit: { type: "number", only: "people" },
    },
    load: async () => (await import("../../search/ask.ts")).askOrList,
  }),
  job({
    verb: "list",
    summary: "List pages with their status and date, the newest first",
    params: FILTERS,
    load: async () => (await import("../../history/list.ts")).list,
  }),
  job({
    verb: "embed",
    summary: "Turn on search by meaning: download a small model, and index the home with it",
    params: {},
    load: async () => (await import("../../embedding/embed.ts")).embed,
  }),
  job({
    verb: "tend",
    summary: "List the open inbox items; in pi, digest them with the model",
    params: {},
    load: async () => (await import("../../inbox/tend.ts")).listItems,
  }),
  job({
    verb: "tend resolve",
    summary: "Close an inbox item",
    tool: {
      name: "brain_tend",
      description: "List open inbox items, or close one by id.",
      active: "with home",
      idempotent: true,
    },
    params: { id: { position: "word", complete: "inbox" }, outcome: { position: "rest" } },
    load: async () => (await import("../../inbox/tend.ts")).tend,
  }),
  job({
    verb: "tend keep",
    summary: "Share a harvest, which waits on this machine, as an inbox item",
    params: { id: { required: true, position: "word", complete: "inbox" } },
    load: async () => (await import("../../inbox/harvest.ts")).keepHarvest,
  }),
  job({
    verb: "sync",
    summary: "Report problems and regenerate the index",
    tool: { name: "brain_sync", description: "brain_validate, then brain_views.", active: "with home", idempotent: true },
    params: { check: { type: "flag", only: "people", about: "write nothing" } },
    load: async () => (await import("../../status/originals.ts")).syncWithOriginals,
  }),
  job({
    verb: "validate",
    summary: "Report problems in the home's pages",
    tool: { name: "brain_validate", active: "with home", readOnly: true },
    params: {},
    load: async () => (await import("../../status/originals.ts")).validate,
  }),
  job({
    verb: "views",
    summary: "Regenerate wiki/index.md",
    tool: { name: "brain_views", active: "with home", idempotent: true },
    params: {},
    load: async () => (await import("../../sync/sync.ts")).views,
  }),
  job({
    verb: "links",
    summary: "Show dead links, orphans and hubs, or one page's backlinks",
    tool: { name: "brain_links", active: "with home", readOnly: true },
    params: {
      path: { position: "word", complete: "page" },
      write: { type: "flag", only: "people", about: "write wiki/_state/links.json" },
    },
    load: async () => (await import("../../sync/links.ts")).links,
  }),
  job({
    verb: "state",
    summary: "Refresh a scope's state, roadmap and options pages",
    tool: { name: "brain_state", active: "with home", idempotent: true },
    params: { scope: { position: "word", complete: "scope" } },
    load: async () => (await import("../../sync/state.ts")).state,
  }),
  job({
    verb: "publish",
    summary: "Write a static site of the sealed pages, for readers with no terminal",
    params: {
      dir: { required: true, position: "word" },
      scope: { type: "list", complete: "scope", about: "only this scope" },
      include: { type: "list", about: "also a page by its path, or drafts, notes, sources, inbox or personal" },
    },
    load: async () => (await import("../../publish/publish.ts")).publish,
  }),
  job({
    verb: "init",
    only: "cli",
    summary: "Make a home: in the code repository around it, or as a repository of its own",
    params: { dir: { required: true, position: "word" }, org: { required: true, position: "rest" } },
    load: async () => (await import("../../home/init.ts")).init,
  }),
  job({
    verb: "setup",
    summary: "Give this repository a home with its ADRs and rules, and the hook; elsewhere, make or reconfigure a home",
    params: { dir: { position: "word", about: "where the home is or goes, if not in brain/" } },
    load: async () => (await import("../../setup/setup.ts")).setup,
  }),
  job({
    verb: "link",
    summary: "Say where a scope's code is on this machine, and point it at the home",
    params: {
      scope: { position: "word", complete: "scope" },
      dir: { position: "word" },
      none: { type: "flag", about: "this checkout is no scope's code" },
    },
    load: async () => (await import("../../home/link.ts")).link,
  }),
  job({
    verb: "hook install",
    summary: "Install the pre-commit hook in the home or in a code repository",
    params: {},
    load: async () => (await import("../../commits/hook.ts")).installHook,
  }),
];
