import type { JSX } from "preact";
import { messageOf } from "../../../core/errors.ts";
import { type Conflict, cleanText, type Merged, mergeEdits } from "../../../core/workspace/merge.ts";
import type { Done, Draft, Stored } from "../../../core/workspace/model.ts";
import { act, RequestError } from "../api.ts";
import { drafts, dropDraft, fieldsOf, restoreDraft, saving, setDraft } from "../drafts.ts";
import { ask } from "../parts/dialog.tsx";
import { notify } from "../parts/notices.tsx";
import { go } from "../route.ts";

/** Reads the file anew, for the editor as well. */
type Reload = () => Promise<Stored | undefined>;

const CONTEXT_LINES = 2;

const SIDES = {
  mine: { words: "Yours", sort: "added", pick: ({ mine }: Conflict) => mine },
  theirs: { words: "On disk", sort: "removed", pick: ({ theirs }: Conflict) => theirs },
  both: { words: "Both, yours first", sort: "", pick: ({ mine, theirs }: Conflict) => [...mine, ...theirs] },
};

function Conflicts({ merged }: { merged: Merged }): JSX.Element {
  const before = (index: number): string =>
    merged
      .slice(Math.max(0, index - CONTEXT_LINES), index)
      .filter((part) => typeof part === "string")
      .join("\n")
      .trim();
  return (
    <div class="conflicts">
      {merged.map(
        (part, index) =>
          typeof part !== "string" && (
            <fieldset key={index}>
              <legend>Line {index + 1}</legend>
              <pre>{before(index)}</pre>
              {Object.entries(SIDES).map(([side, { words, sort, pick }]) => (
                <label key={side} class={sort}>
                  <input type="radio" name={`${index}`} value={side} required /> {words}
                  {sort && <pre>{pick(part).join("\n") || "(nothing)"}</pre>}
                </label>
              ))}
            </fieldset>
          ),
      )}
    </div>
  );
}

/** The text that the person chooses where their edit and the file's disagree. Nothing is chosen for them. */
async function settle({ text, base }: Draft, theirs: Stored): Promise<string | undefined> {
  if (theirs.revision === "") {
    const title = "This page was deleted while you edited it";
    return (
      (await ask({ title, text: "Your text is kept. Saving makes the page anew.", choices: ["Keep editing", "Save it anew"] })) &&
      text
    );
  }
  const merged = mergeEdits(base ?? "", text, theirs.text);
  const reply = await ask({
    title: "These lines also changed on disk",
    text: "Nothing is saved yet. All other changes are merged. Choose what stands here.",
    body: <Conflicts merged={merged} />,
    choices: ["Keep editing", "Save"],
  });
  const chosen = (part: Conflict, index: number): string[] =>
    Object.entries(SIDES)
      .find(([side]) => side === reply?.values[index])?.[1]
      .pick(part) ?? [];
  return reply && merged.flatMap((part, index) => (typeof part === "string" ? part : chosen(part, index))).join("\n");
}

/** Ends the draft that was sent. What was typed meanwhile goes on, on top of the saved file. */
async function finish(sent: Draft, { saved, id = sent.id }: Done, reload: Reload): Promise<void> {
  await reload();
  const latest = drafts.value.get(sent.id);
  dropDraft(sent);
  if (saved && latest && latest.at > sent.at) {
    const text = cleanText(mergeEdits(sent.text, latest.text, saved.text));
    dropDraft(latest);
    setDraft(
      text === undefined
        ? { id, text: latest.text, base: sent.text, revision: "merged" }
        : { ...saved, id, text, base: saved.text },
    );
  }
  if (id !== sent.id) go(id);
}

async function send(draft: Draft, reload: Reload, settled?: Stored & { theirs: string }): Promise<void> {
  const chosen = settled && {
    text: settled.text,
    revision: settled.revision,
    base: settled.theirs,
    overwrites: settled.revision !== "",
  };
  try {
    const done = await act("save", { ...fieldsOf(draft), ...chosen });
    if (!done) return;
    await finish(draft, done, reload);
    const { saved, undo: restores } = done;
    // Undo brings back both texts: the file's as a draft, and the person's own from the editor's history.
    const undo =
      settled &&
      saved &&
      restores &&
      (() => restoreDraft({ ...draft, ...saved, base: saved.text, text: settled.theirs, restores }));
    notify({ text: done.message, ...(undo && { undo }) });
  } catch (error) {
    const theirs = error instanceof RequestError && error.status === 409 ? await reload() : undefined;
    if (!theirs) return notify({ text: messageOf(error), isError: true });
    const text = await settle(draft, theirs);
    if (text !== undefined) await send(draft, reload, { text, revision: theirs.revision, theirs: theirs.text });
  }
}

export async function save(id: string, reload: Reload): Promise<void> {
  const draft = drafts.value.get(id);
  if (!draft || saving.has(id)) return;
  saving.add(id);
  await send(draft, reload).finally(() => saving.delete(id));
}
