import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clustersOf, drawingOf } from "../../extensions/pi-brain/core/workspace/clusters.ts";
import { editableText, savedText } from "../../extensions/pi-brain/core/workspace/editing.ts";
import { renderHtml } from "../../extensions/pi-brain/core/workspace/html.ts";
import { placeLabels } from "../../extensions/pi-brain/core/workspace/labels.ts";
import { linkedBody } from "../../extensions/pi-brain/core/workspace/linked.ts";
import { addressOf, readAddress } from "../../extensions/pi-brain/core/workspace/model.ts";
import { plainNode } from "../../extensions/pi-brain/core/workspace/nodes.ts";
import { buildTree, filterNodes, rowsOf } from "../../extensions/pi-brain/core/workspace/tree.ts";

const seeded = { seed: 8, numRuns: 1000 };
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
const locate = ({ target, alternative }) => ([target, alternative].includes("kiln") ? "wiki/kiln.md" : undefined);
const html = (text) => renderHtml("wiki/a.md", linkedBody(text, locate));

test("an unchanged text saves as the same bytes, and a changed one reads back as it was typed", async () => {
  const file = fc.tuple(fc.constantFrom("", "\uFEFF"), textOf("a", "b", "\n", "\r\n", "\r", "窑")).map((parts) => parts.join(""));
  await fc.assert(
    fc.property(file, textOf("a", "b", "\n"), (before, typed) => {
      expect(savedText(before, editableText(before))).toBe(before);
      expect(editableText(savedText(before, typed))).toBe(typed);
    }),
    seeded,
  );
  expect(savedText("a\r\nb\nc\r\nd\n", "A\nb\nC\nd\n")).toBe("A\r\nb\nC\r\nd\n");
});

test("any id survives its address", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (name) => {
      expect(readAddress(addressOf(`wiki/${name}.md`)).id).toBe(`wiki/${name}.md`);
      expect(() => readAddress(`#/${name}%`)).not.toThrow();
    }),
    seeded,
  );
});

test.each([
  ["[[kiln]]", '<a href="#/wiki/kiln.md">kiln</a>'],
  ["[[kiln#Top heat|oven]]", '<a href="#/wiki/kiln.md#top-heat">oven</a>'],
  ["[[oven|kiln]]", '<a href="#/wiki/kiln.md">oven</a>'],
  ["| a |\n|---|\n| [[kiln\\|oven]] |", '<a href="#/wiki/kiln.md">oven</a>'],
  ["[k][ref]\n\n[ref]: kiln", '<a href="#/wiki/kiln.md">k</a>'],
  ["[up](#Top)", '<a href="#/wiki/a.md#top">up</a>'],
  ["[gone](<a b.md>)", '<a href="#/ghost/a%20b.md" class="ghost"'],
  ['## Top <a name="Peak_1"></a>', '<h2 data-heading="top">Top <span data-heading="peak-1"></span></h2>'],
  ["`[[kiln]]`", "<code>[[kiln]]</code>"],
  ["wiki/<scope>/x <!-- note -->", "wiki/&lt;scope&gt;/x </p>"],
  ["> [!agent] Added by the agent\n> Text", '<blockquote data-callout="agent">\n<p>Added by the agent<br>'],
  ["\uFEFF---\r\nkind: note\r\n---\r\n# Title\r\n- [x] [[kiln]]\r\n", '<ul>\n<li>☑ <a href="#/wiki/kiln.md">'],
])("%j renders", (text, expected) => expect(html(text)).toContain(expected));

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
    "(source: sources/",
    "\uD800",
  ];
  await fc.assert(
    fc.property(textOf(...pieces), (text) => {
      for (const [tag] of html(text).matchAll(/<[^>]*>/g))
        expect(tag).toMatch(
          /^<\/?(?!script)\w+(?: (?:href="(?:#\/|https?:)[^"]*"|(?:class|title|target|rel|data-\w+)="[^"]*"))*>$/,
        );
    }),
    seeded,
  );
});

test("the tree joins lone folders, and its filter ignores case and accents", () => {
  const nodes = ["sources/web/2031/Größe é.md", "wiki/shop/adrs/a.md", "personal/wiki/personal/notes/n.md"].map((id) =>
    plainNode(id, "file"),
  );
  const labels = rowsOf(buildTree(nodes), () => true).map(({ label }) => label);
  expect(labels).toEqual(["Wiki", "shop", "adrs", "a.md", "Sources", "web/2031", "Größe é.md", "Personal", "notes", "n.md"]);
  expect(filterNodes(nodes, { text: "GROßE web" })).toEqual([nodes[0]]);
});

test("a large cluster is one dot that carries its files' links, but the selection still shows", () => {
  const many = Array.from({ length: 5000 }, (_unused, index) => plainNode(`sources/doc/${index}.md`, "file"));
  const clusters = clustersOf([plainNode("wiki/org/notes/a.md", "file"), ...many], new Map());
  const { dots, lines } = drawingOf(clusters, [["wiki/org/notes/a.md", "sources/doc/1.md"]], new Set(["sources/doc/2.md"]));
  expect(dots.map(({ id }) => id)).toEqual(["sources/doc", "sources/doc/2.md", "wiki/org/notes", "wiki/org/notes/a.md"]);
  expect(lines.filter(({ isLink }) => isLink)).toMatchObject([{ from: "wiki/org/notes/a.md", to: "sources/doc" }]);
});

test("zooming in reveals more labels", () => {
  const spots = (zoom) => [1, 2, 3, 4, 5, 6].map((n) => ({ id: `${n}`, x: 200, y: 100 + n * zoom, radius: 3, label: "A label" }));
  const view = { width: 400, height: 400 };
  expect(placeLabels(spots(1), 0, view).size).toBeLessThan(6);
  expect(placeLabels(spots(30), 0, view).size).toBe(6);
});
