import type { JSX } from "preact";
import { addressOf, type Trashed } from "../../../core/workspace/model.ts";
import { actAndTell, useQuery } from "../api.ts";
import { restoreDraft } from "../drafts.ts";
import { ask } from "../parts/dialog.tsx";
import { Paged } from "../parts/references.tsx";
import { go } from "../route.ts";

async function restore({ id, entry, draft }: Trashed): Promise<void> {
  if (draft) return restoreDraft(draft);
  const done = await actAndTell("restore", { id, undo: entry });
  if (done?.id) go(done.id);
}

export function Trash(): JSX.Element {
  const { data: items, error, reload } = useQuery("trash", "");
  const erase = async ({ id, entry, title }: Trashed): Promise<void> => {
    const isSure = await ask({ title: `Erase "${title}"?`, text: "This cannot be undone.", choices: ["Cancel", "Erase"] });
    if (isSure && (await actAndTell("erase", { id, undo: entry }))) await reload();
  };
  return (
    <article class="page" aria-busy={!items && !error}>
      <h1>Trash</h1>
      {error && <p class="banner fault">{error}</p>}
      <Paged items={items ?? []} kind="cards">
        {(item) => (
          <li key={item.entry}>
            <div>
              <p class="eyebrow">
                {item.draft ? "Unsaved or replaced text" : "Deleted page"} · {new Date(item.at).toLocaleString()}
              </p>
              <p class="summary">{item.title}</p>
              {item.draft ? <a href={addressOf(item.id)}>{item.id}</a> : <span class="empty">{item.id}</span>}
            </div>
            <div class="buttons">
              <button type="button" class="quiet" onClick={() => erase(item)}>
                Erase
              </button>
              <button type="button" onClick={() => restore(item)}>
                Restore
              </button>
            </div>
          </li>
        )}
      </Paged>
      {items?.length === 0 && <p class="empty">The trash is empty. Deleted pages and discarded edits wait here.</p>}
    </article>
  );
}
