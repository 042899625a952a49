import { type Job, job } from "../job.ts";

const scope = { complete: "scope", about: "a scope of the team's home; personal if absent" } as const;
const title = { required: true, position: "word" } as const;
const text = { required: true, position: "rest" } as const;
const keep_secrets = { type: "flag", only: "people" } as const;
const tags = { type: "list" } as const;
const file = { position: "word", choices: ["preferences", "learnings", "context"] } as const;

export const THINKING_JOBS: readonly Job[] = [
  job({
    verb: "think",
    only: "cli",
    summary: "Print a thinking scaffold, with your memory and the team's decisions",
    tool: {
      name: "brain_think",
      description: "For a hard choice: get a scaffold, with past decisions, to fill in as your answer.",
      active: "always",
      readOnly: true,
    },
    params: {
      question: { required: true, position: "rest" },
      mode: { choices: ["council", "red_team", "first_principles", "be_creative"] },
    },
    load: async () => (await import("../../thinking/think.ts")).think,
  }),
  job({
    summary: "The person's notes",
    tool: {
      name: "brain_note",
      description: "The person's Markdown notes. finalize puts text, a tidy version, above the original.",
      active: "always",
    },
    params: {
      action: { required: true, choices: ["list", "get", "add", "append", "finalize", "search"] },
      title: { about: "or path" },
      text: {},
      tags,
      query: {},
      scope: { about: "only to share with the team" },
    },
    load: async () => (await import("../../notes/tool.ts")).noteTool,
  }),
  job({
    verb: "note list",
    summary: "List your notes, newest first",
    params: { tags, scope, limit: { type: "number" } },
    load: async () => (await import("../../notes/read.ts")).listNotes,
  }),
  job({
    verb: "note get",
    summary: "Show a note, by title or path, and what links to it",
    params: { title: text, scope },
    load: async () => (await import("../../notes/read.ts")).getNote,
  }),
  job({
    verb: "note search",
    summary: "Search your notes",
    params: { query: text, tags, scope, limit: { type: "number" } },
    load: async () => (await import("../../notes/read.ts")).searchNotes,
  }),
  job({
    verb: "note add",
    summary: "Add a note; quote a title of several words",
    params: { title, text: { position: "rest" }, tags, scope, keep_secrets },
    load: async () => (await import("../../notes/write.ts")).addNote,
  }),
  job({
    verb: "note append",
    summary: "Add text to the end of a note",
    params: { title, text, tags, scope, keep_secrets },
    load: async () => (await import("../../notes/write.ts")).append,
  }),
  job({
    verb: "note finalize",
    summary: "Put a tidy version above a note's original words",
    params: { title, text, tags, scope, keep_secrets },
    load: async () => (await import("../../notes/write.ts")).finalize,
  }),
  job({
    summary: "The person's memory",
    tool: {
      name: "brain_memory",
      description:
        'What you keep about the person across sessions. Append on "remember…". You are given preferences; read the rest if it could help.',
      active: "always",
      destructive: true,
    },
    params: { action: { required: true, choices: ["read", "append", "replace"] }, file, text: {} },
    load: async () => (await import("../../notes/memory.ts")).memoryTool,
  }),
  job({
    verb: "memory",
    summary: "Summarise what the agent remembers about you",
    params: {},
    load: async () => (await import("../../notes/memory.ts")).summarise,
  }),
  job({
    verb: "memory read",
    summary: "Show the last 4,000 characters of a memory file, or of each",
    params: { file },
    load: async () => (await import("../../notes/memory.ts")).read,
  }),
  job({
    verb: "memory append",
    summary: "Add a timestamped entry to memory",
    params: { file: { ...file, required: true }, text, keep_secrets },
    load: async () => (await import("../../notes/memory.ts")).append,
  }),
  job({
    verb: "memory replace",
    summary: "Replace a memory file, and keep the earlier text aside",
    params: { file: { ...file, required: true }, text, keep_secrets },
    load: async () => (await import("../../notes/memory.ts")).replace,
  }),
];
