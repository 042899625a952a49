import { join } from "node:path";
import type { Change } from "../../core/edits.ts";
import { forgottenMark, marksIn, withoutEach } from "../../core/forgetting/marks.ts";
import { walk } from "../disk/walk.ts";
import { hasFile } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { APPROVED_TEXTS, ASIDE, DRAFTS, localFile, SET_ASIDE, TRASH } from "../home/local.ts";

/** The forgettings that this checkout has carried out. Each is done once, since a later page may take the same name. */
const done = localFile<string[]>("forgotten.json", []);

export function filesUnder(home: Home, folder: string): string[] {
  const files = walk(join(home.root, folder), { skip: (_path, entry) => entry.isSymbolicLink() });
  return files.map((path) => `${folder}/${path}`);
}

/** The copies of pages and sources that this checkout keeps: in the trash, set aside, or as unsaved text. */
export function localCopies(
  home: Home,
  isWanted: (path: string) => boolean,
  folders = [TRASH, ASIDE, SET_ASIDE, DRAFTS],
): string[] {
  return folders.flatMap((folder) =>
    filesUnder(home, folder).filter((copy) => isWanted(copy.slice(folder.length + 1).replace(/^(?!wiki\/)[^/]+\//, ""))),
  );
}

export function dropApprovedTexts(home: Home, isGone: (path: string) => boolean): Change[] {
  const change = APPROVED_TEXTS.update((old) => Object.fromEntries(Object.entries(old).filter(([path]) => !isGone(path))));
  return Object.keys(APPROVED_TEXTS.read(home)).some(isGone) ? [{ ...change, verbatim: true }] : [];
}

/** Records, in the change that makes them, forgettings that need nothing more here. */
export function markDone(names: readonly string[]): Change {
  return { ...done.update((old) => [...old, ...names.map(forgottenMark)]), verbatim: true };
}

/** The changes that carry out here the forgettings that a pull has brought into the log. Nearly always there are none. */
export function pulledForgettings(home: Home, log: string): Change[] {
  const marks = marksIn(log);
  const fresh = marks.length > 0 ? withoutEach(marks, done.read(home)) : [];
  if (fresh.length === 0) return [];
  const isGone = (path: string): boolean => fresh.includes(forgottenMark(path));
  // Typing takes no lock, so unsaved text may already be of a new page by that name.
  const typed = localCopies(home, (path) => isGone(path) && !hasFile(home, path), [DRAFTS]);
  return [
    ...[...localCopies(home, isGone, [TRASH, ASIDE, SET_ASIDE]), ...typed].map((path) => ({ path, remove: true }) as const),
    ...dropApprovedTexts(home, isGone),
    { ...done.update((old) => [...old, ...fresh]), verbatim: true },
  ];
}
