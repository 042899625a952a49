import { withoutAsides } from "./asides.ts";
import { visitBlocks } from "./blocks.ts";
import { withoutLinks } from "./patterns.ts";

/** A tag needs a letter, so `#123` is an issue's number. Nor is a colour such as `#1e90ff` a tag. */
export const TAG = /(?<!\S)#(?!(?=[a-f]*\d)(?:[\da-f]{3}){1,2}\b)((?=[\d_/-]{0,99}\p{L})[\p{L}\p{N}\p{M}_/-]{1,100})/gu;

const CODE_OR_WIKILINK = /(`{1,5})[^`].{0,1000}?\1|\[\[[^[\]\n]{1,500}\]\]/gs;
const MAX_TAGS = 100;

/** The `#tags` in a file's prose, in lower case. */
export function tagsIn(text: string): string[] {
  if (!/\s#[^\s#]/.test(text)) return [];
  const tags = new Set<string>();
  visitBlocks(withoutAsides(text), ({ token: { type, content } }) => {
    const prose =
      type === "inline" && content.includes("#") ? withoutLinks(content.replace(CODE_OR_WIKILINK, "."), () => ".") : "";
    for (const [, tag = ""] of prose.matchAll(TAG)) if (tags.size < MAX_TAGS) tags.add(tag.toLowerCase());
  });
  return [...tags];
}
