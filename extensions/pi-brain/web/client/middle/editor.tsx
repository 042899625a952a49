import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../../../core/errors.ts";
import type { Draft } from "../../../core/workspace/model.ts";
import { act, RequestError, useQuery } from "../api.ts";
import { drafts, setDraft } from "../drafts.ts";
import { MODIFIER, useKeys } from "../keys.ts";
import { ask } from "../parts/dialog.tsx";
import { notify } from "../parts/notices.tsx";

function discard(id: string): void {
  const draft = drafts.value.get(id);
  setDraft(id, undefined);
  notify({ text: "Your changes were discarded.", undo: () => setDraft(id, draft) });
}

/** The whole file as text. What is typed is a draft, which remembers the revision that it started from. */
export function Editor({ id, onClose }: { id: string; onClose(): void }): JSX.Element {
  const { data: stored, error, reload } = useQuery("draft", id);
  const draft = drafts.value.get(id);
  const current = draft ?? stored;
  const area = useRef<HTMLTextAreaElement>(null);
  const isSaving = useRef(false);
  useLayoutEffect(() => {
    area.current?.setSelectionRange(0, 0);
    area.current?.focus();
  }, [current === undefined]);

  const send = async (sent: Draft): Promise<void> => {
    try {
      const done = await act("save", { id, ...sent });
      if (!done) return;
      const saved = await reload();
      const typedSince = drafts.value.get(id)?.text ?? sent.text;
      setDraft(id, typedSince === sent.text ? undefined : { text: typedSince, revision: (saved ?? sent).revision });
      notify({ text: done.message });
    } catch (failure) {
      if (failure instanceof RequestError && failure.status === 409) await settleConflict(sent);
      else notify({ text: messageOf(failure), isError: true });
    }
  };
  const settleConflict = async ({ text }: Draft): Promise<void> => {
    const theirs = await reload();
    const reply = await ask({
      title:
        theirs?.revision === ""
          ? "This page was moved or deleted while you edited it"
          : "This page changed on disk while you edited it",
      text: "Nothing was saved. Reload takes what is on disk, and Overwrite replaces it with your text.",
      ...(theirs?.text && { shown: `=== ${id.replace(/^personal\//, "")}, on disk\n${theirs.text}` }),
      choices: ["Keep editing", "Reload", "Overwrite"],
    });
    if (reply?.choice === "Reload") discard(id);
    if (reply?.choice === "Overwrite" && theirs) await send({ text, revision: theirs.revision });
  };
  const save = async (): Promise<void> => {
    const unsaved = drafts.value.get(id);
    if (!unsaved || isSaving.current) return;
    isSaving.current = true;
    await send(unsaved);
    isSaving.current = false;
  };
  useKeys({ "mod+s": save });

  return (
    <div class="editor">
      <div class="toolbar">
        <span class="crumbs">{id}</span>
        <div class="buttons">
          {draft && (
            <button type="button" class="quiet" onClick={() => discard(id)}>
              Discard
            </button>
          )}
          <button type="button" class="quiet" title={`${MODIFIER}E`} onClick={onClose}>
            Close
          </button>
          <button type="button" class="primary" title={`${MODIFIER}S`} disabled={!draft} onClick={save}>
            {draft ? "Save" : "Saved"}
          </button>
        </div>
      </div>
      <div role="status">
        {error && <p class="banner fault">{error}</p>}
        {draft && stored && draft.revision !== stored.revision && !isSaving.current && (
          <p class="banner">This page has changed on disk. Your text is kept, and saving asks what to do.</p>
        )}
      </div>
      {current && (
        <textarea
          ref={area}
          aria-label="Page text"
          spellcheck={false}
          value={current.text}
          onInput={({ currentTarget: { value } }) =>
            setDraft(id, value === stored?.text ? undefined : { text: value, revision: current.revision })
          }
          onKeyDown={({ key, isComposing }) => key === "Escape" && !isComposing && onClose()}
        />
      )}
    </div>
  );
}
