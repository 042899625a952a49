import { describe, expect, it } from "vitest";
import { resolveItem } from "../../extensions/pi-brain/core/inbox/items.ts";
import { KINDS } from "../../extensions/pi-brain/core/pages/kinds.ts";
import { propose } from "../../extensions/pi-brain/operations/approval/status-change.ts";
import { draft } from "../../extensions/pi-brain/operations/shaping/draft.ts";
import { approved, constraint, Folder, makeHome, makeProject, page, person } from "../support/home.ts";

const A = "wiki/shop/adrs/a.md";
const adr = (body = "## Decision\n\nFire hot.", fields = {}) => page("Fire", body, { kind: "decision", ...fields });
const problemsOf = (home) => home.json("sync").problems;

describe("accept", () => {
  it("changes only the lines that it owns", async () => {
    const text =
      "\uFEFF---\r\nKind: ADR\r\nstatus: draft # for now\r\nglaze: [ash] # keep\r\nversion: 1.10\r\nconfidence: low\r\n---\r\n# Fire\r\n\r\nHot.  \r\n";
    const home = await makeHome({ [A]: text });
    expect(home.cli("accept", A, "--yes").code).toBe(0);
    const seal = /approved:\r\n {2}by: Test Author\r\n {2}at: .*\r\n {2}digest: sha256:\w+\r\n/;
    expect(home.read(A).replace(seal, "")).toBe(text.replace("draft", "accepted").replace("low", "medium"));
  });

  it("names the line of invalid YAML, and leaves the bytes", async () => {
    const text = "---\nkind: decision\ntitle: Kiln: v2\nstatus: draft\nconfidence: low\n---\n# Kiln\n\nHot.";
    const home = await makeHome({ [A]: text });
    for (const verb of ["accept", "reject"])
      expect(home.cli(verb, A, "--yes")).toMatchObject({ code: 2, err: expect.stringMatching(/(line |:)3: Invalid YAML/) });
    expect(home.read(A)).toBe(text);
  });

  it.each([
    [adr("## Decision\n\n<!-- What? -->\nTBD\n\n## Context\n\nMuch."), "Decision section is empty"],
    [adr(""), "no text below the title"],
    [adr("Go.", { kind: "bet", adr: "shop/adrs/nowhere" }), "does not exist"],
    [adr("Go.", { kind: "record" }), "`decided_by` must name"],
    [adr("Go.", { kind: "constraint", globs: ["src"], forbid: ["(unclosed"] }), "cannot be applied"],
  ])("names what is missing (%#)", async (text, cause) => {
    const home = await makeHome({ [A]: text });
    expect(home.cli("accept", A, "--yes")).toMatchObject({ code: 2, err: expect.stringContaining(cause) });
  });

  it("refuses an agent's --yes, and queues a request when there is nobody to ask", async () => {
    const home = await makeHome({ [A]: adr() });
    for (const name of ["AI_AGENT", "PI_CODING_AGENT", "CLAUDECODE"])
      expect(home.cli("accept", A, "--yes", { [name]: "1" }).code).toBe(2);
    expect(home.cli("accept", A).code).toBe(2);
    expect([home.read(A), home.json("tend").items.length]).toEqual([adr(), 1]);
  });

  it("keeps a seal through an editor's tidying, breaks it on an edit, and mends it", async () => {
    const sealed = approved("Fire", "Hot.", { status: "delivered", tags: ["a"] });
    const home = await makeHome({
      [A]: sealed.replace("tags:\n  - a", "updated: 2031-05-01\ntags: ['a']").replaceAll("\n", " \r\n"),
    });
    expect(problemsOf(home)).toEqual([]);
    home.write({ [A]: sealed.replace("Hot.", "Cold.") });
    expect(problemsOf(home)).toMatchObject([{ path: A, severity: "error" }]);
    expect(home.cli("ask", "cold").out).toContain("seal broken");
    home.cli("accept", A, "--yes");
    expect([problemsOf(home), home.read(A).includes("status: delivered")]).toEqual([[], true]);
  });

  it("moves a suggestion to its shelf, with its links", async () => {
    const from = "wiki/shop/ai-suggestions/adrs/a.md";
    const home = await makeHome({
      [from]:
        "---\nkind: ai-suggestion\nstatus: suggested\nconfidence: low\nai_suggestion: true\n---\n\n> ⚠️ AI-suggested.\n> Review it.\n\n# Fire\n\nSee [n](../../notes/n.md).\n",
      "wiki/shop/notes/n.md": page("N", "[it](../ai-suggestions/adrs/a.md)"),
    });
    home.cli("accept", from, "--yes");
    expect(home.read(A)).toMatch(
      /^---\nkind: decision\nstatus: accepted\nconfidence: medium\napproved:.*---\n\n# Fire\n\nSee \[n\]\(..\/notes\/n.md\).\n$/s,
    );
    expect([home.has(from), problemsOf(home)]).toEqual([false, []]);
  });
});

describe("drafting", () => {
  it("has a template for every kind, and readable names in any script", async () => {
    const home = await makeHome();
    for (const { name } of KINDS.filter((kind) => kind.name !== "meta"))
      await draft(home.context(), { kind: name, scope: "shop", title: "Title: $& {TITLE}" });
    expect(problemsOf(home)).toEqual([]);
    const paths = ["Печь", "Глина", "Печь"].map((title) => home.json("new", "adr", "shop", title).path);
    expect(paths).toEqual(["печь", "глина", "печь-2"].map((name) => `wiki/shop/adrs/${name}.md`));
    expect(home.read("wiki/shop/prds/title-title.md")).toContain("# Title: $& {TITLE}\n");
    expect(home.cli("new", "adr", "../x", "T").code).toBe(2);
  });

  it("takes no approval from a body's own header", async () => {
    const home = await makeHome();
    const { data } = await draft(home.context({ actor: "agent" }), {
      kind: "adr",
      title: "T",
      body: approved("T", "Mine.", { confidence: "high" }),
    });
    expect(home.read(data.path)).toMatch(/status: draft\nconfidence: low/);
    expect(home.read(data.path)).not.toContain("digest");
  });
});

describe("changes of status and place", () => {
  it("supersedes in one step, and why leads to the successor", async () => {
    const { home, repository } = await makeProject({
      [A]: approved("Old", "Old.", { authorizes: ["src/**"] }),
      "wiki/shop/adrs/b.md": adr(),
    });
    expect(home.cli("supersede", A, "wiki/shop/adrs/b.md", "--yes").code).toBe(0);
    expect(home.read(A)).toMatch(/status: superseded.*superseded_by: shop\/adrs\/b/s);
    expect(problemsOf(home)).toEqual([]);
    for (const place of [repository, home])
      expect(place.json("why", "src\\a.ts").pages).toMatchObject([{ path: "wiki/shop/adrs/b.md", status: "accepted" }]);
  });

  it("takes the seal off a page that goes back to draft, as its dialog shows", async () => {
    const home = await makeHome({ [A]: approved("Fire") });
    const asked = person();
    await propose(home.context({ actor: "agent", person: asked }), { path: A, status: "draft" });
    expect(asked.shown[0]).toContain("\n-approved:");
    expect(home.read(A)).toBe(page("Fire", "It is decided.", { kind: "decision", confidence: "medium" }));
  });

  it("warns when a draft proposes what was rejected", async () => {
    const home = await makeHome({ [A]: page("Fire the kiln with wood", "## Decision\n\nUse wood.", { kind: "decision" }) });
    home.cli("reject", A, "Too smoky", "--yes");
    expect(home.json("new", "adr", "shop", "Fire our kilns with wood").warnings).toEqual([expect.stringContaining(A)]);
    expect(home.json("new", "adr", "shop", "Fire the kiln with gas").warnings).toEqual([]);
  });

  it("moves a folder, rewrites every link, and seals anew only what was sealed", async () => {
    const home = await makeHome({
      "wiki/old/kiln.md": page("Kiln", "![p](photo.png) [a](../shop/adrs/a.md)"),
      "wiki/old/photo.png": "not really",
      "wiki/top.md": page("Top", "[k](old/kiln.md#heat) [[old/kiln]] [[Our kiln|old/kiln]] [[kiln]] `[[old/kiln]]`", {
        related: ["old/kiln"],
      }),
      [A]: approved("Sealed", "[[old/kiln#heat|k]]"),
      "wiki/shop/adrs/broken.md": `${approved("Broken", "[[old/kiln]]")}Edited.`,
    });
    expect(home.cli("move", "wiki/old", "wiki/a/new").code).toBe(2);
    expect(home.cli("move", "wiki/old", "wiki/a/new", "--yes").code).toBe(0);
    expect(home.read("wiki/top.md")).toMatch(
      /- a\/new\/kiln\n.*\[k\]\(a\/new\/kiln.md#heat\) \[\[new\/kiln\]\] \[\[Our kiln\|new\/kiln\]\] \[\[kiln\]\] `\[\[old\/kiln\]\]`/s,
    );
    expect(home.read(A)).toContain("[[new/kiln#heat|k]]");
    expect([home.has("wiki/old"), problemsOf(home).map(({ path }) => path)]).toEqual([false, ["wiki/shop/adrs/broken.md"]]);
  });

  it("adopts a home of the existing tool", () => {
    const home = new Folder().write({
      "brain.config.yml": "# Ours\norg: Old\n",
      [A]: adr("Hot.", { status: "accepted" }),
      "wiki/shop/adrs/b.md": adr(),
    });
    expect(problemsOf(home)).toMatchObject([{ severity: "warning", message: expect.stringContaining("adopt") }]);
    expect(home.json("adopt", "--yes").sealed).toEqual([A]);
    expect([home.read("brain.config.yml"), problemsOf(home)]).toEqual(["# Ours\norg: Old\napprovals: required\n", []]);
  });
});

describe("groom", () => {
  it("shows one plan, and applies it on a yes", async () => {
    const record = (title, fields) => approved(title, "True.", { kind: "record", status: "current", ...fields });
    const { home, repository } = await makeProject(
      {
        "wiki/shop/notes/stale.md": page("Stale", "[[old]]", { confidence: "high", updated: "2020-01-01" }),
        "wiki/shop/adrs/old.md": approved("Old", "Old.", { status: "superseded" }),
        "wiki/shop/bets/done.md": approved("Done", "Done.", { kind: "bet", status: "delivered" }),
        "wiki/shop/bets/unrecorded.md": approved("Unrecorded", "Done.", { kind: "bet", status: "delivered" }),
        "wiki/shop/records/gone.md": record("Gone", { decided_by: "shop/bets/done", implemented_in: ["src/gone.ts"] }),
        "wiki/shop/records/changed.md": `${record("Changed", { decided_by: "shop/bets/done", implemented_in: ["src/a.ts"] })}Mended below.`,
        "wiki/shop/records/same.md": record("Same", { implemented_in: ["src/*.md"] }),
        "wiki/shop/constraints/c.md": constraint("Stays"),
        "wiki/_state/inbox.md": "# Inbox\n### ancient (2020-01-01)\n- **summary:** Ancient\n",
      },
      { "src/a.ts": "a", "src/b.md": "b" },
    );
    home.cli("accept", "shop/records/changed", "--yes");
    repository.write({ "src/a.ts": "changed" });
    const before = home.snapshot();
    expect(home.json("groom").steps).toHaveLength(7);
    expect(home.snapshot()).toEqual(before);

    expect(home.json("groom", "--yes").applied).toBe(true);
    expect(home.read("wiki/shop/notes/stale.md")).toContain("confidence: medium");
    expect(["_archive/adrs/old", "_archive/bets/done", "records/unrecorded"].map((id) => home.has(`wiki/shop/${id}.md`))).toEqual(
      [true, true, true],
    );
    expect(home.json("tend").items.map(({ summary }) => summary)).toEqual([
      expect.stringContaining("has changed since"),
      expect.stringContaining("is gone"),
    ]);
    expect([problemsOf(home), home.json("groom").steps]).toEqual([[], []]);

    for (const { id } of home.json("tend").items)
      home.write({ "wiki/_state/inbox.md": resolveItem(id, "2999-01-01").amend(home.read("wiki/_state/inbox.md")) });
    expect([home.json("tend").items, home.json("groom").steps]).toEqual([[], []]);
  });
});
