import { isUtf8 } from "node:buffer";
import { type Approvals, isInForce } from "../../core/approval/standing.ts";
import { digestOf } from "../../core/digest.ts";
import { StaleError } from "../../core/errors.ts";
import { distinctLinks } from "../../core/links/extract.ts";
import { buildGraph } from "../../core/links/graph.ts";
import { mayHaveAsides, withoutAsides } from "../../core/markdown/asides.ts";
import { parseBody, parser, withoutTitle, wordsOf } from "../../core/markdown/html/parse.ts";
import { escapeHtml, renderHtml, type Surroundings } from "../../core/markdown/html/render.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { findKind } from "../../core/pages/kinds.ts";
import { isMarkdown } from "../../core/pages/paths.ts";
import { gistOf } from "../../core/pages/sections.ts";
import { isPublishedKey } from "../../core/publish/selection.ts";
import { addressFrom, fileOf, type SitePage } from "../../core/publish/site.ts";
import { isMust, toRule } from "../../core/rules/rules.ts";
import { edgesByPath, lineageOf } from "../../core/workspace/lineage.ts";
import { LINEAGE, type ViewNode } from "../../core/workspace/model.ts";
import { factsOf, homeNode, logRowOf, sealInWords } from "../../core/workspace/nodes.ts";
import { wordOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { shownBytes } from "../workspace/read.ts";
import type { Space } from "../workspace/workspace.ts";

/** On a site only a seal is an approval, whatever the home's `approvals` says. */
const APPROVALS: Approvals = "required";

export interface Rendered {
  pages: SitePage[];
  images: Map<string, Buffer>;
  /** The files that were asked for, but are not text or may not be shown. */
  skipped: string[];
}

function ruleOf(entry: Entry, text: string): Pick<SitePage, "rule"> {
  if (entry.kind !== "constraint" || !isInForce(entry, APPROVALS)) return {};
  const { scope, globs } = toRule(entry);
  const gist = wordsOf(parser.parse(gistOf(withoutAsides(text), findKind("constraint")), {}));
  return { rule: { scope, paths: globs, gist, severity: isMust(entry) ? "must" : wordOf(entry.fields, "severity") } };
}

/** Renders the chosen files of one home. Nothing else of the home is reached from them, but for the images that they show. */
export function renderPages(catalog: Catalog, space: Space, chosen: readonly Entry[]): Rendered {
  const { prefix } = space;
  const [images, skipped] = [new Map<string, Buffer>(), [] as string[]];
  const published = new Map<string, { entry: Entry; node: ViewNode; text: string; title: string }>();
  for (const entry of chosen) {
    const [id, bytes] = [prefix + entry.path, shownBytes(entry.path, { space, path: entry.path })];
    if (!bytes || (entry.type !== "page" && !isUtf8(bytes))) skipped.push(id);
    // The seal was checked on the catalog's reading of the file.
    else if (entry.type === "page" && digestOf(bytes) !== entry.digest) throw new StaleError(id);
    else
      published.set(id, {
        entry,
        node: homeNode(prefix, entry, entry.fields, APPROVALS),
        text: bytes.toString(),
        title: entry.title,
      });
  }
  const pathOf = (id: string): string => id.slice(prefix.length);
  const surroundingsOf = (own: string): Surroundings => ({
    anchorAttribute: "id",
    locate(from, link) {
      const target = resolverOf(catalog)(pathOf(from), link);
      return target === undefined ? undefined : prefix + target;
    },
    href: (id, anchor) =>
      published.has(id) ? `${id === own && anchor ? "" : addressFrom(own, fileOf(id))}${anchor && `#${anchor}`}` : undefined,
    deadHref: () => undefined,
    tagHref: () => undefined,
    read: (id) => (isMarkdown(id) ? published.get(id) : undefined),
    imageSrc(id) {
      const bytes = images.get(id) ?? shownBytes(id, { space, path: pathOf(id) });
      if (bytes) images.set(id, bytes);
      return bytes && addressFrom(own, id);
    },
  });

  // A link in a comment makes no backlink.
  const linking = [...published.values()].map(({ entry, text }) =>
    entry.links.length > 0 && mayHaveAsides(text) ? { ...entry, links: distinctLinks(withoutAsides(text), entry.fields) } : entry,
  );
  const edges = edgesByPath(
    buildGraph(linking, resolverOf(catalog)).edges.filter(({ target }) => published.has(prefix + target)),
  );
  const nodesAt = (paths: readonly string[]): ViewNode[] =>
    [...new Set(paths)].flatMap((path) => published.get(prefix + path)?.node ?? []);
  const tiesOf = (path: string): SitePage["ties"] => {
    const { from = [], to = [] } = Object.groupBy(edges.get(path) ?? [], ({ source }) => (source === path ? "from" : "to"));
    const targets = (...keys: string[]): string[] => from.flatMap(({ kind, target }) => (keys.includes(kind) ? target : []));
    const sources = (key: string): string[] => to.flatMap(({ kind, source }) => (kind === key ? source : []));
    const isPast = published.get(prefix + path)?.node.standing === "past";
    return {
      [LINEAGE]: nodesAt(
        lineageOf(
          path,
          (page) => edges.get(page) ?? [],
          (page) => published.get(prefix + page)?.node.kind ?? "",
        ),
      ),
      "Superseded by": isPast ? nodesAt([...targets("superseded_by"), ...sources("supersedes")]) : [],
      Supersedes: nodesAt([...targets("supersedes"), ...sources("superseded_by")]),
      Related: nodesAt(targets("related", "sources")),
      Backlinks: nodesAt(to.map(({ source }) => source)),
    };
  };

  const pages = [...published].map(([id, { entry, node, text }]): SitePage => {
    const tokens = isMarkdown(id) ? parseBody(text) : undefined;
    return {
      ...node,
      html: tokens
        ? renderHtml(id, text, surroundingsOf(id), tokens)
        : `<pre tabindex="0"><code>${escapeHtml(text)}</code></pre>`,
      words: tokens ? wordsOf(withoutTitle(tokens)) : text,
      seal: sealInWords(entry, APPROVALS),
      facts: factsOf(entry).filter(([key]) => isPublishedKey(key)),
      ties: tiesOf(entry.path),
      log: logRowOf(node, entry),
      ...ruleOf(entry, text),
    };
  });
  return { pages, images, skipped };
}
