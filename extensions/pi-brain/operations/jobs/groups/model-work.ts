import { type Job, job } from "../job.ts";

const scope = { required: true, position: "word", complete: "scope" } as const;
const word = { required: true, position: "word" } as const;
const id = { ...word, complete: "task" } as const;
const words = { required: true, position: "verbatim" } as const;

export const WORK_JOBS: readonly Job[] = [
  job({
    verb: "collaborate",
    summary: "Ask four personas side by side, and save their answers and a synthesis as an RFC",
    params: { scope, task: { required: true, position: "rest" }, with: { about: "other personas, with commas between them" } },
    load: async () => (await import("../../personas/collaborate.ts")).collaborate,
  }),
  job({
    verb: "rfc-contribute",
    summary: "Add a persona's answer to an RFC, or with `human` your own words",
    params: { scope, slug: { ...word, complete: "rfc" }, persona: { ...word, complete: "persona" }, prompt: words },
    load: async () => (await import("../../personas/rfcs.ts")).contribute,
  }),
  job({
    verb: "personas",
    summary: "List the personas",
    params: {},
    load: async () => (await import("../../personas/personas.ts")).listPersonas,
  }),
  job({
    verb: "enqueue",
    summary: "Queue a background task: sync, groom, refine, suggest or agent",
    params: {
      scope,
      operation: { required: true, position: "word", choices: ["sync", "groom", "refine", "suggest", "agent"] },
      description: words,
    },
    load: async () => (await import("../../tasks/queue.ts")).enqueue,
  }),
  job({
    verb: "run-tasks",
    summary: "Run the pending tasks",
    params: {
      // With completions, Enter after the bare command would pick one task.
      ids: { type: "list", position: "word" },
      detach: { type: "flag", about: "go on after pi or the command has ended" },
      parallel: { type: "flag" },
      workers: { type: "number" },
    },
    load: async () => (await import("../../tasks/run-tasks.ts")).runTasks,
  }),
  job({
    verb: "bg-agent",
    summary: "Queue an agent task and start it detached",
    params: { scope, description: words },
    load: async () => (await import("../../tasks/run-tasks.ts")).backgroundAgent,
  }),
  job({
    verb: "tasks",
    summary: "List the background tasks",
    params: { all: { type: "flag" } },
    load: async () => (await import("../../tasks/queue.ts")).listTasks,
  }),
  job({
    verb: "tasks show",
    summary: "Show a task with its whole output and its token use",
    params: { id },
    load: async () => (await import("../../tasks/queue.ts")).showTask,
  }),
  job({
    verb: "tasks cancel",
    summary: "Stop a pending or running task",
    params: { id },
    load: async () => (await import("../../tasks/queue.ts")).cancelTask,
  }),
  job({
    verb: "tasks retry",
    summary: "Queue a failed task again",
    params: { id },
    load: async () => (await import("../../tasks/queue.ts")).retryTask,
  }),
  job({
    verb: "tasks stop",
    summary: "Stop all model work, detached work and scans too",
    params: {},
    load: async () => (await import("../../tasks/run-tasks.ts")).stopWorkers,
  }),
  job({
    verb: "auto",
    summary: "Toggle autonomy for this checkout",
    params: { mode: { position: "word", choices: ["on", "off", "status"] } },
    load: async () => (await import("../../autonomy/autonomy.ts")).toggleAutonomy,
  }),
  job({
    summary: "Read or set autonomy",
    tool: { name: "brain_autonomy", active: "with home", idempotent: true, sequential: true },
    params: { enabled: { type: "flag" } },
    load: async () => (await import("../../autonomy/autonomy.ts")).autonomy,
  }),
  job({
    verb: "scan deep",
    summary: "Index this repository, and have the model summarise each source file",
    params: { limit: { type: "number", about: "the most files to summarise in this scan" } },
    load: async () => (await import("../../scans/scan-deep.ts")).scanDeep,
  }),
  job({
    verb: "scan sessions",
    summary: "Turn each of pi's saved conversations into a note in the personal brain",
    params: { limit: { type: "number", about: "the most conversations to summarise in this scan" } },
    load: async () => (await import("../../scans/scan-sessions.ts")).scanSessions,
  }),
  job({
    verb: "scan cancel",
    summary: "Stop the running scans; each resumes where it stopped",
    params: {},
    load: async () => (await import("../../scans/scan.ts")).cancelScans,
  }),
];
