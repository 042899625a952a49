import { type Fields, isFields, textOf } from "../yaml/values.ts";
import { type Call, commandCall, readCall, replaceCall, writeCall } from "./calls.ts";
import { writesOfPatch } from "./patch.ts";

/** When a hook runs: as a conversation starts, on a prompt, and around a tool call. */
export type Moment = "start" | "prompt" | "before" | "after" | "failed";

/** Another coding agent: where it keeps its settings, and what it calls things. */
export interface Host {
  title: string;
  hooksFile: string;
  mcpFile: string;
  events: Readonly<Partial<Record<Moment, string>>>;
  /** The tools that may write. */
  writers: Readonly<Record<string, (input: Fields) => Call>>;
  /** The tool that reads a file, if it has one beside the shell. */
  reader?: string;
  /** How the names of MCP tools start. */
  mcpPrefix: string;
  /** The answer that stops a call. */
  deny(reason: string): object;
  /** The answer that puts a call to the person, where that is sure to reach one. */
  ask?(reason: string, event: Fields, env: NodeJS.ProcessEnv): object | undefined;
  /** What is left for the person to do after `agents install`. */
  trust: string;
}

export const MCP_NAME = "pi-brain";

const EVENTS = { start: "SessionStart", prompt: "UserPromptSubmit", before: "PreToolUse", after: "PostToolUse" };

const permission = (permissionDecision: string, permissionDecisionReason: string): object => ({
  hookSpecificOutput: { hookEventName: EVENTS.before, permissionDecision, permissionDecisionReason },
});

export const HOSTS = {
  claude: {
    title: "Claude Code",
    hooksFile: ".claude/settings.json",
    mcpFile: ".mcp.json",
    events: { ...EVENTS, failed: "PostToolUseFailure" },
    writers: {
      Write: writeCall,
      Edit: (input) => replaceCall(input),
      MultiEdit: (input) => replaceCall(input, [input.edits].flat().filter(isFields)),
      NotebookEdit: () => ({ type: "other" }),
      Bash: commandCall,
      PowerShell: commandCall,
    },
    reader: "Read",
    mcpPrefix: "mcp__",
    deny: (reason) => permission("deny", reason),
    ask(reason, event, env) {
      const isHeadless = env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk");
      const prompts = ["default", "acceptEdits"].includes(textOf(event, "permission_mode"));
      return prompts && !isHeadless ? permission("ask", reason) : undefined;
    },
    trust: "approve the pi-brain MCP server when it asks",
  },
  // Codex takes an "ask" for a failed hook, and lets the call proceed.
  codex: {
    title: "Codex",
    hooksFile: ".codex/hooks.json",
    mcpFile: ".codex/config.toml",
    events: EVENTS,
    writers: { apply_patch: (input) => ({ type: "write", writes: writesOfPatch(textOf(input, "command")) }), Bash: commandCall },
    mcpPrefix: "mcp__",
    deny: (reason) => permission("deny", reason),
    trust: "trust the project, then its hooks with /hooks. Until then Codex skips them in silence",
  },
  // Gemini's "ask" is undocumented, and hangs a headless run.
  gemini: {
    title: "Gemini CLI",
    hooksFile: ".gemini/settings.json",
    mcpFile: ".gemini/settings.json",
    events: { start: "SessionStart", prompt: "BeforeAgent", before: "BeforeTool", after: "AfterTool" },
    writers: { write_file: writeCall, replace: (input) => replaceCall(input), run_shell_command: commandCall },
    reader: "read_file",
    mcpPrefix: "mcp_",
    deny: (reason) => ({ decision: "deny", reason }),
    trust: "trust the folder",
  },
} as const satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;

export function callOf({ writers, reader, mcpPrefix }: Host, tool: string, input: Fields): Call {
  if (tool === reader) return readCall(input);
  if (tool.replaceAll("-", "_").startsWith(`${mcpPrefix}pi_brain_`)) return { type: "brain" };
  return Object.hasOwn(writers, tool) ? (writers[tool]?.(input) ?? { type: "other" }) : { type: "other" };
}
