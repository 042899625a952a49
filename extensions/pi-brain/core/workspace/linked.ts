import { extractLinks, type PlacedLink } from "../links/extract.ts";
import { splitPage } from "../markdown/split.ts";
import { escapeMarkdown } from "../markdown/write.ts";
import type { Link } from "../pages/link.ts";
import { applySplices, type Splice } from "../text.ts";
import { addressOf, GHOST } from "./model.ts";

/** The id that a link leads to, or `undefined` for a dead one. */
export type Locator = (link: Pick<Link, "kind" | "target" | "alternative">) => string | undefined;

/** A file's body with every link, wikilink and citation as a Markdown link to an id. A dead one leads to a ghost. */
export function linkedBody(text: string, locate: Locator): string {
  const splices = extractLinks(text, { fields: {} }).map((link) => spliceFor(text, link, locate));
  return applySplices(text, [{ start: 0, end: splitPage(text).bodyStart, text: "" }, ...splices]);
}

function spliceFor(text: string, link: PlacedLink, locate: Locator): Splice {
  const { kind, target, start, end, wiki } = link;
  const id = locate(link);
  const address = addressOf(id ?? GHOST + target);
  if (kind === "markdown") return { start, end, text: address };
  if (!wiki) {
    const isCode = text[start - 1] === "`";
    const stop = isCode ? text.indexOf("`", end) + 1 : end;
    return { start: start - Number(isCode), end: stop, text: `[${escapeMarkdown(target)}](${address})` };
  }
  // Older homes put the target last.
  const isReversed = id !== undefined && wiki.label !== undefined && locate({ kind, target }) === undefined;
  const name = wiki.anchor ? `${target}#${wiki.anchor}` : target;
  const [label, heading] = isReversed ? [name, wiki.label?.split("#")[1]] : [wiki.label ?? name, wiki.anchor.split("#")[0]];
  const anchor = heading ? `#${addressOf(heading.trim()).slice(2)}` : "";
  const linked = `${wiki.isEmbed ? "!" : ""}[${escapeMarkdown(label)}](${address}${anchor})`;
  return { start: wiki.from, end: wiki.from + wiki.written.length, text: linked };
}
