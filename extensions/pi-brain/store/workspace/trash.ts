import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { walk } from "../disk/walk.ts";
import type { Home } from "../home/home.ts";
import { TRASH } from "../home/local.ts";
import { type HomeDraft, readDraftFile, writeDraftFile } from "./drafts.ts";

// The trash has a folder for each entry. A deleted page is in it as it was, and discarded text as a draft.

const TEXT = "text-";

export const trashFile = (entry: string, path: string): string => `${TRASH}/${entry}/${path}`;
export const newTrashEntry = (): string => randomUUID();

export interface TrashEntry {
  entry: string;
  path: string;
  at: number;
  draft?: HomeDraft | undefined;
}

export function readTrash(home: Home): TrashEntry[] {
  return walk(join(home.root, TRASH)).flatMap((name) => {
    const [, entry, path] = /^([^/]+)\/(wiki\/.*)$/s.exec(name) ?? [];
    if (!entry || !path) return [];
    const draft = entry.startsWith(TEXT) ? readDraftFile(home, trashFile(entry, path), path, "") : undefined;
    return { entry, path, draft, at: statSync(join(home.root, TRASH, entry)).mtimeMs };
  });
}

/** Returns the new entry. */
export function trashText(home: Home, draft: HomeDraft): string {
  const entry = TEXT + newTrashEntry();
  writeDraftFile(home, trashFile(entry, draft.path), draft);
  return entry;
}
