import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clustersOf, drawingOf } from "../../extensions/pi-brain/core/workspace/clusters.ts";
import { editableText, savedText } from "../../extensions/pi-brain/core/workspace/editing.ts";
import { placeLabels } from "../../extensions/pi-brain/core/workspace/labels.ts";
import { cleanText, mergeEdits } from "../../extensions/pi-brain/core/workspace/merge.ts";
import { addressOf, readAddress } from "../../extensions/pi-brain/core/workspace/model.ts";
import { plainNode } from "../../extensions/pi-brain/core/workspace/nodes.ts";
import { packNodes, unpackNodes } from "../../extensions/pi-brain/core/workspace/packing.ts";
import { buildTree, filterNodes, rowsOf } from "../../extensions/pi-brain/core/workspace/tree.ts";

const seeded = { seed: 8, numRuns: 1000 };
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));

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
  ["neighbouring lines", "a\nb\nc", "A\nb\nc", "a\nB\nc", "A\nB\nc"],
  ["an insertion beside a change", "a\nb", "a\nx\nb", "a\nB", "a\nx\nB"],
  ["a deletion beside a change", "a\nb\nc", "b\nc", "a\nB\nc", "B\nc"],
  ["the same change twice", "a\nb", "A\nb", "A\nb\nc", "A\nb\nc"],
  ["one line", "a\nb", "x\nb", "y\nb", undefined],
  ["two insertions at one place", "a\n", "a\nx\n", "a\ny\n", undefined],
  ["a change to a deleted line", "a\nb\nc", "a\nc", "a\nB\nc", undefined],
])("merging %s", (_name, base, mine, theirs, merged) => expect(cleanText(mergeEdits(base, mine, theirs))).toBe(merged));

test("a merge loses no new line of either side, and an untouched side changes nothing", async () => {
  const lines = (...own) => fc.array(fc.constantFrom("a", "b", "c", "", ...own), { minLength: 1 }).map((all) => all.join("\n"));
  await fc.assert(
    fc.property(lines(), lines("mine"), lines("theirs"), (base, mine, theirs) => {
      expect([cleanText(mergeEdits(base, mine, base)), cleanText(mergeEdits(base, base, theirs))]).toEqual([mine, theirs]);
      const kept = mergeEdits(base, mine, theirs).flatMap((part) =>
        typeof part === "string" ? part : [...part.mine, ...part.theirs],
      );
      const news = (all) => all.filter((line) => line.length > 1).sort();
      expect(news(kept)).toEqual(news(`${mine}\n${theirs}`.split("\n")));
    }),
    seeded,
  );
});

test("a listing unpacks to the nodes that were packed", () => {
  const nodes = ["wiki/a/1.md", "wiki/a/b/2.md", "wiki/a/c.md", "repo/x/窑.ts"].map((id) => plainNode(id, "file"));
  nodes[1] = { ...nodes[1], title: "A / B", kind: "note", tags: ["x", "y"] };
  expect(unpackNodes(JSON.parse(JSON.stringify(packNodes(nodes))))).toEqual(nodes);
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
