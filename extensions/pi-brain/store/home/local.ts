import { join } from "node:path";
import type { Amendment } from "../../core/edits.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { withoutBom } from "../../core/text.ts";
import { readHomeFile } from "./files.ts";
import type { Home } from "./home.ts";

/** What belongs to this checkout alone. It is git-ignored and, unlike the cache, cannot be rebuilt. */
export const LOCAL = ".brain/local";

function parse<Value>(path: string, text: string | undefined, empty: Value): Value {
  try {
    return text === undefined ? empty : JSON.parse(withoutBom(text));
  } catch (error) {
    throw new BrainError(`${path} is not valid JSON (${messageOf(error)}). Fix or delete it.`);
  }
}

/** A JSON file under `.brain/local/`. */
export function localFile<Value>(
  name: string,
  empty: Value,
): { read(home: Home): Value; update(change: (value: Value) => Value): Amendment } {
  const path = `${LOCAL}/${name}`;
  return {
    read: (home) => parse(join(home.root, path), readHomeFile(home, path), empty),
    update: (change) => ({ path, amend: (text) => `${JSON.stringify(change(parse(path, text, empty)), undefined, 2)}\n` }),
  };
}

/** Where the workspace keeps deleted pages, so that a delete can be undone. */
export const TRASH = `${LOCAL}/trash`;

/** Where `restore` keeps the edit that it takes out of a page. */
export const ASIDE = `${LOCAL}/aside`;

/** Where the workspace keeps unsaved text. */
export const DRAFTS = `${LOCAL}/drafts`;

/** Each folder in here holds what an interrupted change had yet to write, by its paths in the home. */
export const SET_ASIDE = `${LOCAL}/set-aside`;

/** Approved texts that no commit holds yet, by path, the oldest first. git has all the others. */
export const APPROVED_TEXTS = localFile<Record<string, string[]>>("approved.json", {});
