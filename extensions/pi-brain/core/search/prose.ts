import { fenceOn, withoutComments, withoutEscapes, withoutLinks, withoutWikilinks } from "../markdown/patterns.ts";
import { oneLine } from "../text.ts";

const UNSEEN = /<a name="[^"<>]*"><\/a>|^ *\[[^[\]]+\]: \S+.*|^[ \t\r|:=~^+-]{3,}$/g;
const ADDRESSES = /(?<!\]\()https?:\/\/\S+/g;

/** One line of Markdown as a reader sees it. A heading keeps its `#`. */
export function readable(line: string): string {
  if (fenceOn(line)) return "";
  const text = withoutWikilinks(withoutLinks(withoutComments(line).replace(UNSEEN, "")));
  return oneLine(withoutEscapes(text.replace(/^[ \t>]*(?:[-*+] |\[!\w+\][+-]?)?/, "").replace(/\*\*|`/g, "")));
}

export const withoutAddresses = (line: string): string => line.replace(ADDRESSES, "");

/** Whether a line is links and little else, as in a table of contents or after "See also:". */
export function isLinkList(line: string): boolean {
  const rest = withoutAddresses(
    withoutWikilinks(
      withoutLinks(line, () => ""),
      "",
    ),
  );
  return rest !== line && (rest.replace(/^[^:]{0,30}:/, "").match(/\p{L}/gu)?.length ?? 0) < 8;
}
