import { dirname, join } from "node:path";
import type { Draft } from "../../core/workspace/model.ts";
import { makeIgnoredFolder, readBytes } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";
import { makeFolder, writeWhole } from "../disk/write.ts";
import type { Home } from "../home/home.ts";
import { DRAFTS, LOCAL } from "../home/local.ts";
import { insideHome } from "../write/journal.ts";
import { removeWithEmptyFolders } from "./files.ts";

// Text that is not saved is kept as it was typed, secrets and all, so only its owner may read it. It does not go through
// `applyChanges`: each file has one writer, and typing must not wait for the home's lock.

/** A draft within one home, where a page has a path. */
export type HomeDraft = Omit<Draft, "id"> & { path: string };

/** The first release had one draft for all tabs, which is the one with the tab "". */
const fileOf = (tab: string, path: string): string => `${DRAFTS}/${tab && `${tab}/`}${path}`;

/** The file's last line says where the text started from: as JSON, or from the first release as a bare revision. */
export function readDraftFile({ root }: Home, file: string, path: string, tab: string): HomeDraft | undefined {
  const stored = readBytes(join(root, file))?.toString();
  if (stored === undefined) return undefined;
  const end = stored.lastIndexOf("\n");
  try {
    const { revision = "", base, at = 0 } = JSON.parse(stored.slice(end + 1));
    return { path, tab, text: stored.slice(0, end), revision, base, at };
  } catch {
    return { path, tab, text: stored.slice(0, end), revision: stored.slice(end + 1), at: 0 };
  }
}

export function writeDraftFile({ root }: Home, file: string, { text, revision, base, at }: HomeDraft): void {
  makeIgnoredFolder(join(root, insideHome(root, LOCAL)));
  const absolute = join(root, insideHome(root, file));
  makeFolder(dirname(absolute), 0o700);
  writeWhole(absolute, `${text}\n${JSON.stringify({ revision, base, at })}`, { mode: 0o600 });
}

function listDrafts(home: Home): { file: string; tab: string; path: string }[] {
  return walk(join(home.root, DRAFTS)).flatMap((name) => {
    const [, tab = "", path] = /^(?:([\da-f-]+)\/)?(wiki\/.*\.(?:md|markdown|mdx))$/is.exec(name) ?? [];
    return path ? { file: `${DRAFTS}/${name}`, tab, path } : [];
  });
}

/** The unsaved texts of this checkout. */
export function readDrafts(home: Home): HomeDraft[] {
  return listDrafts(home).flatMap(({ file, path, tab }) => readDraftFile(home, file, path, tab) ?? []);
}

export function writeDraft(home: Home, draft: HomeDraft): void {
  writeDraftFile(home, fileOf(draft.tab, draft.path), draft);
}

/** Leaves a draft that was typed in after `at`. */
export function removeDraft(home: Home, { path, tab, at }: Pick<HomeDraft, "path" | "tab" | "at">): void {
  const file = fileOf(tab, path);
  if ((readDraftFile(home, file, path, tab)?.at ?? Infinity) <= at) removeWithEmptyFolders(home, file);
}
