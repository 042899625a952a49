import { statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { capture } from "../../extensions/pi-brain/operations/inbox/capture.ts";
import { JOBS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import { complete } from "../../extensions/pi-brain/operations/jobs/complete.ts";
import { setup } from "../../extensions/pi-brain/operations/setup/setup.ts";
import { CLI, Folder, makeHome, makeProject, PACKAGE, page } from "../support/home.ts";

describe("making and finding a home", () => {
  it("makes a content-only home that is healthy, and never makes it twice", () => {
    const parent = new Folder();
    expect(parent.run(join(PACKAGE, "tools/clone-pi-brain.sh"), ["brain", 'Kiln: "works" #1']).code).toBe(0);
    const home = new Folder(parent.path("brain"));
    for (const path of [
      ".git",
      "AGENTS.md",
      "README.md",
      ".gitignore",
      ".gitattributes",
      ".env.example",
      "wiki/org",
      "wiki/_state/inbox.md",
      "sources",
      "log/log.md",
    ])
      expect(home.has(path)).toBe(true);
    expect(home.run(join(PACKAGE, "tools/setup-local.sh"), [])).toMatchObject({
      code: 0,
      out: expect.stringMatching(/Installed the hook.*Kiln: "works" #1: .*No problems/s),
    });
    expect(home.commit().git("status", "--porcelain")).toBe("");
    expect(parent.cli("init", "brain", "Other")).toMatchObject({ code: 2, err: expect.stringContaining("already a home") });
  });

  it("mends a pointer that leads nowhere, whichever way is chosen", async () => {
    const project = new Folder().write({ ".pi/brain-home": "/no/such/home" });
    const home = new Folder();
    const person = {
      choose: async (_title, options) => options[0],
      input: async (title) => (title.startsWith("Path") ? home.root : ""),
      confirm: async () => false,
    };
    await setup(project.context({ person }));
    expect(project.json("status").home).toBe(home.root);
  });

  it("follows a relative pointer from a git worktree", async () => {
    const { home, repository } = await makeProject();
    const worktree = new Folder(new Folder().path("deep/worktree"));
    repository.git("worktree", "add", "-q", worktree.root);
    expect(worktree.json("status").home).toBe(home.root);
  });

  it("prefers --home, then the variable, then the nearest pointer or home", async () => {
    const [near, pointed, named] = [await makeHome({ "code/src/a": "" }), await makeHome(), await makeHome()];
    const deep = new Folder(near.path("code/src"));
    expect(deep.json("status").home).toBe(near.root);
    near.write({ "code/.pi/brain-home": `\uFEFF${pointed.root}\r\n` });
    expect(deep.json("status").home).toBe(pointed.root);
    expect(deep.json("status", { PI_BRAIN_HOME: named.root }).home).toBe(named.root);
    expect(deep.cli("--home", near.root, "status", { PI_BRAIN_HOME: named.root }).out).toContain(near.root);
    expect(deep.cli("ask", "x", { PI_BRAIN_HOME: "/no/such/home" })).toMatchObject({
      code: 2,
      err: expect.stringContaining("/no/such/home"),
    });
  });
});

describe("capture", () => {
  it("keeps notes that look like options or items, and redacts before any write", async () => {
    const home = await makeHome();
    const notes = ["--force is banned", "- a list\n### not an item (2031-01-01)\n\n  indented", "Печь 窑 🔥"];
    for (const note of notes) home.cli("capture", note);
    expect(home.cli("capture", "export KILN_PASSWORD=glaze4821x").out).toContain("Redacted a secret");
    expect(home.json("tend").items.map(({ summary }) => summary)).toEqual([...notes, "export KILN_PASSWORD=[REDACTED]"]);
    expect(JSON.stringify(home.snapshot())).not.toContain("glaze4821x");
    expect(home.cli("capture", "a".repeat(100_001))).toMatchObject({ code: 2, err: expect.stringContaining("ingest") });
  });

  it("keeps short options that are words of a note, and reads a note from standard input", async () => {
    const home = await makeHome();
    home.cli("capture", "run", "apt", "-h", "or", "-y");
    home.cli("capture", "--force=true is banned", "--kind=decision");
    home.run("sh", ["-c", `printf 'Piped\\n"whole"\\n' | "$0" "$1" capture -`, process.execPath, CLI]);
    expect(home.json("tend").items.map(({ summary }) => summary)).toEqual([
      "run apt -h or -y",
      "--force=true is banned",
      'Piped\n"whole"',
    ]);
  });

  it("dates a note by the local calendar", async () => {
    const home = await makeHome();
    const zone = process.env.TZ;
    process.env.TZ = "Asia/Tokyo";
    await capture(home.context({ now: () => new Date("2031-04-08T15:20:00Z") }), { note: "Late" });
    if (zone) process.env.TZ = zone;
    else delete process.env.TZ;
    expect(home.json("tend").items[0].date).toBe("2031-04-09");
    expect(home.read("log/log.md")).toContain("- 2031-04-09: capture: Late");
  });
});

describe("sync and links", () => {
  it("reports each problem with its line, and one broken page stops nothing else", async () => {
    const home = await makeHome({
      "wiki/a.md": page("A [draft]", "[b](b.md#top) [[nowhere]] (source: sources/none.md)", { decided_by: "shop/adrs/none" }),
      "wiki/b.md": page("B"),
      "wiki/broken.md": "---\nkind: note\ntitle: Kiln: v2\n---\nStill searchable",
      "wiki/huge.md": page("Huge", "x ".repeat(5_300_000)),
      "wiki/wide.md": Buffer.from(`\uFEFF${page("Wide")}`, "utf16le"),
    });
    symlinkSync(home.path("wiki"), home.path("wiki/loop"));
    const { code, out } = home.cli("sync", "--json");
    expect(code).toBe(1);
    expect(JSON.parse(out).problems.map(({ path, line, severity, message }) => `${path}:${line} ${severity} ${message}`)).toEqual(
      [
        expect.stringMatching(/^wiki\/broken.md:3 error Invalid YAML/),
        expect.stringMatching(/^wiki\/wide.md:1 error .*UTF-8/),
        expect.stringMatching(/^wiki\/a.md:5 warning `decided_by`/),
        expect.stringMatching(/^wiki\/a.md:10 warning Dead link to nowhere/),
        expect.stringMatching(/^wiki\/a.md:10 warning Cites sources\/none.md/),
        expect.stringMatching(/^wiki\/huge.md:1 warning .*10 MB/),
      ],
    );
    expect(home.read("wiki/index.md")).toContain("- [A \\[draft\\]](a.md)");
    expect(home.json("ask", "searchable").hits).toHaveLength(1);
  });

  it("writes nothing with --check, or when nothing changed", async () => {
    const home = await makeHome({ "wiki/a.md": page("A") });
    const before = home.snapshot();
    expect([home.cli("sync", "--check").code, home.snapshot()]).toEqual([0, before]);
    home.cli("sync");
    const written = statSync(home.path("wiki/index.md")).ctimeMs;
    home.cli("sync");
    expect(statSync(home.path("wiki/index.md")).ctimeMs).toBe(written);
  });

  it("counts a page that only generated views link to as an orphan", async () => {
    const home = await makeHome({ "wiki/org/pitches/a.md": page("A", "[[b]]", { kind: "pitch" }), "wiki/org/b.md": page("B") });
    home.write({ "wiki/org/state.md": `${home.read("wiki/org/state.md")}Our own words.\n` });
    for (const verb of ["state", "sync"]) home.cli(verb);
    expect(home.read("wiki/org/state.md")).toMatch(/\[A\]\(pitches\/a.md\).*Our own words/s);
    expect(home.json("links")).toMatchObject({
      edges: [{ source: "wiki/org/pitches/a.md", target: "wiki/org/b.md" }],
      dead_links: [],
      orphans: ["wiki/org/pitches/a.md"],
    });
    expect(home.json("links", "wiki\\org\\b.md").backlinks).toHaveLength(1);
  });
});

it("explains a wrong command", async () => {
  const home = await makeHome();
  const causes = {
    frobnicate: "no verb",
    "ask x --limit many": "whole number",
    "ask x --colour red": "Unknown option --colour",
    "tend resolve nothing": "No inbox item",
    "status --home=": "--home is empty",
    "init README.md/brain Kilnworks": "a file is in the way",
    "sync now": 'Unexpected "now"',
  };
  for (const [line, cause] of Object.entries(causes))
    expect(home.cli(...line.split(" "))).toMatchObject({ code: 2, err: expect.stringContaining(cause) });
});

it("gives a verb's help however it is asked for", () => {
  for (const words of [
    ["help", "capture"],
    ["capture", "-h"],
    ["--home", "x", "capture", "a", "--help"],
  ])
    expect(new Folder().cli(...words)).toMatchObject({ code: 0, out: expect.stringMatching(/^pi-brain capture <note>/) });
});

it("completes pages, scopes, ids and options", async () => {
  const home = await makeHome({ "wiki/shop/adrs/kiln.md": page("Kiln") });
  const { id } = home.json("capture", "Buy clay");
  const labels = async (line) => {
    const words = line.split(" ");
    return (
      await complete(
        home.context(),
        JOBS.filter(({ verb }) => verb?.split(" ")[0] === words[0]),
        words,
      )
    ).map(({ label }) => label);
  };
  const lines = ["accept kil", "ask --scope s", "tend ", "tend resolve ", "sync --"];
  expect(await Promise.all(lines.map(labels))).toEqual([
    ["wiki/shop/adrs/kiln.md"],
    ["shop"],
    ["resolve", "keep"],
    [id],
    ["--check"],
  ]);
});
