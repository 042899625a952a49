import { expect, it } from "vitest";
import { Folder, makeHome, page } from "../support/home.ts";

const [A, B] = ["wiki/shop/adrs/a.md", "wiki/shop/adrs/b.md"];
const adr = (title, text) => page(title, `## Decision\n\n${text}`, { kind: "decision" });
const edit = (home, path, from, to) => home.write({ [path]: home.read(path).replace(from, to) });
const as = (name) => ({ GIT_AUTHOR_NAME: name });
const lifeOf = (home, path) => home.json("history", path).events.map(({ event, by }) => `${event} by ${by}`);

it("gives a page's life across moves, with each approval's changes on request", async () => {
  const first = "wiki/shop/ai-suggestions/adrs/first.md";
  const home = (
    await makeHome({ [first]: adr("Fire", "Fire hot."), "wiki/shop/adrs/twin.md": adr("Glaze", "Use ash.") })
  ).commit();
  home.cli("accept", first, "--yes", as("Ada"));
  home.commit();
  edit(home, "wiki/shop/adrs/first.md", "hot", "warm").commit();
  const edited = home.git("rev-parse", "HEAD");
  home.cli("accept", "shop/adrs/first", "--yes", as("Bo"));
  home.commit().cli("move", "shop/adrs/first", A, "--yes");
  // A page from the same template goes as B comes, and is not B's past.
  home.git("rm", "-q", "wiki/shop/adrs/twin.md");
  home.write({ [B]: adr("Wood", "Fire with wood.") }).commit();
  home.cli("supersede", A, B, "--yes", as("Cy"));

  expect(lifeOf(home, A)).toEqual([
    "drafted by Test Author",
    "moved by Test Author",
    "approved by Ada",
    "edited by Test Author",
    "approved again by Bo",
    "moved by Test Author",
    "superseded by Cy",
  ]);
  const { events } = home.json("history", A, "--diff");
  expect(events[3]).toEqual({
    date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    by: "Test Author",
    event: "edited",
    commit: edited,
  });
  expect([events[4].diff, events.at(-1).commit]).toEqual([expect.stringContaining("-Fire hot.\n+Fire warm."), null]);
  expect(lifeOf(home, B)).toEqual(["drafted by Test Author", "approved by Cy"]);
  expect(lifeOf(home, "shop/adrs/twin")).toEqual(["drafted by Test Author", "deleted by Test Author"]);

  const shallow = new Folder();
  shallow.git("clone", "-q", "--depth=1", `file://${home.root}`, ".");
  expect(shallow.cli("history", A).out).toMatch(/shallow.*\n.* approved again by Bo \(\w{7}\)\n$/);
});

it("knows the approvals that no commit holds", async () => {
  const home = await makeHome({ [A]: adr("Fire", "Fire hot.") });
  home.cli("accept", A, "--yes", as("Ada"));
  edit(home, A, "hot", "warm").cli("accept", A, "--yes", as("Bo"));
  edit(home, A, "warm", "cold");
  expect(lifeOf(home, A).slice(1)).toEqual(["approved by Ada", "approved again by Bo", "edited by Test Author"]);

  const clone = new Folder();
  clone.git("clone", "-q", edit(home, A, "cold", "warm").commit().root, ".");
  expect(lifeOf(clone, A).slice(1)).toEqual(["approved by Ada", "approved again by Bo"]);
});
