import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { approved, constraint, Folder, makeHome, makeProject, makeRepository, page } from "../support/home.ts";

const AGENT = { CLAUDECODE: "1" };
const A = "wiki/shop/adrs/a.md";

/** Stages everything and tries to commit; a refused change is thrown away. */
function tryCommit(folder, env = {}) {
  folder.git("add", "-A");
  const result = folder.run("git", ["commit", "-qm", "Try"], env);
  if (result.code !== 0) folder.git("reset", "-q", "--hard");
  return result.code === 0 ? "committed" : result.all;
}

async function hookedHome(files = {}) {
  const home = (await makeHome({ [A]: approved("A"), "sources/s.md": "A customer's figures.", ...files })).commit();
  home.cli("hook", "install");
  return home;
}

describe("the home's hook", () => {
  it("judges only what is staged, and commits a fresh index of it", async () => {
    const home = await hookedHome({ "wiki/shop/adrs/theirs.md": `${approved("Theirs")}Broken.` });
    home.write({ "wiki/new.md": page("Staged title") }).git("add", "-A");
    home.write({ "wiki/new.md": "Half typed", "wiki/untracked.md": page("Untracked") }).git("commit", "-qm", "Add");
    const index = home.git("show", "HEAD:wiki/index.md");
    expect([index.includes("[Staged title](new.md)"), index.includes("Untracked")]).toEqual([true, false]);
    expect(tryCommit(home)).toContain("wiki/new.md:1: error");
  });

  it("stops a changed or deleted source, a rewritten log and a broken seal", async () => {
    const home = await hookedHome();
    expect(tryCommit(home.write({ "sources/s.md": "Changed." }))).toContain("source was changed");
    rmSync(home.path("sources/s.md"));
    expect(tryCommit(home)).toContain("source was deleted");
    expect(tryCommit(home.write({ "log/log.md": "# Log\n" }))).toContain("log was rewritten");
    expect(tryCommit(home.write({ [A]: `${approved("A")}More.` }))).toContain("seal is broken");
    expect(tryCommit(home.write({ "sources/new.md": "New.", "log/log.md": `${home.read("log/log.md")}- A line\n` }))).toBe(
      "committed",
    );
  });

  it("holds an agent's commit to more than a person's", async () => {
    const home = await hookedHome({ "wiki/shop/adrs/b.md": approved("B") });
    const changes = [
      () => rmSync(home.path(A)),
      () => home.write({ "brain.config.yml": "org: Kilnworks\n" }),
      () => home.write({ "wiki/shop/adrs/c.md": page("C", "Mine.", { kind: "decision", status: "accepted" }) }),
    ];
    for (const change of changes) {
      change();
      expect(tryCommit(home, AGENT)).toContain("An agent's commit cannot");
      change();
      expect(tryCommit(home)).toBe("committed");
    }
    home.cli("move", "wiki/shop/adrs/b.md", "wiki/org/adrs/", "--yes");
    expect(tryCommit(home, AGENT)).toBe("committed");
  });

  it.each(["#!/bin/sh\ntouch ran\nexit 0\n", "#!/usr/bin/env node\nrequire('fs').writeFileSync('ran', '')\n"])(
    "keeps an existing hook running (%#)",
    async (script) => {
      const home = (await makeHome({ ".git/hooks/pre-commit": script })).commit();
      chmodSync(home.path(".git/hooks/pre-commit"), 0o755);
      home.cli("hook", "install");
      home.cli("hook", "install");
      expect(tryCommit(home.write({ "wiki/bad.md": "No header" }))).toContain("No header");
      expect([tryCommit(home.write({ "wiki/good.md": page("Good") })), home.has("ran")]).toEqual(["committed", true]);
    },
  );
});

describe("forget", () => {
  it("purges a source and an item from files, log and cache, and lets the commit through", async () => {
    const home = await hookedHome({ "sources/s.md": "Zanzibar figures." });
    home.cli("capture", "The code word is quixotic");
    home.cli("capture", "Read sources/s.md");
    home.cli("capture", "Keep this");
    home.commit().cli("ask", "zanzibar");
    const [{ id }] = home.json("tend").items;
    expect(home.cli("forget", id, AGENT).code).toBe(2);
    expect(home.cli("forget", id, "--yes").out).toContain("git history still has it");
    home.cli("forget", "sources/s.md", "--yes");

    const cache = readdirSync(home.path(".brain/cache")).map((name) => readFileSync(home.path(`.brain/cache/${name}`), "latin1"));
    expect([...Object.values(home.snapshot()), ...cache].join()).not.toMatch(/zanzibar|quixot|sources\/s\.md/i);
    expect(home.json("tend").items).toMatchObject([{ summary: "Keep this" }]);
    expect(tryCommit(home)).toBe("committed");
  });
});

describe("check in a code repository", () => {
  const RULES = {
    "wiki/shop/constraints/schema.md": constraint("Schema", { globs: ["db"] }),
    "wiki/shop/constraints/log.md": constraint("No logging", { globs: ["src/**"], forbid: ["console\\.log"] }),
  };

  it("always refuses forbidden text, and an uncovered change only from an agent or with --strict", async () => {
    const { repository } = await makeProject(RULES, { "src/a.ts": "console.log(0)\n" });
    repository.cli("hook", "install");
    expect(tryCommit(repository.write({ "src/a.ts": "console.log(0)\nconsole.log(1)\n" }))).toContain("src/a.ts:2: error");
    expect(tryCommit(repository.write({ "db/a.sql": "x" }), AGENT)).toContain("db/a.sql:1: error");
    expect(tryCommit(repository.write({ "db/a.sql": "x" }))).toBe("committed");
    expect(repository.json("check", "--base", "HEAD~1").problems).toMatchObject([{ path: "db/a.sql", severity: "warning" }]);
    expect(repository.cli("check", "--base", "HEAD~1", "--strict").code).toBe(1);
    expect(repository.cli("check", "--base", "nowhere")).toMatchObject({ code: 2, err: expect.stringContaining("Fetch it") });
  });

  it("knows a teammate's checkout by its name or by --scope", async () => {
    const home = await makeHome(RULES);
    const origin = makeRepository({ "db/a.sql": "" });
    const parent = new Folder();
    for (const [name, args] of [
      ["shop", []],
      ["workspace", ["--scope", "shop"]],
    ]) {
      parent.git("clone", "-q", origin.root, name);
      expect(
        new Folder(parent.path(name)).write({ "db/a.sql": "x" }).cli("check", "--strict", "--home", home.root, ...args).code,
      ).toBe(1);
    }
  });

  it("knows a teammate's checkout by the remote that link recorded", async () => {
    const home = await makeHome(RULES);
    const [mine, theirs] = [makeRepository(), makeRepository()];
    mine.git("remote", "add", "origin", "https://user:made-up@example.com/acme/storefront.git");
    theirs.git("remote", "add", "origin", "git@example.com:acme/storefront.git");
    mine.cli("link", "shop", "--home", home.root);
    rmSync(home.path(".brain/local"), { recursive: true });
    expect(home.read("wiki/shop/index.md")).toContain("repo_url: https://example.com/acme/storefront.git");
    expect(theirs.write({ "db/a.sql": "x" }).cli("check", "--strict", "--home", home.root).code).toBe(1);
  });

  it("counts a commitment that was in force at the base", async () => {
    const bet = "wiki/org/bets/b.md";
    const home = (
      await makeHome({
        "wiki/org/constraints/c.md": constraint("Schema", { globs: ["db"] }),
        [bet]: approved("B", "Go.", { kind: "bet", authorizes: ["db/**"] }),
      })
    ).commit();
    home.write({ "db/a.sql": "x" }).cli("deliver", bet, "--yes");
    expect(home.commit().cli("check", "--base", "HEAD~1", "--strict").code).toBe(0);
    expect(home.write({ "db/a.sql": "y" }).commit().cli("check", "--base", "HEAD~1", "--strict").code).toBe(1);
  });
});
