import * as fc from "fast-check";
import { expect, it } from "vitest";
import { extractLinks } from "../../extensions/pi-brain/core/links/extract.ts";
import { createResolver } from "../../extensions/pi-brain/core/links/resolve.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { globMatcher } from "../../extensions/pi-brain/core/rules/globs.ts";
import { check, soup } from "../support/seeded.ts";

const linksIn = (text) => extractLinks(text, parsePage(text));
const FILES = [
  "wiki/shop/adrs/kiln.md",
  "wiki/shop/notes/ash glaze.md",
  "wiki/other/kiln.md",
  "wiki/shop/notes/Печь.md",
  "wiki/shop/img/pot.png",
  "sources/doc/plan.md",
  "sources/call notes (1).md",
  "sources/call notes.md",
];
const resolve = createResolver(FILES, [{ path: FILES[1], fields: { aliases: ["Nuka"] } }]);

it.each([
  ["[k](../adrs/kiln.md#heat 'title')", FILES[0]],
  ["[k](../adrs/kiln)", FILES[0]],
  ["[a](ash%20glaze.md) [a](<ash glaze.md>)", FILES[1]],
  ["[a]: ../../../sources/doc/plan.md", FILES[5]],
  ["[[kiln]] [[KILN#Heat|the kiln]] [[The kiln itself|../adrs/kiln]]", FILES[0]],
  ["| [[other/kiln\\|k]] |", FILES[2]],
  ["[[nuka]] [[Ash Glaze]]", FILES[1]],
  ["[[печь]]", FILES[3]],
  ["![[pot.png|200]]", FILES[4]],
  ["(source: `sources/doc/plan.md`, page 3; source: sources/doc/plan.md)", FILES[5]],
  ["---\ndecided_by: wiki/shop/adrs/kiln.md\nrelated: [shop/adrs/kiln, '[[kiln]]']\n---\n", FILES[0]],
  ["---\nsources:\n  - sources/doc/plan.md (the plan)\n  - a chat with the team\n  - https://example.com\n---\n", FILES[5]],
  ["(Source: sources/call notes.md, page 3;\n  source:\nsources/call notes.md)", FILES[7]],
  [
    "---\nsources: [sources/call notes (1).md (a copy), 'sources/call notes (1).md:7']\nrelated: '[[call notes (1)]]'\n---\n",
    FILES[6],
  ],
  ["[[nowhere]] [n](kiln.md)", undefined],
])("resolves %j", (text, target) => {
  expect(new Set(linksIn(text).map((link) => resolve("wiki/shop/notes/from.md", link)))).toEqual(new Set([target]));
});

it.each([
  "`[[ash]]`",
  "``a ` [[ash]]``",
  "```sh\n[[ -d out ]]\n```",
  "- item\n  ~~~\n  [[ash]]\n  ~~~",
  "    [[ash]]",
  "<!-- [[ash]] -->",
  "[a](https://example.com) [b](#top) [c](mailto:a@example.com)",
  "\\[[ash]]",
  "[^1]: ash",
])("finds no link in %j", (text) => expect(linksIn(text)).toEqual([]));

it("places every link of any text on its line", async () => {
  await check(
    fc.property(
      soup("[[", "]]", "](", ")", "[", "|", "#", "`", "```", "\n", "\r\n", "a", "(source: sources/", "<!--", "-->", "> "),
      (body) => {
        const text = `# T\n${body}`;
        for (const { start, line } of linksIn(text)) expect(line).toBe(text.slice(0, start).split("\n").length);
      },
    ),
    2000,
  );
});

// A parser that is quadratic on any of these would outlast the test's limit by hours.
it.each(["[[", "](", "](a(", "`", "` ``", "<!--", "[a]: ", "(source: ", "<!-- brain-state: a -->", "> ", "[[a]]\n", "\n"])(
  "gets through two megabytes of %j",
  (piece) => {
    expect(linksIn(`[[start]]\n\n${piece.repeat(2_000_000 / piece.length)}`).length).toBeGreaterThan(0);
  },
);

it.each([
  ["src/**", "src/.env", true],
  ["src/*.ts", "src/a/b.ts", false],
  ["./src\\api/", "src/api/deep/a.ts", true],
  ["src/api", "src/api2/a.ts", false],
  ["app/(shop)/**", "app/(shop)/page.tsx", true],
  ["app/[id]/**", "app/[id]/page.tsx", true],
  ["**/*.{sql,prisma}", "a.sql", true],
])("glob %s against %s", (glob, path, matches) => expect(globMatcher([glob])(path)).toBe(matches));
