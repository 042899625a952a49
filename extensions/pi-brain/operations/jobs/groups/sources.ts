import { type Job, job } from "../job.ts";

const INGEST = {
  params: {
    source: { required: true, position: "word" },
    kind: { position: "word" },
    summary: { position: "rest" },
    scope: { complete: "scope" },
    keep_secrets: { type: "flag", only: "people" },
  },
  load: async () => (await import("../../sources/ingest.ts")).ingest,
} as const;

export const SOURCE_JOBS: readonly Job[] = [
  job({
    verb: "in",
    summary: "Snapshot a file, a folder or a URL into sources/",
    tool: {
      name: "brain_ingest",
      description: "Snapshot a file, folder or URL (text, HTML, PDF, Office) into sources/.",
      active: "with home",
      openWorld: true,
      sequential: true,
    },
    ...INGEST,
  }),
  job({ verb: "ingest", only: "cli", summary: "The same as in", ...INGEST }),
  job({
    verb: "deepdive",
    summary: "Show the parts of a file or folder that best match a question, and store no source",
    tool: {
      name: "brain_deepdive",
      description: "The parts of a file or folder that best match a question.",
      active: "with home",
      openWorld: true,
      readOnly: "but for its history",
    },
    params: {
      target: { required: true, position: "word" },
      question: { position: "rest" },
      max_files: { type: "number", most: 50 },
      store: { type: "flag" },
    },
    load: async () => (await import("../../sources/deepdive.ts")).deepdive,
  }),
  job({
    verb: "connect",
    summary: "Snapshot the configured GitHub repositories, with their issues and pull requests",
    tool: {
      name: "brain_pull_connectors",
      description: "Pull the configured GitHub repos into sources/.",
      active: "with home",
      openWorld: true,
    },
    params: {},
    load: async () => (await import("../../github/connect.ts")).connect,
  }),
];
