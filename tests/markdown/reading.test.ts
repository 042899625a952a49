import * as fc from "fast-check";
import { expect, it } from "vitest";
import { codeBlocksOf } from "../../extensions/pi-brain/core/markdown/blocks.ts";
import { findSection, parseHeadings, scanHeadings } from "../../extensions/pi-brain/core/markdown/headings.ts";
import { linksIn } from "../../extensions/pi-brain/core/markdown/links.ts";
import { headingOn, wikilinkAt, withoutLinks } from "../../extensions/pi-brain/core/markdown/patterns.ts";
import { createParser } from "../../extensions/pi-brain/core/markdown/syntax.ts";
import { lineFinder } from "../../extensions/pi-brain/core/text.ts";
import { check, soup } from "../support/seeded.ts";

const parser = createParser();
const joined = (pieces, separator, maxLength = 14) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(separator));

it.each([
  ["[a](x.md (title))", "x.md"],
  ["[a](\n  x.md\n  'title')", "x.md"],
  ["> [a](\n> x.md)", "x.md"],
  ["> [a]: x.md", "x.md"],
  ["- [a]:\r\n  <x y.md#top>\r\n", "x y.md"],
  ['<a class="b" href="x.md#top">a</a>', "x.md"],
  ["<div>\n<img src=x.png>\n</div>", "x.png"],
  ["[a](R&amp;D.md)", "R&amp;D.md", "R&D.md"],
  ["[a](x\\(1.md?raw)", "x\\(1.md", "x(1.md"],
  ["[^1]: [[x]]", "x"],
  ["[[1]](x.md)", "x.md"],
  ["# See [a](x.md) #", "x.md"],
  ["| `a |\n|-|\n| [[x\\|y]] |\n| b` |", "x"],
  ["> (source:\n> sources/x.md:7)", "sources/x.md"],
])("places the link of %j", (text, written, target = written) => {
  expect(linksIn(text).map((link) => [text.slice(link.start, link.end), link.target])).toEqual([[written, target]]);
});

it("finds the links that the renderer shows", async () => {
  const pieces = [
    "[",
    "![",
    "](",
    "](x.md)",
    "](<y z.md> 't')",
    ")",
    "]",
    "[[w]]",
    "`",
    "\\",
    "*",
    " ",
    "\n",
    "\n\n",
    "\n> ",
    "\n- ",
  ];
  const shown = (tokens) =>
    tokens.flatMap((token) => {
      const address =
        token.type === "wikilink"
          ? wikilinkAt(token.content).target
          : decodeURIComponent(token.attrGet("href") ?? token.attrGet("src") ?? "");
      return [...(address ? [address] : []), ...shown(token.children ?? [])];
    });
  await check(
    fc.property(joined([...pieces, "\n# ", "\n```\n", "\n    ", "a<!--", "-->"], "", 25), (text) => {
      const found = linksIn(text).map(({ target }) => target);
      expect(found.sort()).toEqual(shown(parser.parse(text, {})).sort());
    }),
    3000,
  );
});

it("scans the headings that the parser finds, or leaves the page to it", async () => {
  const starts = ["", "", "", "", "", " ", "  ", "   ", "    ", "\t", "- ", "1. ", "> "];
  const lines = [
    "# a",
    "## b ##",
    "#",
    "#c",
    "####### d",
    "# e | f",
    "```",
    "```",
    "````",
    "``` js",
    "```a`",
    "~~~",
    "",
    "",
    "text",
  ];
  const rare = ["---", "=", "-|-", "<div>", "<!--", "-->", '<a name="x"></a>', "[r]: x", "[r]:", "a\r# b"];
  const line = fc.tuple(fc.constantFrom(...starts), fc.constantFrom(...lines, ...lines, ...lines, ...rare));
  let scanned = 0;
  await check(
    fc.property(fc.array(line, { maxLength: 9, size: "max" }), fc.constantFrom("\n", "\r\n"), (parts, lineEnd) => {
      const text = parts.map((part) => part.join("")).join(lineEnd);
      const headings = scanHeadings(text);
      if (headings) expect(headings).toEqual(parseHeadings(text));
      scanned += Number(headings?.length > 0);
    }),
    5000,
  );
  expect(scanned).toBeGreaterThan(300);
});

it("reads a line by itself as the parser does", async () => {
  await check(
    fc.property(joined(["#", "##", " ", "\t", "a", "\\"], "", 8), (line) => {
      expect([headingOn(line)].filter(Boolean)).toEqual(parseHeadings(line).map(({ level, text }) => ({ level, text })));
    }),
    2000,
  );
  await check(
    fc.property(joined(["a ", "[b](c.md)", "[d e](f(1).md 'g')", "[h] ", "(i)"], ""), (line) => {
      const [{ children }] = parser.parseInline(line, {});
      expect(withoutLinks(line)).toBe(children.map(({ content }) => content).join(""));
    }),
  );
});

it("gives a section and a code block their places", () => {
  const text = "---\r\na: b\r\n---\r\nTitle\r\n===\r\n## Why\r\n```sh\r\n# no\r\n```\r\n### More\r\n## Next\r\n";
  expect(findSection(text, /^why$/i)).toMatchObject({ heading: { line: 6 }, text: "```sh\r\n# no\r\n```\r\n### More\r\n" });
  expect(codeBlocksOf(text)).toMatchObject([{ info: "sh", content: "# no\n", line: 7, end: 10, from: text.indexOf("```") }]);
});

it("reads a page in pieces when it has very many lines", () => {
  const text = `<p>\n\n~~~\n${"# [[no]]\n".repeat(250_000)}~~~\n${"a\n\n".repeat(100_000)}# [[yes]]\n`;
  expect(parseHeadings(text)).toMatchObject([{ line: 450_005, from: text.lastIndexOf("#") }]);
  expect(linksIn(text)).toMatchObject([{ start: text.indexOf("yes") }]);
});

it("finds the line of any offset, in any order", async () => {
  await check(
    fc.property(soup("\n", "a"), fc.array(fc.nat(60)), (text, offsets) => {
      expect(offsets.map(lineFinder(text))).toEqual(offsets.map((offset) => text.slice(0, offset).split("\n").length));
    }),
  );
});
