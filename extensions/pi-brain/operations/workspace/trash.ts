import { describePage } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { freePath } from "../../core/edits.ts";
import { BrainError, StaleError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import type { Done, Trashed } from "../../core/workspace/model.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import { removeWithEmptyFolders } from "../../store/workspace/files.ts";
import { newTrashEntry, readTrash, trashFile } from "../../store/workspace/trash.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { views } from "../sync/sync.ts";
import { type Act, contextFor } from "./consent.ts";
import { editablePage } from "./read.ts";
import type { Workspace } from "./workspace.ts";

/** The latest first. An agent's server shows none, since discarded text is kept with its secrets. */
export function listTrash(workspace: Workspace): Trashed[] {
  return (workspace.isReadOnly ? [] : workspace.spaces)
    .flatMap(({ home, prefix }) =>
      readTrash(home).map(({ entry, path, at, draft }): Trashed => {
        const [id, text] = [prefix + path, draft?.text ?? readHomeBytes(home, trashFile(entry, path))?.toString() ?? ""];
        return {
          entry,
          id,
          at,
          title: describePage(path, text).title,
          ...(draft && { draft: { ...draft, id, restores: entry } }),
        };
      }),
    )
    .sort((a, b) => b.at - a.at);
}

/** Moves a note or a draft into this checkout's trash. */
export async function deletePage(workspace: Workspace, { id, revision }: Act & { revision: string }): Promise<Done> {
  const { space, path } = editablePage(workspace, id);
  const context = contextFor(workspace, space);
  const undo = newTrashEntry();
  await applyChanges(space.home, () => {
    const { text } = editablePage(workspace, id);
    if (text === undefined || digestOf(text) !== revision) throw new StaleError(path);
    if (describePage(path, text).seal !== "none")
      throw new BrainError(`${id} is approved, so it is not deleted. Supersede or archive it instead.`);
    return [{ path: trashFile(undo, path), from: path }, logLine(context.now(), `delete: ${path}`)];
  });
  await views(context);
  return { message: `Deleted ${id}.`, undo };
}

function findTrashed(workspace: Workspace, { id, undo }: Act & { undo: string }) {
  const { space, path } = editablePage(workspace, id);
  const found = readTrash(space.home).find((trashed) => trashed.entry === undo && trashed.path === path);
  if (!found) throw new BrainError(`${id} is no longer in the trash.`);
  return { ...found, space, file: trashFile(undo, path) };
}

/** Brings a deleted page back, beside any page that has taken its name. */
export async function restorePage(workspace: Workspace, input: Act & { undo: string }): Promise<Done> {
  const { space, path, file, draft } = findTrashed(workspace, input);
  if (draft) throw new BrainError("This is unsaved text, and no page. Restore it from the Trash, which opens it in the editor.");
  const context = contextFor(workspace, space);
  const to = freePath(path.replace(/\.\w+$/, ""), (taken) => hasFile(space.home, taken), /\.\w+$/.exec(path)?.[0]);
  await applyChanges(space.home, [{ path: to, from: file }, logLine(context.now(), `restore: ${to}`)]);
  await views(context);
  const id = space.prefix + to;
  return { message: to === path ? `Restored ${id}.` : `Restored as ${id}, since another page has its name now.`, id };
}

export function eraseTrashed(workspace: Workspace, input: Act & { undo: string }): Done {
  const { space, file } = findTrashed(workspace, input);
  removeWithEmptyFolders(space.home, file);
  return { message: "Erased." };
}
