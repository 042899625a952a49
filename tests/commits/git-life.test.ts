import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { approved, constraint, Folder, makeHome, makeRepository, page } from "../support/home.ts";

const AGENT = { AI_AGENT: "pi" };
const NO_LOGGING = constraint("No console.log", { forbid: ["console\\.log"] });

async function hookedHome(files = {}) {
  const home = (await makeHome(files)).commit();
  home.cli("hook", "install");
  return home.commit();
}

const commit = (folder, env = {}) => {
  folder.git("add", "-A");
  return folder.run("git", ["commit", "-qm", "Try"], env);
};

function worktreeOf(repository) {
  const worktree = new Folder(new Folder().path("far/away"));
  repository.git("worktree", "add", "-q", worktree.root);
  return worktree;
}

describe("the hook in everyday git", () => {
  it("leaves a clean tree after `commit <path>`, `commit -a` and an amend", async () => {
    const home = await hookedHome({ "wiki/a.md": page("First") });
    for (const [title, ...args] of [
      ["Second", "wiki/a.md"],
      ["Third", "-a"],
      ["Fourth", "--amend", "wiki/a.md"],
    ]) {
      home.write({ "wiki/a.md": page(title) }).git("commit", "-qm", "Rename", ...args);
      expect(home.git("status", "--short")).toBe("");
      expect(home.git("show", "HEAD:wiki/index.md")).toContain(title);
    }
  });

  it("works in a worktree of a home, and of a repository that holds one in a subfolder", async () => {
    const repository = makeRepository();
    repository.cli("init", "docs/brain", "Kilnworks");
    rmSync(repository.path("docs/brain/.git"), { recursive: true, force: true });
    repository.commit().cli("hook", "install", "--home", "docs/brain");
    for (const [main, prefix] of [
      [await hookedHome(), ""],
      [repository, "docs/brain/"],
    ]) {
      const worktree = worktreeOf(main);
      expect(commit(worktree.write({ [`${prefix}wiki/a.md`]: "No header" })).all).toContain("wiki/a.md:1: error");
      expect(commit(worktree.write({ [`${prefix}wiki/a.md`]: page("Mended") }))).toMatchObject({ code: 0, all: "" });
      // A branch leaves the index to the default branch, so that it merges cleanly.
      expect(worktree.git("show", "--name-only", "--format=")).toBe(`${prefix}wiki/a.md`);
      expect([worktree.git("status", "--short"), main.git("status", "--short")]).toEqual(["", ""]);
    }
  });

  it("finds the home from a far worktree of a code repository that lies beside it", async () => {
    const parent = new Folder();
    parent.cli("init", "brain", "Kilnworks");
    parent.write({ "brain/wiki/shop/constraints/log.md": NO_LOGGING }).git("init", "-q", "code");
    const repository = new Folder(parent.path("code"));
    repository.cli("link", "shop", "--home", "../brain");
    repository.commit().cli("hook", "install");
    const worktree = worktreeOf(repository);
    expect(commit(worktree.write({ "a.ts": "console.log(1)" })).all).toContain("a.ts:1: error");
    expect(commit(worktree.write({ "a.ts": "let a;" }))).toMatchObject({ code: 0, all: "" });
  });

  it("does not blame a merge for what the other side wrote", async () => {
    const home = await hookedHome({ "wiki/org/constraints/log.md": NO_LOGGING, "a.ts": "let a;\n" });
    home.git("checkout", "-qb", "theirs");
    home.write({ "a.ts": "let b;\nconsole.log(b);\n" }).git("commit", "-qanm", "Theirs");
    home.git("checkout", "-q", "-");
    home.write({ "a.ts": "let c;\n" }).commit().run("git", ["merge", "theirs"]);
    expect(commit(home.write({ "a.ts": "let b, c;\nconsole.log(b);\nconsole.log(c);\n" })).all).toContain("a.ts:3: error");
    expect(commit(home.write({ "a.ts": "let b, c;\nconsole.log(b);\n" })).code).toBe(0);
  });

  it("does not hold generated files and the log to a constraint", async () => {
    const home = await hookedHome({
      "wiki/org/constraints/log.md": NO_LOGGING,
      "wiki/org/constraints/docs.md": constraint("Docs need a decision", { globs: ["**/*.md"] }),
    });
    home.write({ "wiki/org/constraints/more.md": constraint("Really no console.log") }).cli("sync");
    home.cli("capture", "A note");
    expect(commit(home, AGENT)).toMatchObject({ code: 0, all: "" });
  });

  it("lets an agent commit an adoption, though a constraint guards the config", async () => {
    const home = await hookedHome({
      "brain.config.yml": "org: Kilnworks\n",
      "wiki/org/constraints/c.md": page("Config", "Ask.", { kind: "constraint", status: "active", globs: ["brain.config.yml"] }),
    });
    home.cli("adopt", "--yes");
    expect(commit(home, AGENT)).toMatchObject({ code: 0, all: "" });
  });

  it("stops an agent that drops the config", async () => {
    const home = await hookedHome();
    rmSync(home.path("brain.config.yml"));
    expect(commit(home, AGENT).all).toContain("cannot weaken");
  });

  it("lets a forgotten source go in a later commit than its log line", async () => {
    const home = await hookedHome({ "sources/s.md": "Figures." });
    home.cli("forget", "sources/s.md", "--yes");
    home.git("commit", "-qm", "Log", "log");
    expect(commit(home).code).toBe(0);
  });

  it("says how to mend a hook whose package has moved", async () => {
    const home = await hookedHome();
    home.git("config", "pi-brain.cli", home.path("gone.mjs"));
    expect(commit(home.write({ "wiki/a.md": page("A") })).all).toMatch(/^pi-brain is no longer at .*hook install.*\n$/);
  });
});

describe("a person who edits by hand", () => {
  it("can seal again a page whose basis has been superseded since, and a rejected stub", async () => {
    const record = approved("Cart", "Cents.", { kind: "record", status: "current", decided_by: "shop/adrs/old" });
    const home = await makeHome({
      "wiki/shop/adrs/old.md": approved("Old", "Was.", { status: "superseded" }),
      "wiki/shop/records/cart.md": `${record}A typo less.`,
      "wiki/shop/adrs/stub.md": page("Stub", "## Decision\n\nTODO", { kind: "decision", status: "rejected" }),
    });
    expect(home.cli("accept", "wiki/shop/records/cart.md", "wiki/shop/adrs/stub.md", "--yes").all).toMatch(/current.*rejected/s);
    expect(home.cli("sync", "--check").code).toBe(0);
    expect(home.cli("accept", "wiki/shop/adrs/stub.md", "--yes").all).toContain("Already rejected");
  });

  it("is told when a checkout belongs to no scope, whose constraints then do not apply", async () => {
    const home = await makeHome({ "wiki/shop/constraints/log.md": NO_LOGGING });
    const repository = makeRepository().write({ "a.ts": "console.log(1)" });
    expect(repository.cli("check", "--home", home.root)).toMatchObject({ code: 0, out: expect.stringContaining("--scope") });
  });
});
