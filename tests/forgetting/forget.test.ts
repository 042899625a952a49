import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { expect, it } from "vitest";
import { addItem } from "../../extensions/pi-brain/core/inbox/items.ts";
import { Folder, makeHome, page } from "../support/home.ts";

const LETTER = "Zanzibar Traders will pay four million for the kiln.";

/** The files of a home that hold a word, git-ignored ones included. */
function holding(home, word) {
  return readdirSync(home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(home.root, `${parentPath}/${name}`))
    .filter((path) => !path.startsWith(".git/") && home.read(path).toLowerCase().includes(word));
}

it("blanks the models' outputs that quote a source, and keeps their costs and the rest", async () => {
  const run = (text) => `${JSON.stringify({ run: "pm", text, usage: { cost: 2 } })}\n`;
  const task = (output) => JSON.stringify({ operation: "agent", description: "Look around", output }, undefined, 2);
  const home = await makeHome({
    "sources/letter.md": LETTER,
    ".brain/local/runs/2031-04-09.jsonl": run(`It says:\n"${LETTER}"`) + run("Glaze is fine."),
    ".brain/local/detached.txt": "Done: sources/letter.md is about Zanzibar.\nDone: glaze.\n",
    "wiki/_state/tasks/completed/a.json": task("ZANZIBAR traders will\npay four million, I read."),
    "wiki/_state/tasks/completed/b.json": task("The kiln is hot."),
  });
  expect(home.cli("forget", "sources/letter.md", "--yes").code).toBe(0);
  expect(holding(home, "zanzibar")).toEqual([]);
  expect(home.read(".brain/local/runs/2031-04-09.jsonl")).toBe(run("[forgotten]") + run("Glaze is fine."));
  expect(["a", "b"].map((id) => home.read(`wiki/_state/tasks/completed/${id}.json`))).toEqual([
    task("[forgotten]"),
    task("The kiln is hot."),
  ]);
});

it("removes a page from the workspace's trash", async () => {
  const home = await makeHome({ ".brain/local/trash/0a1b/wiki/org/notes/deal.md": page("Deal", LETTER) });
  expect(home.cli("forget", "wiki/org/notes/deal.md", "--yes").code).toBe(0);
  expect(holding(home, "zanzibar")).toEqual([]);
});

it("keeps the other snapshots of an ingest waiting in the inbox", async () => {
  const home = await makeHome();
  home.cli("ingest", new Folder().write({ "zanzibar.md": LETTER, "glaze.md": "Ash glaze." }).root);
  const [path] = holding(home, "four million").filter((file) => file.startsWith("sources/"));
  expect(home.cli("forget", path, "--yes").code).toBe(0);
  expect(home.json("tend").items).toMatchObject([{ summary: expect.stringContaining("glaze") }]);
  expect(holding(home, "zanzibar")).toEqual([]);
});

it("spares what only starts the same", async () => {
  const log =
    "# Log\n\n- 2031-04-09: capture: Fix\n- 2031-04-09: capture: Fix the kiln\n- 2031-04-09: ingest: sources/a.md.txt\n";
  const home = await makeHome({
    "log/log.md": log,
    "sources/a.md": "A.",
    "wiki/_state/inbox.md":
      "### fix (2031-04-09)\n- **summary:** Fix\n### read (2031-04-09)\n- **summary:** Read sources/a.md.txt\n",
  });
  for (const target of ["fix", "sources/a.md"]) home.cli("forget", target, "--yes");
  expect(home.read("log/log.md")).toContain(log.replace(/.*Fix\n/, ""));
  expect(home.json("tend").items).toMatchObject([{ id: "read" }]);
});

it.each([["sync"], ["capture", "Buy clay"]])("stays forgotten in a clone that pulls, from its next %s", async (...words) => {
  const home = await makeHome();
  const { id } = home.json("capture", `${LETTER}\nTell nobody in Zanzibar.`);
  home.cli("ingest", new Folder().write({ "zanzibar.md": "A deal.", "glaze.md": "Ash glaze." }).root);
  home.commit();
  const clone = new Folder();
  clone.git("clone", "-q", home.root, ".");
  const [source] = Object.keys(home.snapshot()).filter((path) => /^sources.*zanzibar/.test(path));
  for (const target of [id, source]) home.cli("forget", target, "--yes");
  home.commit();
  clone.cli("tend", "resolve", id);
  clone.cli("capture", "Order glaze");
  clone.commit().git("pull", "-q", "--no-rebase", "--no-edit");
  expect(holding(clone, "zanzibar")).toContain("wiki/_state/inbox.md");
  expect(clone.json("ask", "tell nobody").hits).toEqual([]);
  expect(clone.cli("check", "--base", home.git("rev-parse", "HEAD"))).toMatchObject({
    code: 1,
    out: expect.stringContaining("was forgotten"),
  });

  clone.cli(...words);
  expect(holding(clone, "zanzibar")).toEqual([]);
  expect(clone.read("wiki/_state/inbox.md")).toContain("Order glaze");
  clone.git("add", "-A");
  expect(clone.cli("check", "--staged").code).toBe(0);
});

it("clears a pulling clone's own copies and snapshots, and spares those of a later page by that name", async () => {
  const path = "wiki/org/adrs/deal.md";
  const home = (await makeHome({ [path]: page("Deal", LETTER) })).commit();
  const clone = new Folder();
  clone.git("clone", "-q", home.root, ".");
  clone.cli("list", "--at", "HEAD");
  const copies = (text) => ({
    ...Object.fromEntries(
      ["aside/1", "trash/2", "drafts/3a", "drafts"].map((folder) => [`.brain/local/${folder}/${path}`, text]),
    ),
    ".brain/local/approved.json": JSON.stringify({ [path]: [text], "wiki/org/adrs/other.md": ["Celadon"] }),
  });
  clone.write(copies(LETTER));
  home.cli("forget", path, "--yes");
  home.commit();
  clone.git("pull", "-q");
  clone.cli("sync");
  expect([holding(clone, "zanzibar"), holding(clone, "celadon")]).toEqual([[], [".brain/local/approved.json"]]);

  clone.write(copies("Tenmoku")).cli("capture", "Buy clay");
  expect(holding(clone, "tenmoku")).toHaveLength(5);
});

it("logs again what was forgotten and is then done again", async () => {
  const home = await makeHome();
  const file = new Folder().write({ "deal.md": LETTER }).path("deal.md");
  home.cli("ingest", file);
  home.cli(
    "forget",
    holding(home, "four million").find((path) => path.startsWith("sources/")),
    "--yes",
  );
  home.cli("ingest", file);
  home.cli("sync");
  expect([home.read("log/log.md"), home.read("wiki/_state/inbox.md")]).toEqual(Array(2).fill(expect.stringContaining("deal")));
});

it("forgets a harvest, and a source's words in one, before a page whose name ends the same", async () => {
  const harvest = (id, summary) => addItem({ id, date: "2031-04-09", kind: "harvest", scope: "org", summary });
  const home = await makeHome({
    "sources/letter.md": LETTER,
    "wiki/org/notes/said-abc123.md": page("Said"),
    ".brain/local/harvests.md": [
      harvest("said-abc123", "Said:\n- I resign."),
      harvest("said-def456", `Said:\n- ${LETTER}\n- Use gas.`),
    ].reduce((text, { amend }) => amend(text), ""),
  });
  for (const target of ["said-abc123", "sources/letter.md"]) expect(home.cli("forget", target, "--yes").code).toBe(0);
  expect(["resign", "zanzibar", "use gas"].map((word) => holding(home, word).length)).toEqual([0, 0, 1]);
  expect(home.has("wiki/org/notes/said-abc123.md")).toBe(true);
});
