import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findAnchor } from "../../extensions/pi-brain/core/markdown/html/anchors.ts";
import { passageAt } from "../../extensions/pi-brain/core/markdown/html/passage.ts";
import { renderHtml } from "../../extensions/pi-brain/core/markdown/html/render.ts";
import { addressOf } from "../../extensions/pi-brain/core/workspace/model.ts";
import { check, soup } from "../support/seeded.ts";

const FILES = {
  kiln: `# Kiln\n\nIntro. ^intro\n\n## Heat\n\nCone 6.[^c]\n\n### Top\n\nHot.\n\n## Cool\n\n- slow ^slow\n- fast\n\n> Quoted\n^quote\n\n| a |\n|---|\n| b |\n\n^table\n\n[^c]: Orton`,
  loop: "Again ![[loop]]",
  "dot.png": "",
};
const nameOf = (id) => id.replace(/^wiki\/|\.md$/g, "");
const around = {
  anchorAttribute: "data-anchor",
  locate: (_from, { target }) =>
    Object.hasOwn(FILES, target) ? `wiki/${target}${target.includes(".") ? "" : ".md"}` : undefined,
  href: (id, anchor) => addressOf(id, { anchor }),
  deadHref: (target) => addressOf(`ghost/${target}`),
  tagHref: (tag) => addressOf(`tag/${tag}`),
  imageSrc: (id) => `/${id}`,
  read: (id) => ({ title: nameOf(id), text: FILES[nameOf(id)] }),
};
const marked = (text) => renderHtml("wiki/a.md", text, around);
const html = (text) => marked(text).replace(/ data-line="\d+"|\n/g, "");

test.each([
  ["[[kiln]]", '<a href="#/wiki/kiln.md">kiln</a>'],
  ["[[kiln#Top heat|oven]]", '<a href="#/wiki/kiln.md#top-heat">oven</a>'],
  ["[[oven|kiln]]", '<a href="#/wiki/kiln.md">oven</a>'],
  ["[[#Top heat]]", '<a href="#/wiki/a.md#top-heat">Top heat</a>'],
  ["[[kiln#Heat#Top]]", '<a href="#/wiki/kiln.md#heat/top">kiln &gt; Heat &gt; Top</a>'],
  ["[[kiln#^intro|it]]", '<a href="#/wiki/kiln.md#%5Eintro">it</a>'],
  ["| a |\n|---|\n| [[kiln\\|oven]] |", '<a href="#/wiki/kiln.md">oven</a>'],
  ["[k][ref]\n\n[ref]: kiln", '<a href="#/wiki/kiln.md">k</a>'],
  ["[up](#Top)", '<a href="#/wiki/a.md#top">up</a>'],
  ["[gone](<a b.md>)", '<a href="#/ghost/a%20b.md" class="ghost"'],
  ["[call](tel:+15550100)", '<a href="tel:+15550100">call</a>'],
  ['## Top <a name="Peak_1"></a>', '<h2 data-anchor="top">Top <a data-anchor="peak-1"></a></h2>'],
  ["## A\n## A", '<h2 data-anchor="a">A</h2><h2 data-anchor="a-1">A</h2>'],
  ["`[[kiln]] %%a%% ==b== #c`", "<code>[[kiln]] %%a%% ==b== #c</code>"],
  ["wiki/<scope>/x <!-- note -->", "wiki/&lt;scope&gt;/x</p>"],
  [
    "> [!agent] Added by the agent\n> Text",
    '<blockquote data-callout="agent"><p class="callout-title">Added by the agent</p><p>Text</p>',
  ],
  ["> [!FAQ]- *Why*\n> So.", '<details><summary class="callout-title"><em>Why</em></summary><p>So.</p></details></blockquote>'],
  ["> [!tip]+\n> > [!bug]", '<details open=""><summary class="callout-title">Tip</summary><blockquote data-callout="bug">'],
  ["\uFEFF---\r\nkind: note\r\n---\r\n# Title\r\n- [x] [[kiln]]\r\n", '<ul><li class="task">☑ <a href="#/wiki/kiln.md">'],
  ["A[^1]\n\n[^1]: Short", '<li data-anchor="note:1"><p>Short <a href="#/wiki/a.md#ref%3A1"'],
  ["A^[inline]", '<sup data-anchor="ref:1"><a href="#/wiki/a.md#note%3A1">[1]</a></sup>'],
  ["==a **b**== and a == b == c", "<mark>a <strong>b</strong></mark> and a == b == c"],
  ["a %%b%% c\n\n%%\nd\n\n```\ne\n```\n%%\n\n100%% f", "<p>a  c</p><p>100%% f</p>"],
  ["1. a\n\n<!-- b -->\n\n1. c", "</ol><ol>"],
  ["a <!-- b\n\n```mermaid\nc-->d\n```", "a &lt;!-- b"],
  ["`<!-- a -->`\n\n```\n<!-- b -->\n```", '<code>&lt;!-- a --&gt;</code></p><pre tabindex="0"><code>&lt;!-- b --&gt;'],
  ["```\n%%a%%\n```", "<code>%%a%%</code>"],
  ["$a_1 < b_2$ for $5 or $10", '<span class="math">a_1 &lt; b_2</span> for $5 or $10'],
  ["Text\n$$\na \\\\\n- b\n$$", '<span class="math display">a \\\\- b</span>'],
  [
    "#Glaze/ash, #12, #1e90ff, a#b, [#x](kiln)",
    'href="#/tag/glaze/ash" class="tag">#Glaze/ash</a>, #12, #1e90ff, a#b, <a href="#/wiki/kiln.md">#x</a>',
  ],
  ["![[dot.png|100x50]]", '<img src="/wiki/dot.png" alt="dot.png" width="100" height="50"'],
  ["![A dot|80](dot.png)", '<img src="/wiki/dot.png" alt="A dot" width="80"'],
  ['<img src="dot.png" width="30" onerror="x">', '<img src="/wiki/dot.png" alt="image" width="30" loading="lazy">'],
  ["![[kiln#^intro]]", "kiln</a></p><p>Intro.</p></div>"],
  ["![[kiln#^slow]]", "kiln</a></p><ul><li>slow</li></ul></div>"],
  ["![[kiln#^quote]]", "kiln</a></p><blockquote><p>Quoted</p></blockquote></div>"],
  ["![[kiln#^table]]", "kiln</a></p><table"],
  ["![[kiln#Heat]]", '<h3>Top</h3><p>Hot.</p><ol class="footnotes"><li data-anchor="note:1-1"><p>Orton'],
  ["![[kiln#Nowhere]]", '<a href="#/wiki/kiln.md#nowhere">kiln &gt; Nowhere</a>'],
  ["![[loop]]", '<p>Again <a href="#/wiki/loop.md">loop</a></p></div>'],
])("%j renders", (text, expected) => expect(html(text)).toContain(expected));

test.each([
  ["| a | b |\n|---|---|\n| c | d |\n| ==kiln== | ![[dot.png]] |", 4, "kiln"],
  ["%%\nprivate\n\nkiln\n%%\nThe **kiln**[^1] is [[x|hot]].", 4, "The kiln is hot."],
  ["---\ntitle: kiln\n---\n> [!faq]- Why\n> Kilns.", 2, "Why Kilns."],
  [`${"Clay is slow. ".repeat(40)}Kilns.`, 1, `… ${"Clay is slow. ".repeat(4)}Kilns.`],
])("the passage of %j is prose", (text, line, passage) => expect(passageAt(text, line, "kiln")).toBe(passage));

test("a block knows its line in the file, past a header and a comment", () => {
  expect(marked("---\na: b\n---\n%%\nx\n%%\n\nText")).toContain('<p data-line="8">Text');
});

test.each([
  ["mac/setup", 3],
  ["setup", 1],
  ["setup-1", 3],
  ["whats-new", 4],
  ["mac/linux", -1],
])("the anchor %s is found", (anchor, index) =>
  expect(findAnchor(["linux", "setup", "mac", "setup-1", "what-s-new"], anchor)).toBe(index),
);

test.each(["$a ", "==a ", "%% ", "a <!-- ", "$$\n", "> [!a]-\n\n", "![[kiln]] ", "`a ", "a ^b\n\n"])(
  "gets through 200 KB of %j",
  (piece) => {
    expect(marked(piece.repeat(200_000 / piece.length))).toBeTypeOf("string");
  },
);

test("no text renders a script, a handler or a link to anything but a page or the web", async () => {
  const pieces = [
    "[[",
    "]]",
    "](",
    ")",
    "[",
    "!",
    "|",
    "<",
    ">",
    '"',
    "`",
    "#",
    "\n",
    " ",
    "<!--",
    "-->",
    "<b ",
    "<script>",
    "onclick=",
    "javascript:",
    "kiln",
    "$",
    "==",
    "%%",
    "^",
    "[^1]",
    "> [!x]",
    "<img src=",
    "<a href=",
    "(source: sources/",
    "\uD800",
  ];
  await check(
    fc.property(soup(...pieces), (text) => {
      for (const [tag] of marked(text).matchAll(/<[^>]*>/g))
        expect(tag).toMatch(
          /^<\/?(?!script)\w+(?: (?:href="(?:#\/|https?:)[^"]*"|(?:class|title|target|rel|start|tabindex|open|aria-label|data-\w+)="[^"]*"))*>$/,
        );
    }),
    1000,
  );
});
