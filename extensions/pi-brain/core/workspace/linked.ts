import { extractLinks, type PlacedLink } from "../links/extract.ts";
import { splitPage } from "../markdown/split.ts";
import { escapeMarkdown } from "../markdown/write.ts";
import { isInHeader, type Link } from "../pages/link.ts";
import { applySplices, type Splice } from "../text.ts";
import { addressOf, GHOST } from "./model.ts";

/** The id that a link leads to, or `undefined` for a dead one. */
export type Locator = (link: Pick<Link, "kind" | "target" | "alternative">) => string | undefined;

/** A file's body with every link, wikilink and citation as a Markdown link to an id. A dead one leads to a ghost. */
export function linkedBody(text: string, locate: Locator): string {
  const parts = splitPage(text);
  const links = extractLinks(text, { ...parts, fields: {}, keys: [], body: text.slice(parts.bodyStart) });
  const splices = links.filter((link) => !isInHeader(link)).map((link) => spliceFor(text, link, locate));
  return applySplices(text, [{ start: 0, end: parts.bodyStart, text: "" }, ...splices]);
}

function spliceFor(text: string, link: PlacedLink, locate: Locator): Splice {
  const { kind, target, start, end } = link;
  const id = locate(link);
  const address = addressOf(id ?? GHOST + target);
  if (kind === "markdown") return { start, end, text: address };
  if (kind === "citation") {
    const isCode = text[start - 1] === "`";
    const stop = isCode ? text.indexOf("`", end) + 1 : end;
    return { start: start - Number(isCode), end: stop, text: `[${escapeMarkdown(target)}](${address})` };
  }
  const [open, close] = [text.lastIndexOf("[[", start), text.indexOf("]]", end)];
  const [first = "", second] = text.slice(open + 2, close).split(/\\?\|/);
  // Older homes put the target last.
  const isReversed = id !== undefined && second !== undefined && locate({ kind, target }) === undefined;
  const [destination, label = first] = isReversed ? [second, first] : [first, second];
  const heading = destination.split("#")[1]?.trim();
  const anchor = heading ? `#${addressOf(heading).slice(2)}` : "";
  return { start: open, end: close + 2, text: `[${escapeMarkdown(label.trim())}](${address}${anchor})` };
}
