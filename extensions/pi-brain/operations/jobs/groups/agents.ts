import { type Job, job } from "../job.ts";

const host = { position: "word", choices: ["claude", "codex", "gemini"] } as const;

export const AGENT_JOBS: readonly Job[] = [
  job({
    verb: "agents install",
    summary: "Give Claude Code, Codex and Gemini CLI the brain's hooks and tools in this repository",
    params: { host, rules: { type: "flag", about: "with --yes, also write the constraints into AGENTS.md and rule files" } },
    load: async () => (await import("../../agents/install.ts")).installAgents,
  }),
  job({
    verb: "agents remove",
    summary: "Undo `agents install`",
    params: { host },
    load: async () => (await import("../../agents/install.ts")).removeAgents,
  }),
  job({
    verb: "agents hook",
    only: "cli",
    summary: "What those agents' hooks run: answer one event",
    params: { host: { ...host, required: true }, event: { required: true, position: "verbatim" } },
    load: async () => (await import("../../agents/hook.ts")).answerHook,
  }),
];
