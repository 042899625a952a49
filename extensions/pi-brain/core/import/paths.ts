import { normalizeGlob } from "../rules/globs.ts";
import { type Fields, listOf } from "../yaml/values.ts";

const PATH_KEYS = /^(?:files|globs|paths|apply_?to)$/i;
/** Cursor and Copilot put commas between globs. One in braces belongs to its glob. */
const BETWEEN_GLOBS = /,(?![^{}]{0,200}\})/;
/** A note's `files` may also be its attachments. */
const NO_PATH = /^$|\[\[|\]\(|:\/\//;

/** The code that a file's own header says it is about. */
export function declaredGlobs(fields: Fields): string[] {
  const written = Object.keys(fields).flatMap((key) => (PATH_KEYS.test(key) ? listOf(fields, key) : []));
  const globs = written
    .flatMap((list) => list.split(BETWEEN_GLOBS))
    .map((glob) => normalizeGlob(glob.trim().replace(/^["']|["']$/g, "")));
  return [...new Set(globs.filter((glob) => !NO_PATH.test(glob)))];
}

/** A glob of a package or a subfolder, from the root of the repository. */
export function globUnder(folder: string, glob: string): string {
  return folder === "" ? glob : glob.replace(/^!?/, (negation) => `${negation}${folder}/`);
}
