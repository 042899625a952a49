import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../core/edits.ts";
import type { Draft } from "../../core/workspace/model.ts";
import { pathWithin, readBytes } from "../disk/files.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";

const DRAFTS = `${LOCAL}/drafts`;

/** Where a page's unsaved text waits. The file's last line is the revision that the edit started from. */
export const draftFile = (path: string): string => `${DRAFTS}/${path}`;

/** The unsaved texts of this checkout, by their pages' paths. */
export function readDrafts({ root }: Home): [string, Draft][] {
  const top = join(root, DRAFTS);
  const entries = existsSync(top) ? readdirSync(top, { recursive: true, withFileTypes: true }) : [];
  return entries.flatMap((entry): [string, Draft][] => {
    const file = join(entry.parentPath, entry.name);
    const stored = entry.isFile() ? readBytes(file)?.toString() : undefined;
    if (stored === undefined) return [];
    const end = stored.lastIndexOf("\n");
    return [[pathWithin(top, file) ?? "", { text: stored.slice(0, end), revision: stored.slice(end + 1) }]];
  });
}

/** The text is stored as it is given, so redact it first. `undefined` drops the draft. */
export function storeDraft(path: string, draft: Draft | undefined): Change {
  return { path: draftFile(path), amend: () => draft && `${draft.text}\n${draft.revision}`, verbatim: true };
}
