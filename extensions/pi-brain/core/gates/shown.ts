import type { Entry } from "../pages/entry.ts";

const GIST_LETTERS = 60;

/** Without markup, spacing and escaped line ends, which differ between a page, its gist and a tool's JSON. */
const lettersOf = (text: string): string => text.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, "");

/** Whether a text names a page and also says what it decides. A path alone, as in a listing, shows nothing. */
export function isShownIn(text: string, { path, title, gist }: Entry): boolean {
  const isNamed = text.includes(path) || text.includes(title);
  return isNamed && lettersOf(text).includes(lettersOf(gist || title).slice(0, GIST_LETTERS));
}
