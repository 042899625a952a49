import type { JSX } from "preact";
import { drafts, otherDrafts } from "../drafts.ts";

/** Says so where a page has unsaved text beside the one that this tab would show. */
export function OtherDrafts({ id }: { id: string }): JSX.Element | null {
  const shown = drafts.value.get(id)?.replaces?.tab;
  const others = otherDrafts.value.filter((draft) => (draft.movedTo ?? draft.id) === id && draft.tab !== shown);
  if (others.length === 0) return null;
  return (
    <p class="banner">
      {others.some(({ isOpen }) => isOpen)
        ? "This page also has unsaved changes in another tab. Each tab keeps its own, and saving merges them."
        : "Another tab left unsaved changes to this page. They open here once these are saved or discarded."}
    </p>
  );
}
