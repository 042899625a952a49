/** A whole-file change, refused if the file no longer holds `before`. `undefined` means that there is no file. */
export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** Skips redaction, for text that was redacted already or is derived from the home's own files. */
  verbatim?: boolean;
}

/** A change worked out under the lock, so that parallel writers to one file all get their turn. */
export interface Amendment {
  path: string;
  amend(current: string | undefined): string | undefined;
  verbatim?: boolean;
}

/** A file that moves within the home with its bytes untouched. */
interface Rename {
  path: string;
  from: string;
}

/** A new file that is not text, such as an attachment. */
export interface Attachment {
  path: string;
  bytes: Uint8Array;
}

/** A new file that is copied from an absolute path, so that large ones never sit in memory. */
export interface Copy {
  path: string;
  copyOf: string;
}

/** The removal of a file, whatever it holds. */
interface Removal {
  path: string;
  remove: true;
}

/** One step of a plan. Paths are relative to the home. */
export type Change = Edit | Amendment | Rename | Attachment | Copy | Removal;

export const createFile = (path: string, text: string): Edit => ({ path, before: undefined, after: text });

/** Whether two paths differ in case alone. On many disks they are one file, which must be renamed and never made anew. */
export function isRecasing(from: string | undefined, to: string): boolean {
  return from !== to && from?.toLowerCase() === to.toLowerCase();
}

/** The first of `name.md`, `name-2.md`, … that is not taken. */
export function freePath(stem: string, isTaken: (path: string) => boolean, extension = ".md"): string {
  let path = stem + extension;
  for (let copy = 2; isTaken(path); copy++) path = `${stem}-${copy}${extension}`;
  return path;
}
