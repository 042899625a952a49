import { renameSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { repositoryWithHome } from "../support/enforcement.ts";
import { approved, constraint, type Folder, makeHome, page } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const adr = (name, body, fields = {}) => ({ [`wiki/shop/adrs/${name}.md`]: approved(name, `## Decision\n\n${body}`, fields) });
const nameOf = ({ path }) => path.replace(/.*\/|\.md$/g, "");
const why = (folder, ...args) => folder.json("why", ...args).pages;
const reasons = (folder, ...args) => Object.fromEntries(why(folder, ...args).map((found) => [nameOf(found), found.because]));

describe("declared ties", () => {
  it("ranks the most specific first, says why, and permits nothing", () => {
    const repository = repositoryWithHome({
      ...adr("tree", "One.", { applies_to: ["src/**"] }),
      ...adr("file", "Two.", { applies_to: ["src/cart/total.ts"] }),
      ...adr("folder", "Three.", { applies_to: ["lib", "src/cart/**"] }),
      ...adr("excepted", "Four.", { applies_to: ["src/**", "!src/cart/**"] }),
      "wiki/shop/adrs/unapproved.md": page("Draft", "Five.", { kind: "decision", applies_to: ["src/**"] }),
      "wiki/shop/notes/hint.md": page("Hint", "Six.", { applies_to: ["**/*.ts"] }),
      "wiki/shop/constraints/guard.md": constraint("Guard", { globs: ["src/**"] }),
    });
    expect(Object.entries(reasons(repository, "src/cart/total.ts"))).toEqual([
      ["file", "applies_to: src/cart/total.ts"],
      ["folder", "applies_to: src/cart/**"],
      ["guard", "globs: src/**"],
      ["tree", "applies_to: src/**"],
      ["hint", "applies_to: **/*.ts"],
    ]);
    expect(repository.write({ "src/cart/total.ts": "", "lib/a.js": "" }).cli("check", "--strict").code).toBe(1);
    for (const args of [
      ["lib/a.js", "src/cart/total.ts"],
      ["--base", "main"],
    ])
      expect(
        why(repository, ...args)
          .find((found) => nameOf(found) === "folder")
          .files.sort(),
      ).toEqual(["lib/a.js", "src/cart/total.ts"]);
    expect(repository.cli("why")).toMatchObject({ code: 2, err: expect.stringContaining("--base") });
  });
});

describe("found evidence", () => {
  let repository: Folder;
  beforeAll(() => {
    repository = repositoryWithHome(
      {
        ...adr("0001-names", "Rounding lives in `lib/a.py` alone."),
        ...adr("0002-symbol", "Everything goes through `chargeCard`."),
        ...adr("0003-cited", "Weeks start on Monday."),
        ...adr("0004-history", "Ask twice."),
        ...adr("0005-text", "Thumbnails are resized on upload, and cropped to a square."),
        ...adr("0006-old", "Was.", { status: "superseded", superseded_by: "shop/adrs/0007-new" }),
        ...adr("0007-new", "Is."),
        "wiki/other/adrs/0003-foreign.md": approved("Foreign", "Also about `lib/a.py`."),
      },
      {
        "lib/a.py": "x = 1\n",
        "lib/b.ts": "export function chargeCard() {}\n",
        "lib/c.go": "// See ADR 3, and ADR-0006.\n",
        "lib/d.rs": "",
        "lib/e.ts": "resize(upload); crop(thumbnail);\n",
        "other/plain.ts": "export const answer = 42;\n",
      },
    );
    repository.write({ "lib/d.rs": "1" }).commit("Do as ADR-0004 says");
  });

  it.each([
    ["lib/a.py", { "0001-names": "it names lib/a.py" }],
    ["lib/b.ts", { "0002-symbol": "it names chargeCard" }],
    ["lib/c.go", { "0003-cited": "the file cites it", "0007-new": "successor of wiki/shop/adrs/0006-old.md" }],
    ["lib/d.rs", { "0004-history": "1 commit about it changed the file" }],
    ["lib/e.ts", { "0005-text": "their texts match" }],
    ["other/plain.ts", {}],
  ])("finds what bears on %s", (path, expected) => {
    const containing = Object.entries(expected).map(([name, text]) => [name, expect.stringContaining(text)]);
    expect(reasons(repository, path)).toEqual(Object.fromEntries(containing));
  });

  it("informs on a read, and never stops a write", async () => {
    const pi = await startPi(repository);
    expect((await pi.tool("write", { path: "lib/a.py", content: "x = 1\n" })).isError).toBe(false);
    expect((await pi.tool("read", { path: "lib/c.go" })).text).toMatch(/0003-cited.*found: the file cites it.*Weeks start/);
    expect((await pi.tool("brain_why", { path: "lib/b.ts" })).text).toContain("0002-symbol");
  });

  it("keeps up with commits, renames, branches and pages, and survives a damaged cache", () => {
    repository.git("checkout", "-qb", "work");
    renameSync(repository.path("lib/d.rs"), repository.path("lib/moved.rs"));
    repository.commit().write({ "other/plain.ts": "" }).commit("Follow adrs/0001-names");
    expect(Object.keys(reasons(repository, "lib/moved.rs", "other/plain.ts")).sort()).toEqual(["0001-names", "0004-history"]);
    repository.git("checkout", "-q", "main");
    expect(Object.keys(reasons(repository, "lib/d.rs", "other/plain.ts"))).toEqual(["0004-history"]);
    repository.write({
      "brain/.brain/cache/why-mentions.json": "{",
      "brain/wiki/shop/adrs/late.md": approved("Late", "See other/plain.ts."),
    });
    expect(Object.keys(reasons(repository, "other/plain.ts"))).toEqual(["late"]);
  });
});

it("grooms: offers strong evidence, and flags dead globs and a constraint that outlived its decision", () => {
  const cited = Object.fromEntries(["a", "b", "c"].map((name) => [`src/pay/${name}.ts`, "// ADR 1\n"]));
  const repository = repositoryWithHome(
    {
      ...adr("0001-pay", "Also `src/tax.ts`."),
      ...adr("gone", "Go.", { applies_to: ["old/**", "src/**"] }),
      ...adr("old", "Was.", { status: "superseded", superseded_by: "shop/adrs/gone" }),
      "wiki/shop/constraints/c.md": constraint("C", { globs: ["src/**"], decided_by: "shop/adrs/old" }),
    },
    { ...cited, "src/tax.ts": "", "src/other.ts": "" },
  );
  const { steps } = repository.json("groom", "--yes");
  for (const step of [
    /0001-pay.md to src\/pay\/\*\*, src\/tax.ts/,
    /gone.md: its glob old\/\*\* matches no file/,
    /c.md: it is active.*superseded/,
  ])
    expect(steps).toContainEqual(expect.stringMatching(step));
  expect(why(repository, "src/pay/a.ts")[0]).toMatchObject({ because: "applies_to: src/pay/**", seal: "valid" });
  expect(repository.json("groom").steps.filter((step) => /applies_to|glob/.test(step))).toEqual([]);
});

it.each([
  "- Status: accepted\n- Date: 2020-01-02\n\nWe use Lunr.",
  "## Status\n\nAccepted\n\n## Notes\n\nWe use Lunr.",
  "**Status:** Accepted\n\n## Context\n\nSlow.\n\n## Decision Drivers\n\nSize.\n\n## Decisions\n\n### Search\n\nWe use Lunr.",
  "| Status | Accepted |\n|---|---|\n\n**Context:** Slow.\n\n**Decision:** We use Lunr.\n\n**Consequences:** None.",
])("sums a page up by its decision (%#)", (body) => {
  expect(describePage("wiki/shop/adrs/a.md", approved("Search", body)).gist).toBe("We use Lunr.");
});

it("names a page by any unique ending of its path", async () => {
  const home = await makeHome({
    ...adr("use-lunr", "One."),
    ...adr("0002-use-minisearch", "Two."),
    "wiki/org/adrs/use-lunr.md": approved("Other"),
  });
  expect(home.cli("supersede", "use-lunr", "use-minisearch", "--yes").err).toMatch(/fits 2 pages.*org\/adrs.*shop\/adrs/s);
  expect(home.cli("supersede", "Shop/ADRs/use-lunr", "[[use-minisearch]]", "--yes").code).toBe(0);
  expect(home.read("wiki/shop/adrs/use-lunr.md")).toContain("superseded_by: shop/adrs/0002-use-minisearch");
  expect(home.cli("accept", "lunr", "--yes").err).toContain("No page at lunr");
});
