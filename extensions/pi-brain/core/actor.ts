/** Who is acting. Autonomous work is the agent's own idea; background work has nobody watching. */
export type Actor = "person" | "agent" | "autonomous" | "background";

/** The variables by which coding agents mark the shells that they run. */
export const AGENT_MARKS = [
  "AI_AGENT",
  "PI_CODING_AGENT",
  "PI_SESSION_ID",
  "CLAUDE_CODE_CHILD_SESSION",
  "CODEX_THREAD_ID",
  "CODEX_CI",
  "CODEX_SANDBOX",
  "CURSOR_AGENT",
  "GEMINI_CLI",
  "COPILOT_CLI",
  "COPILOT_AGENT",
  "COPILOT_AGENT_SESSION_ID",
];

/** Editors' extensions also set this one in a person's own terminal, so it counts only where nobody is at one. */
const EDITOR_MARK = "CLAUDECODE";

/** The variable which shows that an agent started a process with this environment, if one did. */
export function agentMark(env: NodeJS.ProcessEnv, isAtTerminal: boolean): string | undefined {
  return [...AGENT_MARKS, ...(isAtTerminal ? [] : [EDITOR_MARK])].find((name) => env[name]);
}

/** Whose commands a process runs. Every door asks this once, and operations go by `context.actor`. */
export function actorOf(env: NodeJS.ProcessEnv, isAtTerminal: boolean): Exclude<Actor, "autonomous"> {
  if (env.PI_BRAIN_BACKGROUND) return "background";
  return agentMark(env, isAtTerminal) ? "agent" : "person";
}

/** The environment for a process that carries out a person's command. pi's own would pass for an agent's. */
export function withoutAgentMarks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => name !== EDITOR_MARK && !AGENT_MARKS.includes(name)));
}
