import { describePage } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { editableText } from "../../core/workspace/editing.ts";
import { cleanText, mergeEdits, sharedLines } from "../../core/workspace/merge.ts";
import { type Draft, type DraftMark, nameOf, type Stored } from "../../core/workspace/model.ts";
import { withCatalog } from "../catalog/open.ts";
import { hasFile, readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { type HomeDraft, readDrafts } from "./drafts.ts";
import { readTrash } from "./trash.ts";

/** A page that is gone has moved to one of its name or title that still has this much of its text. */
const SAME_PAGE = 0.6;

export function storedOf(text: string | undefined): Stored {
  return { text: editableText(text ?? ""), revision: text === undefined ? "" : digestOf(text) };
}

/** A draft's text on top of what the file holds now, or `undefined` where the two changed the same lines. */
export function rebased({ text, base, revision }: Omit<Draft, keyof DraftMark>, stored: Stored): string | undefined {
  if (revision === stored.revision) return text;
  return base === undefined || stored.revision === "" ? undefined : cleanText(mergeEdits(base, text, stored.text));
}

export const textAt = (home: Home, path: string): string | undefined => readHomeBytes(home, path)?.toString();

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
