import { JOBS } from "../jobs/all.ts";

export const READERS = ["read", "grep", "find", "ls"];

/** The gates keep these to `ai-suggestions/` and the inbox. */
const WRITERS = ["write", "edit", "brain_capture", "brain_draft", "brain_propose"];

/** What a persona gets unless it names its own. */
export const PERSONA_TOOLS: readonly string[] = [...READERS, "brain_ask", "brain_why"];

/** Every tool that background work may call. None is a shell, starts more work, or belongs to another extension. */
export function backgroundTools(): string[] {
  // The tools that need no home read the person's own notes and memory, and a task's output goes to the team.
  const brainReaders = JOBS.flatMap(({ tool }) => (tool?.readOnly && tool.active === "with home" ? [tool.name] : []));
  return [...READERS, "brain_status", ...brainReaders, ...WRITERS];
}
