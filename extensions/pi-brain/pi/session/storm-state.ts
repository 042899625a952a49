import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";

export const STORM_ENTRY = "brain-storm";

/** A brainstorm's start or end. Marks live in pi's session, so the mode follows a reload, a resume, a fork and `/tree`. */
export interface Mark {
  isOn: boolean;
  topic: string;
  /** The tools from before the brainstorm. */
  tools: string[];
  /** Whether there was a home at the time, which those tools depend on. */
  hadHome: boolean;
}

export interface PlacedMark extends Mark {
  entryId: string;
  /** What the session's branch has gained since. */
  since: SessionEntry[];
}

type Conversation = Pick<ExtensionContext, "sessionManager">;

function isMark(data: unknown): data is Mark {
  return typeof data === "object" && data !== null && "isOn" in data && "tools" in data;
}

export function markIn(entry: SessionEntry): Mark | undefined {
  return entry.type === "custom" && entry.customType === STORM_ENTRY && isMark(entry.data) ? entry.data : undefined;
}

export function lastMark({ sessionManager }: Conversation): PlacedMark | undefined {
  const branch = sessionManager.getBranch();
  const index = branch.findLastIndex(markIn);
  const entry = branch[index];
  const mark = entry && markIn(entry);
  return mark && { ...mark, entryId: entry.id, since: branch.slice(index + 1) };
}

export function isBrainstorming(ctx: Conversation): boolean {
  return lastMark(ctx)?.isOn === true;
}
