export const READERS = ["read", "grep", "find", "ls"];

/** The gates keep these to `ai-suggestions/` and the inbox. */
export const WRITERS = ["write", "edit", "brain_capture", "brain_draft", "brain_propose"];

/** What a persona gets unless it names its own. */
export const PERSONA_TOOLS: readonly string[] = [...READERS, "brain_ask", "brain_why"];

/**
 * Every tool that background work may call. None is a shell, starts more work, or belongs to another extension.
 * None reads the person's own notes or memory either, since a task's output goes to the team.
 */
export const BACKGROUND_TOOLS: readonly string[] = [
  ...PERSONA_TOOLS,
  ...["brain_status", "brain_validate", "brain_links", "brain_deepdive", "brain_projects"],
  ...WRITERS,
];
