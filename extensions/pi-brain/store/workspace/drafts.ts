import { join } from "node:path";
import type { Change } from "../../core/edits.ts";
import type { Draft } from "../../core/workspace/model.ts";
import { readBytes } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";

const DRAFTS = `${LOCAL}/drafts`;

/** Where a page's unsaved text waits. The file's last line is the revision that the edit started from. */
export const draftFile = (path: string): string => `${DRAFTS}/${path}`;

/** The unsaved texts of this checkout, by their pages' paths. */
export function readDrafts({ root }: Home): [string, Draft][] {
  const top = join(root, DRAFTS);
  return walk(top, { skip: (_path, entry) => entry.isSymbolicLink() }).flatMap((path): [string, Draft][] => {
    const stored = readBytes(join(top, path))?.toString();
    if (stored === undefined) return [];
    const end = stored.lastIndexOf("\n");
    return [[path, { text: stored.slice(0, end), revision: stored.slice(end + 1) }]];
  });
}

/** The text is stored as it is given, so redact it first. `undefined` drops the draft. */
export function storeDraft(path: string, draft: Draft | undefined): Change {
  return { path: draftFile(path), amend: () => draft && `${draft.text}\n${draft.revision}`, verbatim: true };
}
