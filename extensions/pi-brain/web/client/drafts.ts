import { signal } from "@preact/signals";
import type { Draft, Listing } from "../../core/workspace/model.ts";
import { act, RequestError } from "./api.ts";
import { notify } from "./parts/notices.tsx";

const REST_MS = 400;

/** Unsaved text by id. It outlives navigation, a reload and the server, and no change on disk touches it. */
export const drafts = signal<ReadonlyMap<string, Draft>>(new Map());

/** What the server has not yet stored, where `null` is a discard. The tab's storage carries it over a reload. */
const outbox = new Map<string, Draft | null>(JSON.parse(sessionStorage.getItem("outbox") ?? "[]"));
let isSending = false;

/** Takes up the drafts that an earlier tab or server left. */
export function loadDrafts(stored: Listing["drafts"]): void {
  drafts.value = new Map(stored);
  for (const [id, draft] of outbox) setDraft(id, draft ?? undefined);
}

export function setDraft(id: string, draft: Draft | undefined): void {
  const next = new Map(drafts.value);
  if (draft) next.set(id, draft);
  else next.delete(id);
  drafts.value = next;
  outbox.set(id, draft ?? null);
  rememberOutbox();
  if (!isSending) void send();
}

function rememberOutbox(): void {
  try {
    sessionStorage.setItem("outbox", JSON.stringify([...outbox]));
  } catch {
    // With the storage full, the text still lives in this tab, which asks before it closes.
    sessionStorage.removeItem("outbox");
  }
}

/** One request at a time, so that the last text wins. After a failure, the next edit tries again. */
async function send(): Promise<void> {
  isSending = true;
  // A map's iterator also reaches what is added meanwhile, so an edit made during a request gets a turn of its own.
  for (const [id, draft] of outbox) {
    try {
      await act(draft ? "keep" : "discard", { id, ...draft });
    } catch (error) {
      // A server that has stopped has a banner already.
      if (error instanceof RequestError) notify({ text: `Your draft is only in this tab. ${error.message}`, isError: true });
      continue;
    }
    const latest = outbox.get(id) ?? null;
    outbox.delete(id);
    if (latest !== draft) outbox.set(id, latest);
    rememberOutbox();
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
  }
  isSending = false;
}

addEventListener("beforeunload", (event) => {
  if ([...outbox.values()].some(Boolean)) event.preventDefault();
});
