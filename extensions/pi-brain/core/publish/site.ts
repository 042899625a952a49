// A published site's pages. Every address is relative, so the site works from any folder of any host.
import { byMonth, facetValues, facetWords, LOG_FACETS, type LogRow } from "../workspace/log.ts";
import { parentOf, type ViewNode } from "../workspace/model.ts";
import { type Markup, markup } from "./markup.ts";

export interface SitePage extends ViewNode {
  html: string;
  /** What a reader sees, for the search. */
  words: string;
  /** Who approved it and when, in words. */
  seal: string;
  facts: [string, string][];
  /** The published pages around it, under their headings. */
  ties: Record<string, readonly ViewNode[]>;
  log: LogRow[];
  /** Set for a constraint that is in force. */
  rule?: { severity: string; scope: string; gist: string; paths: string[] };
}

/** What the search of a site knows of a page. */
export type Searchable = Pick<SitePage, "title" | "kind" | "status" | "standing" | "words"> & { address: string };

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'";
const SECTIONS = { "index.html": "Decisions", "rules.html": "Rules", "pages.html": "All pages" };

export const fileOf = (id: string): string => `${id.replace(/\.md$/i, "")}.html`;

/** The address of a file of the site, from the page at `from`. */
export function addressFrom(from: string, file: string): string {
  return "../".repeat(from.split("/").length - 1) + file.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

function document(org: string, file: string, title: string, content: Markup): [string, string] {
  const at = (other: string): string => addressFrom(file, other);
  const sections = Object.entries(SECTIONS).map(
    ([other, words]) => markup`<a href="${at(other)}"${other === file && markup` aria-current="page"`}>${words}</a>`,
  );
  const { html } = markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title} · ${org}</title>
<link rel="icon" href="${at("assets/icon.svg")}">
<link rel="stylesheet" href="${at("assets/site.css")}">
<script src="${at("assets/site.js")}"></script>
<body>
<header class="top">
<a class="brand" href="${at("index.html")}"><img src="${at("assets/icon.svg")}" alt="">${org}</a>
<input type="search" placeholder="Search" aria-label="Search" autocomplete="off">
<nav class="buttons" aria-label="Site">${sections}</nav>
</header>
<main><section class="page results" aria-label="Results" aria-live="polite" hidden></section>
${content}
</main>
</body>
</html>
`;
  return [file, html];
}

const markOf = ({ standing }: Pick<ViewNode, "standing">): Markup => markup`<span class="mark ${standing}"></span>`;

function references(from: string, title: string, nodes: readonly ViewNode[]): Markup | false {
  const items = nodes.map(
    (node) =>
      markup`<li><a href="${addressFrom(from, fileOf(node.id))}"${fileOf(node.id) === from && markup` aria-current="page"`}>${markOf(node)}<span class="title">${node.title}</span><span class="detail">${[node.kind, node.status].filter(Boolean).join(" · ")}</span></a></li>\n`,
  );
  return nodes.length > 0 && markup`<section class="section"><h2>${title}</h2><ul class="references">\n${items}</ul></section>\n`;
}

function pageDocument(org: string, page: SitePage): [string, string] {
  const { id, title, kind, status, standing, seal, facts, ties, html } = page;
  const file = fileOf(id);
  const successors = (ties["Superseded by"] ?? []).map(
    (next) => markup` <a href="${addressFrom(file, fileOf(next.id))}">${next.title}</a>`,
  );
  const isSealed = seal.startsWith("Sealed");
  const content = markup`<article class="page">
<header>
<p class="eyebrow">${kind}</p>
<h1>${title}</h1>
<ul class="badges" aria-label="Standing">${status !== "" && markup`<li class="${standing}">${markOf(page)} ${status}</li>`}<li class="${isSealed ? "approved" : "waiting"}">${seal || "Not approved"}</li></ul>
${facts.length > 0 && markup`<dl class="facts">${facts.map(([key, value]) => markup`<dt>${key.replaceAll("_", " ")}</dt><dd>${value}</dd>`)}</dl>`}
${successors.length > 0 && markup`<p class="banner"><span>This no longer holds. It is superseded by${successors}.</span></p>`}
</header>
<div class="prose">
${{ html }}</div>
</article>
<aside class="around" aria-label="Context">${Object.entries(ties).map(([heading, nodes]) => references(file, heading, nodes))}</aside>`;
  return document(org, file, title, content);
}

function logDocument(org: string, rows: readonly LogRow[]): [string, string] {
  const facets = LOG_FACETS.map(
    (facet) =>
      markup`<select name="${facet}" aria-label="Filter by ${facetWords(facet)}"><option value="">Any ${facetWords(facet)}</option>${facetValues(rows, facet).map((value) => markup`<option>${value}</option>`)}</select>`,
  );
  const item = ({ id, title, standing, ...row }: LogRow): Markup =>
    markup`<li data-row="${JSON.stringify(row)}"><a href="${addressFrom("", fileOf(id))}"><time>${row.date}</time>${markOf({ standing })}<span class="title">${title}</span><span class="detail">${[row.kind, row.status, row.scope, ...row.by].filter(Boolean).join(" · ")}</span></a></li>\n`;
  const content = markup`<article class="page">
<h1>Decisions</h1>
<form class="log-filters" aria-label="Filters">${facets}<label>From <input type="date" name="since"></label><label>To <input type="date" name="until"></label></form>
${byMonth(rows).map(([month, within]) => markup`<section class="section"><h2>${month}</h2><ul class="references log">\n${within.map(item)}</ul></section>\n`)}
<p class="empty"${rows.length > 0 && markup` hidden`}>No decision to show.</p>
</article>`;
  return document(org, "index.html", "Decisions", content);
}

function rulesDocument(org: string, pages: readonly SitePage[]): [string, string] {
  const rules = pages.flatMap((page) => (page.rule ? { ...page.rule, page } : []));
  const card = ({ page, severity, gist, paths }: (typeof rules)[number]): Markup =>
    markup`<li><div><p class="eyebrow">${severity}</p><a href="${addressFrom("", fileOf(page.id))}">${page.title}</a><p class="summary">${gist}</p>${paths.map((path) => markup`<code>${path}</code> `)}</div></li>\n`;
  const content = markup`<article class="page">
<h1>Rules in force</h1>
${[...Map.groupBy(rules, ({ scope }) => scope)].map(([scope, within]) => markup`<section class="section"><h2>${scope}</h2><ul class="cards">\n${within.map(card)}</ul></section>\n`)}
${rules.length === 0 && markup`<p class="empty">No rule is published.</p>`}
</article>`;
  return document(org, "rules.html", "Rules in force", content);
}

/** The HTML of a site and its search's data, by path. */
export function siteFiles(org: string, pages: readonly SitePage[]): [string, string][] {
  const shelves = [...Map.groupBy(pages, ({ id }) => parentOf(id).replace(/^wiki\//, ""))];
  const all = markup`<article class="page"><h1>All pages</h1>\n${shelves.map(([shelf, within]) => references("", shelf, within))}</article>`;
  const searchable = pages.map(
    ({ id, title, kind, status, standing, words }): Searchable => ({
      address: addressFrom("", fileOf(id)),
      title,
      kind,
      status,
      standing,
      words,
    }),
  );
  return [
    logDocument(
      org,
      pages.flatMap(({ log }) => log),
    ),
    rulesDocument(org, pages),
    document(org, "pages.html", "All pages", all),
    ...pages.map((page) => pageDocument(org, page)),
    ["assets/search.js", `piBrainPages = ${JSON.stringify(searchable)};\n`],
  ];
}
