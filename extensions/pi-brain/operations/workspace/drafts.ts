import { describePage } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { editableText } from "../../core/workspace/editing.ts";
import { cleanText, mergeEdits, sharedLines } from "../../core/workspace/merge.ts";
import { type Done, type Draft, type DraftMark, nameOf, type Stored } from "../../core/workspace/model.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile, readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { type HomeDraft, readDrafts, removeDraft, writeDraft } from "../../store/workspace/drafts.ts";
import { removeWithEmptyFolders } from "../../store/workspace/files.ts";
import { readTrash, trashFile, trashText } from "../../store/workspace/trash.ts";
import { editablePage } from "./read.ts";
import type { Workspace } from "./workspace.ts";

/** A page that is gone has moved to one of its name or title that still has this much of its text. */
const SAME_PAGE = 0.6;

/** Up to when each draft is saved or discarded. Requests can overtake each other, and a late one must not bring it back. */
const settledAt = new Map<string, number>();
const keyOf = ({ tab, id }: DraftMark): string => `${tab} ${id}`;

export function storedOf(text: string | undefined): Stored {
  return { text: editableText(text ?? ""), revision: text === undefined ? "" : digestOf(text) };
}

/** A draft's text on top of what the file holds now, or `undefined` where the two changed the same lines. */
export function rebased({ text, base, revision }: Omit<Draft, keyof DraftMark>, stored: Stored): string | undefined {
  if (revision === stored.revision) return text;
  return base === undefined || stored.revision === "" ? undefined : cleanText(mergeEdits(base, text, stored.text));
}

const textAt = (home: Home, path: string): string | undefined => readHomeBytes(home, path)?.toString();

/** Where a draft's page is now. It goes by the text, since a page may be moved by any door, by hand or by a pull. */
export async function followPage(
  home: Home,
  { path, text, base = text }: Pick<HomeDraft, "path" | "text" | "base">,
): Promise<string> {
  if (hasFile(home, path) || readTrash(home).some((trashed) => trashed.path === path && !trashed.draft)) return path;
  const { title } = describePage(path, base);
  const pages = await withCatalog(home, (catalog) => catalog.pageSummaries());
  const [likest] = pages
    .filter((page) => page.title === title || nameOf(page.path) === nameOf(path))
    .map((page) => ({ path: page.path, share: sharedLines(base, editableText(textAt(home, page.path) ?? "")), page }))
    .filter(({ share, page }) => share >= (page.title === title ? SAME_PAGE : 0.9))
    .sort((a, b) => b.share - a.share);
  return likest?.path ?? path;
}

/** The unsaved texts of a home, the latest first, each with the path that its page has now. */
export async function unsavedIn(home: Home): Promise<(HomeDraft & { now: string })[]> {
  const drafts = await Promise.all(readDrafts(home).map(async (draft) => ({ ...draft, now: await followPage(home, draft) })));
  return drafts
    .filter((draft) => {
      const stored = storedOf(textAt(home, draft.now));
      return rebased(draft, stored) !== stored.text;
    })
    .sort((a, b) => b.at - a.at);
}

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
