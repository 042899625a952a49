import { expect, it } from "vitest";
import { links } from "../../extensions/pi-brain/operations/sync/links.ts";
import { Folder, makeRepository, page } from "../support/home.ts";

/** A home as the earlier tool left it: no `.gitattributes`, no `.gitignore`, no `approvals`. */
const filesIn = (folder) => ({
  [`${folder}brain.config.yml`]: 'org: "Kilnworks"\n',
  [`${folder}log/log.md`]: "# Log\n",
  [`${folder}wiki/index.md`]: page("Home", "## Pages", { kind: "meta", status: "living" }),
  [`${folder}wiki/org/a.md`]: page("A", "[b](b.md) [[gone]]"),
  [`${folder}wiki/org/b.md`]: page("B"),
  [`${folder}wiki/_state/links.json`]: "{}",
  [`${folder}wiki/_state/inbox.md`]: "# Inbox\n### buy-clay (2026-03-04)\n\n- **kind:** task\n- **summary:** Buy clay\n\n",
});

it.each(["", "team [docs]/"])("two clones of an existing home in %j merge, and gain no file", (folder) => {
  const origin = makeRepository(filesIn(folder));
  const [ours, theirs] = ["Ours", "Theirs"].map((name) => {
    const clone = new Folder();
    clone.git("clone", "-q", origin.root, ".");
    const home = new Folder(clone.path(folder)).write({ [`wiki/org/${name}.md`]: page(name) });
    for (const words of [["capture", name], ["tend", "resolve", "buy-clay", name], ["sync"]]) home.cli(...words);
    expect(home.git("ls-files", "--others", "--exclude-standard")).toBe(`wiki/org/${name}.md`);
    return { clone: clone.commit(), home };
  });
  ours.clone.git("pull", "-q", "--no-rebase", "--no-edit", theirs.clone.root, "main");
  expect(ours.home.json("tend").items.map(({ summary }) => summary)).toEqual(["Ours", "Theirs"]);
});

it("keeps a new note open when another clone closed the bare heading above it", () => {
  const ours = makeRepository({ ...filesIn(""), "wiki/_state/inbox.md": "# Inbox\n\n### Call the clay shop\n" });
  const theirs = new Folder();
  theirs.git("clone", "-q", ours.root, ".");
  theirs.cli("tend", "resolve", "call-the-clay-shop");
  ours.cli("capture", "Ours");
  ours.commit().git("pull", "-q", "--no-rebase", "--no-edit", theirs.commit().root, "main");
  expect(ours.json("tend").items.map(({ summary }) => summary)).toEqual(["Ours"]);
});

it("leaves a merge rule that the team chose", () => {
  const home = makeRepository({ ...filesIn(""), ".gitattributes": "*.md merge=text\n" });
  home.cli("capture", "Ours");
  expect(home.git("check-attr", "merge", "wiki/_state/inbox.md")).toMatch(/text$/);
});

it("writes links.json in its old shape, and only when asked", async () => {
  const home = makeRepository(filesIn(""));
  expect((await links(home.context(), {})).text).toContain("links --write");
  expect(home.git("status", "--porcelain")).toBe("");
  await links(home.context(), { write: true });
  expect(JSON.parse(home.read("wiki/_state/links.json"))).toMatchObject({
    node_count: 3,
    nodes: expect.arrayContaining([{ path: "org/a.md", kind: "note", status: "draft", confidence: "low", title: "A" }]),
    edges: [{ source: "org/a", target: "org/b", kind: "markdown", provenance: "body" }],
    dead_links: [{ source: "org/a", target: "gone" }],
    orphans: ["org/a.md"],
  });
});
