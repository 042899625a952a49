import { computed, signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import type { Draft, DraftMark } from "../../core/workspace/model.ts";
import { act, RequestError } from "./api.ts";
import { notify } from "./parts/notices.tsx";
import { go, route } from "./route.ts";

const REST_MS = 400;

/** New at every load, since a duplicated tab starts with a copy of the other's storage. Its lock shows that it is open. */
const TAB = crypto.randomUUID();
void navigator.locks.request(TAB, () => new Promise(() => {}));

/** What was typed in this tab, by id. The tab's storage carries it over a reload, and the server beyond the tab. */
const own = signal<ReadonlyMap<string, Draft>>(new Map());
/** The server's drafts of other tabs, the latest first. `undefined` until it has answered. */
const foreign = signal<readonly (Draft & { isOpen: boolean })[] | undefined>(undefined);
/** Drafts that this tab has taken over, saved or discarded, which the server may still list for a moment. */
const ended = signal<readonly DraftMark[]>([]);
/** The ids whose latest text the server does not have yet. */
const unsent = new Set<string>();
let isSending = false;

const markOf = ({ id, tab, at }: DraftMark): DraftMark => ({ id, tab, at });

/** Another tab's draft, as this tab's own. */
function takenOver({ movedTo, ...draft }: Draft): Draft {
  return { ...draft, id: movedTo ?? draft.id, tab: TAB, replaces: markOf(draft) };
}

export const otherDrafts = computed(() =>
  (foreign.value ?? []).filter(
    (draft) => !ended.value.some(({ id, tab, at }) => id === draft.id && tab === draft.tab && at >= draft.at),
  ),
);
export const areDraftsKnown = computed(() => foreign.value !== undefined);

/** The draft of each page that this tab would go on with: its own, or else the latest that a closed tab left. */
export const drafts = computed<ReadonlyMap<string, Draft>>(() => {
  const left = otherDrafts.value.filter(({ isOpen }) => !isOpen).map(takenOver);
  return new Map([...left.toReversed().map((draft) => [draft.id, draft] as const), ...own.value]);
});

/** A draft as the fields of a request. */
export function fieldsOf({ id, text, revision, base, tab, at, restores, replaces }: Draft) {
  const origin = { replacesId: replaces?.id, replacesTab: replaces?.tab, replacesAt: replaces?.at || undefined };
  return { id, text, revision, base, tab, at: at || undefined, restores, ...origin };
}

function setOwn(id: string, draft: Draft | undefined): void {
  const next = new Map(own.value);
  if (draft) next.set(id, draft);
  else next.delete(id);
  own.value = next;
  try {
    sessionStorage.setItem("drafts", JSON.stringify([...next.values()]));
  } catch {
    // With the storage full, the text still goes to the server, and the tab asks before it closes.
    sessionStorage.removeItem("drafts");
  }
}

function end(mark: DraftMark | undefined): void {
  if (mark && !ended.value.includes(mark)) ended.value = [...ended.value, mark];
}

export function setDraft(draft: Omit<Draft, "tab" | "at">): void {
  end(draft.replaces);
  setOwn(draft.id, { ...draft, tab: TAB, at: Math.max(Date.now(), (own.value.get(draft.id)?.at ?? 0) + 1) });
  unsent.delete(draft.id);
  unsent.add(draft.id);
  if (!isSending) void send();
}

/** Lets go of a draft that the server has settled. What was typed since stays. */
export function dropDraft(draft: Draft): void {
  end(draft.replaces);
  if (own.value.get(draft.id)?.at !== draft.at) return;
  setOwn(draft.id, undefined);
  unsent.delete(draft.id);
}

async function keep(id: string): Promise<void> {
  const draft = own.value.get(id);
  const done = draft && (await act("keep", fieldsOf(draft)));
  if (own.value.get(id) !== draft) return;
  unsent.delete(id);
  if (draft && done?.saved) dropDraft(draft);
}

/** One request at a time, with a rest between them. After a failure, the next edit tries again. */
async function send(): Promise<void> {
  isSending = true;
  try {
    while (unsent.size > 0) {
      // The latest goes first, so that one which the server refuses does not hold up what is typed elsewhere.
      for (const id of [...unsent].reverse()) await keep(id);
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
  } catch (error) {
    // A server that has stopped has a banner already.
    if (error instanceof RequestError) notify({ text: `Your draft is only in this tab. ${error.message}`, isError: true });
  }
  isSending = false;
}

/** Moves a draft to the trash, and offers it back. */
export async function discardDraft(draft: Draft, text = "Your changes were discarded."): Promise<void> {
  dropDraft(draft);
  const done = await act("discard", fieldsOf(draft)).catch(
    (error: unknown) => void notify({ text: messageOf(error), isError: true }),
  );
  notify({ text, undo: () => restoreDraft({ ...draft, ...(done?.undo && { restores: done.undo }) }) });
}

/** Puts text back in the editor. What is there now goes to the trash in turn, so neither is lost. */
export async function restoreDraft({ id, text, revision, base, restores }: Draft): Promise<void> {
  const newer = drafts.value.get(id);
  if (newer) await discardDraft(newer, "The earlier text is back. What you typed since is in the trash.");
  setDraft({ id, text, revision, ...(base !== undefined && { base }), ...(restores && { restores }) });
  go(id);
}

/** Takes in the server's drafts. One of this tab's whose page has moved follows it. */
export async function learnDrafts(all: readonly Draft[]): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  foreign.value = all
    .filter(({ tab }) => tab !== TAB)
    .map((draft) => ({ ...draft, isOpen: held.some(({ name }) => name === draft.tab) }));
  for (const { id, tab, movedTo } of all) {
    const draft = own.value.get(id);
    if (tab !== TAB || !movedTo || !draft || own.value.has(movedTo)) continue;
    setDraft(takenOver({ ...draft, movedTo }));
    dropDraft(draft);
    notify({ text: `This page is now ${movedTo}. Your unsaved text came along.`, isWarning: true });
    if (route.value.view === "page" && route.value.id === id) go(movedTo);
  }
}

/** The ids that are being saved right now. Such a request outlives the tab. */
export const saving = new Set<string>();

addEventListener("beforeunload", (event) => {
  const waiting = [...unsent].filter((id) => !saving.has(id));
  for (const id of waiting) keep(id).catch(() => {});
  if (waiting.length > 0) event.preventDefault();
});

export function resumeDrafts(): void {
  const earlier: Draft[] = JSON.parse(sessionStorage.getItem("drafts") ?? "[]");
  for (const draft of earlier) setDraft(takenOver(draft));
}
