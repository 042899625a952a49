import { AsyncResource } from "node:async_hooks";
import { linkSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createFile } from "../../extensions/pi-brain/core/edits.ts";
import { removeCache, watchHomes, withCatalog } from "../../extensions/pi-brain/store/catalog/open.ts";
import { asOneOperation } from "../../extensions/pi-brain/store/disk/once.ts";
import { search } from "../../extensions/pi-brain/store/search/search.ts";
import { applyChanges } from "../../extensions/pi-brain/store/write/apply.ts";
import { approved, Folder, makeHome, page } from "../support/home.ts";
import { check } from "../support/seeded.ts";

const WORDS = ["kiln", "glaze", "clay", "ash", "[[a]]", "温度"];
const found = async (home, word) => (await search(home, word, { limit: 10 })).hits.map(({ path }) => path);

it("lets an operation see its own writes, and never shares its stat with what it leaves running", async () => {
  const home = await makeHome();
  const { later } = await asOneOperation(async () => {
    expect(await found(home, "kiln")).toEqual([]);
    await applyChanges(home, [createFile("wiki/a.md", page("Kiln"))]);
    expect(await found(home, "kiln")).toEqual(["wiki/a.md"]);
    return { later: AsyncResource.bind(() => found(home, "kiln")) };
  });
  home.write({ "wiki/b.md": page("Kiln") });
  expect(await later()).toHaveLength(2);
});

describe.each(["by stat", "by file events"])("refreshing %s", (way) => {
  it("equals a rebuild after any changes", async () => {
    if (way === "by file events") watchHomes();
    const folder = fc.constantFrom("wiki", "wiki/x", "wiki/x/adrs", "wiki/y", "sources", "sources/z");
    const path = fc.tuple(folder, fc.constantFrom("a.md", "b.md", "c.txt")).map((parts) => parts.join("/"));
    const text = fc
      .tuple(
        fc.constantFrom(page, approved, (_title, body) => `---\n: : ${body}`),
        fc.subarray(WORDS),
      )
      .map(([make, words]) => make("T", words.join(" ")));
    const step = fc.oneof(
      {
        weight: 4,
        arbitrary: fc.tuple(path, text).map(
          ([file, content]) =>
            (home) =>
              home.write({ [file]: content }),
        ),
      },
      fc.oneof(path, folder).map((target) => (home) => rmSync(home.path(target), { recursive: true, force: true })),
      fc.tuple(folder, folder).map(
        ([from, to]) =>
          (home) =>
            home.has(from) &&
            !home.has(to) &&
            home.has(`${to}/..`) &&
            !to.startsWith(from) &&
            renameSync(home.path(from), home.path(to)),
      ),
      { weight: 3, arbitrary: fc.constant((home) => found(home, "kiln")) },
    );
    const everything = (home) =>
      Promise.all([withCatalog(home, (catalog) => catalog.entries()), ...WORDS.map((word) => search(home, word, { limit: 50 }))]);
    await check(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
        const home = new Folder();
        for (const apply of steps) await apply(home);
        const refreshed = await everything(home);
        removeCache(home);
        expect(refreshed).toEqual(await everything(home));
        removeCache(home);
      }),
      40,
    );
  });

  it("sees an edit that keeps size and time, one through a hard link, a branch switch and another process's index", async () => {
    const home = (await makeHome({ "wiki/a.md": page("A", "first"), "outside.md": page("B", "first") })).commit();
    linkSync(home.path("outside.md"), home.path("wiki/b.md"));
    expect(await found(home, "first")).toHaveLength(2);
    const { atime, mtime } = statSync(home.path("wiki/a.md"));
    home.write({ "wiki/a.md": page("A", "later"), "outside.md": page("B", "later") });
    utimesSync(home.path("wiki/a.md"), atime, mtime);
    expect(await found(home, "later")).toHaveLength(2);
    home.git("checkout", "-qb", "other");
    home.commit().git("checkout", "-q", "-");
    home.cli("sync");
    expect([await found(home, "first"), await found(home, "later")]).toEqual([["wiki/a.md"], []]);
  });
});

it.each([
  ["a slip in SQL", (catalog) => catalog.select("SELECT nothing FROM nowhere"), /syntax error|no such/],
  ["a reader's own syntax error", () => JSON.parse("{"), /JSON/],
])("reports %s, and keeps the cache", async (_name, read, message) => {
  const home = await makeHome({ "wiki/a.md": page("A", "kiln") });
  await found(home, "kiln");
  home.write({ ".brain/cache/witness": "" });
  await expect(withCatalog(home, read)).rejects.toThrow(message);
  expect(home.has(".brain/cache/witness")).toBe(true);
});

it("indexes a large home on two threads as it does on one", async () => {
  const files = Array.from({ length: 3000 }, (_, index) => [
    `wiki/n${index}.md`,
    page(`Pot ${index}`, `${WORDS[index % 6]} glaze`),
  ]);
  const [atOnce, inParts] = [new Folder().write(Object.fromEntries(files)), new Folder()];
  for (let start = 0; start < files.length; start += 750)
    await found(inParts.write(Object.fromEntries(files.slice(start, start + 750))), "kiln");
  const everything = async (home) => [
    await withCatalog(home, (catalog) => catalog.entries()),
    await search(home, "klin", { limit: 600 }),
  ];
  expect(await everything(atOnce)).toEqual(await everything(inParts));
});

const DAMAGE = {
  deleted: (file) => rmSync(file),
  "not a database": (file) => writeFileSync(file, "rubbish".repeat(999)),
  "cut short": (file) => writeFileSync(file, readFileSync(file).subarray(0, 9000)),
  overwritten: (file) => writeFileSync(file, readFileSync(file).fill(7, 8192)),
  older: (file) => new DatabaseSync(file).exec("DROP TABLE details; PRAGMA user_version = 0"),
};

it.each(Object.keys(DAMAGE))("rebuilds a cache that is %s, without a word", (kind) => {
  const home = new Folder().write({ "brain.config.yml": "", "wiki/a.md": page("A", "kiln") });
  home.cli("sync");
  DAMAGE[kind](home.path(".brain/cache/catalog.db"));
  expect(home.cli("ask", "kiln")).toMatchObject({ code: 0, err: "", out: expect.stringContaining("wiki/a.md") });
});

it("keeps what sync worked out only while all that it rests on stays the same", async () => {
  const home = await makeHome({ "wiki/a.md": page("A", "[[b]] [plan](../plans/one.txt)"), "NOTES.md": "[[c]]" });
  const dead = () => home.cli("sync").out.match(/(?<=Dead link to )[^,]+/g) ?? [];
  expect([dead(), dead()]).toEqual(Array(2).fill(["c", "b", "../plans/one.txt"]));
  home.write({ "plans/one.txt": "" });
  expect(dead()).toEqual(["c", "b"]);
  home.write({ "NOTES.md": "[[d]]" });
  expect(dead()).toEqual(["d", "b"]);
  home.write({ "wiki/b.md": page("Second") });
  expect(dead()).toEqual(["d"]);
  expect(home.read("wiki/index.md")).toContain("Second");
});

it("keeps nothing that was worked out while another process wrote", async () => {
  const home = await makeHome();
  const keep = (derive) => withCatalog(home, (catalog) => catalog.keep("trial", derive, () => true));
  await keep(() => home.write({ "wiki/a.md": page("A") }).cli("ask", "a").code);
  expect([await keep(() => "fresh"), await keep(() => "again")]).toEqual(["fresh", "fresh"]);
});
