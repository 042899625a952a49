import { readdirSync } from "node:fs";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { extractLinks } from "../../extensions/pi-brain/core/links/extract.ts";
import { createResolver } from "../../extensions/pi-brain/core/links/resolve.ts";
import { rewriteLinks } from "../../extensions/pi-brain/core/links/rewrite.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { move } from "../../extensions/pi-brain/operations/moves/move.ts";
import { sync } from "../../extensions/pi-brain/operations/sync/sync.ts";
import { approved, makeHome, page, person } from "../support/home.ts";
import { check } from "../support/seeded.ts";

const KILN = "wiki/shop/notes/kiln-schedule.md";
const moveIn = (home, from, to) => move(home.context({ person: person() }), { from, to });
const problemsOf = async (home) =>
  (await sync(home.context(), {})).data.problems.map(({ path, message }) => `${path} ${message}`);

const BODY_LINKS = [
  "[a](kiln-schedule.md (title))",
  "[a](\n  kiln-schedule.md\n  'title')",
  "> [a]: kiln-schedule.md#heat",
  "[a](<./kiln-schedule>) ![a](/wiki/shop/notes/kiln-schedule.md)",
  `<a href="kiln-schedule.md">a</a> <a href='kiln-schedule.md'>a</a>`,
  "[[kiln-schedule]] [[Kiln schedule#Heat]] ![[kiln-schedule|200]] [[An oven|kiln-schedule#Heat]]",
  "| a |\n|-|\n| [[Kiln schedule]] [[kiln-schedule\\|b]] [c](kiln-schedule.md) |",
  "(source: wiki/shop/notes/kiln-schedule.md, page 3; source: `wiki/shop/notes/kiln-schedule.md:7`)",
  "[[glaze]] [g](../../org/glaze.md) [[notes/from]]",
];
const HEADER_LINKS = [
  "related: [shop/notes/kiln-schedule, glaze] # why",
  "supersedes: shop/notes/kiln-schedule (the old one)",
  "prd: '[[kiln-schedule|the plan]]'",
  'project: "[[Kiln schedule]] and [[glaze]]"',
  "up: [[kiln-schedule]]",
  "sources:\n  - wiki/shop/notes/kiln-schedule.md:7",
  "see:\n  also: |\n    [[kiln-schedule#Heat]]",
];

it("leaves every link leading where it did, and every header readable", async () => {
  const paths = [KILN, "wiki/shop/notes/from.md", "wiki/org/glaze.md", "wiki/org/Orders.md"];
  const pieces = ["Orders", "glaze", "from", " (Postgres)", " [draft]", "C# ", ", EU", "R&amp;D", "50%25", "Печь", ".md", " "];
  const name = fc
    .array(fc.constantFrom(...pieces, ..."'`;^{}!&@-=$~+()#:|\""), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join("").trim());
  const folder = fc.oneof(
    fc.constantFrom("shop/notes", "org", "shop/_archive/notes"),
    name.map((inner) => `shop/a${inner}b`),
  );
  const text = fc
    .tuple(fc.subarray(HEADER_LINKS), fc.subarray(BODY_LINKS), fc.constantFrom("\n", "\r\n"))
    .map(([header, body, end]) => `---\nkind: note\n${header.join("\n")}\n---\n${body.join("\n\n")}\n`.replaceAll("\n", end));
  await check(
    fc.property(text, fc.constantFrom(...paths), folder, name, (before, from, toFolder, toName) => {
      const to = `wiki/${toFolder}/${toName}.md`;
      fc.pre(toName !== "" && !toName.startsWith(".") && !paths.includes(to));
      const moved = (path) => (path === from ? to : path);
      const relocation = { moves: new Map([[from, to]]), before: createResolver(paths), after: createResolver(paths.map(moved)) };
      const after = rewriteLinks(relocation, paths[1], before);
      const targets = extractLinks(before).map((link) => relocation.before(paths[1], link));
      expect(targets).not.toContain(undefined);
      expect(
        extractLinks(after).map((link) => relocation.after(moved(paths[1]), link)),
        after,
      ).toEqual(targets.map(moved));
      expect(Object.keys(parsePage(after).fields)).toEqual(Object.keys(parsePage(before).fields));
    }),
    600,
  );
});

it.each([
  ["firing-plan", "the [[Kiln schedule]]", "the [[firing-plan|Kiln schedule]]"],
  ["firing-plan", "[[kiln-schedule#Heat]] [[Oven]]", "[[firing-plan#Heat]] [[Oven]]"],
  ["firing-plan", "| a |\n|-|\n| [[Kiln schedule]] |", "| a |\n|-|\n| [[firing-plan\\|Kiln schedule]] |"],
  ["Orders (Postgres)", "[[kiln-schedule]] [a](kiln-schedule.md)", "[[Orders (Postgres)]] [a](Orders%20%28Postgres%29.md)"],
  ["C# notes", "[[kiln-schedule]]", "[C# notes](C%23%20notes.md)"],
  ["Kiln-Schedule", "[[kiln-schedule]] [a](kiln-schedule.md)", "[[Kiln-Schedule]] [a](Kiln-Schedule.md)"],
])("after a move to %s, rewrites %j", async (name, before, after) => {
  const home = await makeHome({
    [KILN]: page("Kiln schedule", "[[kiln-schedule]]", { aliases: ["Oven"] }),
    "wiki/shop/notes/from.md": page("From", before),
  });
  await moveIn(home, KILN, `wiki/shop/notes/${name}.md`);
  expect(home.read("wiki/shop/notes/from.md")).toBe(page("From", after));
  expect(readdirSync(home.path("wiki/shop/notes")).sort()).toEqual([`${name}.md`, "from.md"].sort());
  expect(await problemsOf(home)).toEqual([]);
});

it("rewrites the links of the inbox, the README and a page with a broken header, and reports dead ones there", async () => {
  const files = (name) => ({
    "README.md": `[k](wiki/shop/${name}/${name}.md) [all](wiki/shop/${name}/)\n`,
    "AGENTS.md": `Read [[${name}]].\n`,
    "wiki/_state/inbox.md": `### open (2031-04-09)\n- **summary:** See [[${name}]]\n`,
    "wiki/org/broken.md": `---\ntitle: a: [[${name}]]\nrelated: shop/${name}/${name}\n---\n[[${name}]]\n`,
  });
  const home = await makeHome({ ...files("old"), "wiki/shop/old/old.md": page("Kiln") });
  await moveIn(home, "wiki/shop/old", "wiki/shop/new");
  await moveIn(home, "wiki/shop/new/old.md", "wiki/shop/new/new.md");
  expect(home.snapshot()).toMatchObject(files("new"));
  const dead = async () => (await problemsOf(home)).filter((problem) => problem.includes("does not exist"));
  expect(await dead()).toEqual([]);
  home.write(files("old"));
  expect(new Set((await dead()).map((problem) => problem.split(" ")[0]))).toEqual(new Set(Object.keys(files(""))));
});

it("refuses a name that some disk cannot hold, and changes a folder's case", async () => {
  const home = await makeHome({
    [KILN]: page("Kiln"),
    "wiki/shop/notes/glaze.md": page("Glaze"),
    "wiki/shop/adrs/a.md": approved("A", "[k](../notes/kiln-schedule.md)"),
  });
  const before = home.snapshot();
  const names = ["ADR 7: Ship with DHL", "a|b", "why?", "CON", "nul.txt", "dots./a", "Glaze", "../Notes/a", "x".repeat(300)];
  for (const name of names) await expect(moveIn(home, KILN, `wiki/shop/notes/${name}`)).rejects.toThrow(/Choose a/);
  expect(home.snapshot()).toEqual(before);

  await moveIn(home, "wiki/shop/notes", "wiki/shop/Notes");
  expect(readdirSync(home.path("wiki/shop")).sort()).toEqual(["Notes", "adrs"]);
  expect(home.read("wiki/shop/adrs/a.md")).toContain("[k](../Notes/kiln-schedule.md)");
  expect(await problemsOf(home)).toEqual([]);
});

it("keeps a link to a .markdown page in its style", () => {
  const [old, moved] = ["wiki/org/a.markdown", "wiki/org/b.markdown"];
  const relocation = { moves: new Map([[old, moved]]), before: createResolver([old]), after: createResolver([moved]) };
  expect(rewriteLinks(relocation, "wiki/org/c.md", "[[a]] [x](a.markdown)")).toBe("[[b]] [x](b.markdown)");
});

it("takes a page's own name for the other page that has it", () => {
  const [pitch, prd] = ["wiki/shop/pitches/gift-cards.md", "wiki/shop/prds/gift-cards.md"];
  const link = { kind: "wiki", target: "gift-cards" };
  expect([pitch, prd].map((from) => createResolver([pitch, prd])(from, link))).toEqual([prd, pitch]);
  expect(createResolver([prd])(prd, link)).toBe(prd);
});

it("finds no link in a rule's globs and patterns", () => {
  expect(extractLinks("---\nglobs: ['app/[[...slug]]/**']\nforbid: ['[[:space:]]', '[a-z](x)']\n---\n")).toEqual([]);
});
