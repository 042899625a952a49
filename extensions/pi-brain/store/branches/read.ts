import { SHARED_INBOX, SHARED_LOG, type SharedFile } from "../../core/branches/pending.ts";
import { listHomeFolder, readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";

/** The paths of a shared file's pending files, oldest first. */
export function pendingFiles(home: Home, { folder }: SharedFile): string[] {
  const names = listHomeFolder(home, folder).filter((name) => name.endsWith(".md"));
  return names.sort().map((name) => `${folder}/${name}`);
}

/** A shared file's text as every reader sees it, with its pending files folded in. */
export function withPending(home: Home, file: SharedFile, text: string | undefined): string | undefined {
  const pending = pendingFiles(home, file).map((path) => readHomeBytes(home, path)?.toString() ?? "");
  return pending.length === 0 ? text : file.fold(text ?? file.empty, pending);
}

const read = (home: Home, file: SharedFile): string => withPending(home, file, readHomeBytes(home, file.path)?.toString()) ?? "";

export const readInbox = (home: Home): string => read(home, SHARED_INBOX);

export const readLog = (home: Home): string => read(home, SHARED_LOG);
