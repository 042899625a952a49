import type { Draft } from "../../core/view/model.ts";
import { Signal } from "./signal.ts";

/** Unsaved text by id. It outlives navigation and a reload, and no change on disk touches it. */
export const drafts = new Signal<ReadonlyMap<string, Draft>>(new Map());

let prefix = "";

/** Takes up the drafts that this browser holds for a home. */
export function loadDrafts(homeKey: string): void {
  prefix = `draft:${homeKey}:`;
  const stored = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix));
  drafts.value = new Map(stored.map(([key, draft]) => [key.slice(prefix.length), JSON.parse(draft)]));
}

export function setDraft(id: string, draft: Draft | undefined): void {
  const next = new Map(drafts.value);
  if (draft) next.set(id, draft);
  else next.delete(id);
  drafts.value = next;
  try {
    if (draft) localStorage.setItem(prefix + id, JSON.stringify(draft));
    else localStorage.removeItem(prefix + id);
  } catch {
    // With the storage full, the draft still lives in this tab, which asks before it closes.
  }
}

addEventListener("beforeunload", (event) => {
  if (drafts.value.size > 0) event.preventDefault();
});
