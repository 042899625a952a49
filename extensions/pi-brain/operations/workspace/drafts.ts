import { BrainError } from "../../core/errors.ts";
import type { Done, Draft, DraftMark } from "../../core/workspace/model.ts";
import type { Home } from "../../store/home/home.ts";
import { removeDraft, writeDraft } from "../../store/workspace/drafts.ts";
import { removeWithEmptyFolders } from "../../store/workspace/files.ts";
import { trashFile, trashText } from "../../store/workspace/trash.ts";
import { rebased, storedOf, textAt, unsavedIn } from "../../store/workspace/unsaved.ts";
import { editablePage } from "./read.ts";
import type { Workspace } from "./workspace.ts";

/** Up to when each draft is saved or discarded. Requests can overtake each other, and a late one must not bring it back. */
const settledAt = new Map<string, number>();
const keyOf = ({ tab, id }: DraftMark): string => `${tab} ${id}`;

export async function listDrafts(workspace: Workspace): Promise<Draft[]> {
  const homes = (workspace.isReadOnly ? [] : workspace.spaces).map(async ({ home, prefix }) =>
    (await unsavedIn(home)).map(({ path, now, ...draft }) => ({
      ...draft,
      id: prefix + path,
      ...(now !== path && { movedTo: prefix + now }),
    })),
  );
  return (await Promise.all(homes)).flat();
}

function inItsHome<Mark extends DraftMark>(workspace: Workspace, mark: Mark): [Home, Mark & { path: string }] {
  const { space, path } = editablePage(workspace, mark.id);
  if (!/^[\da-f-]{0,36}$/.test(mark.tab)) throw new BrainError("The request names no tab of this workspace. Reload the page.");
  return [space.home, { ...mark, path }];
}

function dropOrigins(workspace: Workspace, draft: Draft): void {
  const [home, { path }] = inItsHome(workspace, draft);
  if (draft.replaces) removeDraft(...inItsHome(workspace, draft.replaces));
  if (/^text-[\da-f-]+$/.test(draft.restores ?? "")) removeWithEmptyFolders(home, trashFile(draft.restores ?? "", path));
}

/** Ends a draft that was saved or discarded. What was typed in it since then stays. */
export function settleDraft(workspace: Workspace, draft: Draft): void {
  settledAt.set(keyOf(draft), Math.max(draft.at, settledAt.get(keyOf(draft)) ?? 0));
  removeDraft(...inItsHome(workspace, draft));
  dropOrigins(workspace, draft);
}

/** Keeps unsaved text in the checkout, since a browser's storage is by port and every server has a new one. */
export function keepDraft(workspace: Workspace, draft: Draft): Done {
  const [home, kept] = inItsHome(workspace, draft);
  const stored = storedOf(textAt(home, kept.path));
  if (stored.revision !== "" && rebased(draft, stored) === stored.text) {
    settleDraft(workspace, draft);
    return { message: "The page holds this already.", saved: stored };
  }
  if (draft.at > (settledAt.get(keyOf(draft)) ?? -1)) writeDraft(home, kept);
  dropOrigins(workspace, draft);
  return { message: "Kept." };
}

export function discardDraft(workspace: Workspace, draft: Draft): Done {
  const undo = trashText(...inItsHome(workspace, draft));
  settleDraft(workspace, draft);
  return { message: "Your changes are in the trash.", undo };
}
