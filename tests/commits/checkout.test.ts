import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cloneOf, FORBIDDEN, guardedProject, NO_FLOATS, repositoryWithHome, tryCommit } from "../support/enforcement.ts";
import { approved, constraint, Folder, makeRepository } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const RULE = "brain/wiki/shop/constraints/floats.md";
const said = (code, text) => ({ code, all: expect.stringMatching(text) });

describe("a check that cannot be made", () => {
  it("fails with git's reason, and never checks the home instead", async () => {
    const { home, repository } = await guardedProject();
    const ci = (env = {}) => repository.cli("check", "--base", "HEAD", "--strict", "--home", home.root, "--scope", "shop", env);
    // git's own switch for acting as if another user owned the checkout.
    expect(ci({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" })).toMatchObject(said(2, /dubious ownership.*safe\.directory/s));
    repository.write({ ".git/index": "damaged" });
    expect(ci()).toMatchObject(said(2, /index/));
    rmSync(repository.path(".git/HEAD"));
    expect(ci()).toMatchObject(said(2, /not a git repository/));
    rmSync(repository.path(".git"), { recursive: true });
    expect([ci(), repository.cli("check")]).toMatchObject([said(2, /not in a git/), said(2, /not in a git/)]);
  });

  it("says that the history is too shallow, and how to fetch it", async () => {
    const origin = repositoryWithHome();
    origin.git("branch", "work");
    origin.write({ "brain/sources/later.md": "Later" }).commit().git("checkout", "-q", "work");
    const clone = cloneOf(origin.write({ "a.md": "A" }).commit(), "ci", "--depth=1", "--no-single-branch");
    for (const base of ["HEAD~1", "origin/main"])
      expect(clone.cli("check", "--base", base)).toMatchObject(said(2, /too shallow/));
    clone.run("sh", ["-c", /`(git fetch.*?)`/.exec(clone.cli("check", "--base", "origin/main").err)[1]]);
    expect(clone.cli("check", "--base", "origin/main").code).toBe(0);
  });

  it("reads what a sparse checkout leaves out, or says that it cannot", () => {
    const origin = repositoryWithHome();
    origin.write(FORBIDDEN).git("add", "-A");
    origin.git("commit", "-qnm", "Anyway");
    const clone = cloneOf(origin);
    clone.git("sparse-checkout", "set", "brain");
    expect(clone.cli("check", "--base", "HEAD~1")).toMatchObject(said(1, /src\/price.ts:1/));
    expect(clone.cli("check", "--all")).toMatchObject(said(2, /leaves out src\/price.ts/));
    clone.git("sparse-checkout", "set", "src", "brain/wiki/org");
    expect(clone.cli("check", "--base", "HEAD~1")).toMatchObject(said(2, /leaves out wiki\/shop/));
  });

  it.runIf(process.platform === "linux")("reads a staged file of any name, and names what is not tracked", () => {
    const repository = repositoryWithHome().write({ "src/a\nb.ts": "parseFloat(1)" });
    expect(repository.cli("check", "--base", "HEAD")).toMatchObject(said(0, /does not track them: 1 file/));
    writeFileSync(Buffer.from(repository.path("src/é.ts"), "latin1"), "parseFloat(2)");
    expect(repository.cli("check")).toMatchObject(said(2, /a name in UTF-8/));
    expect(tryCommit(repository)).toMatchObject(said(1, /2 errors/));
  });

  it("warns to pull a home that is behind a newer rule, also from a worktree's hook", async () => {
    const { home: origin, repository } = await guardedProject();
    const home = cloneOf(origin, "brain");
    repository.cli("link", "shop", "--home", home.root);
    repository.commit().cli("hook", "install");
    origin.write({ "wiki/shop/adrs/a.md": approved("A") }).commit();
    home.git("fetch", "-q");
    expect(tryCommit(repository.write({ a: "1" }))).toMatchObject({ code: 0, all: "" });
    origin.write({ "wiki/shop/constraints/eval.md": constraint("No eval", { forbid: ["eval"] }) }).commit();
    home.git("fetch", "-q");
    const worktree = new Folder(new Folder().path("tree"));
    repository.git("worktree", "add", "-q", worktree.root);
    for (const folder of [repository, worktree])
      expect(tryCommit(folder.write({ a: "2" }))).toMatchObject(said(0, /behind.*git pull/));
  });
});

describe("several checkouts", () => {
  it("holds the first clone after a second one is linked", async () => {
    const { home, repository } = await guardedProject();
    const second = cloneOf(repository);
    second.cli("link", "shop", "--home", home.root);
    const pi = await startPi(repository);
    expect((await pi.tool("write", { path: "src/a.ts", content: "parseFloat(1)" })).isError).toBe(true);
    for (const folder of [repository, second]) expect(folder.write(FORBIDDEN).cli("check", "--strict").code).toBe(1);
    expect(tryCommit(repository).code).toBe(1);
  });

  it("fails one with no scope under --strict, and warns at each commit, until link settles it", async () => {
    const { repository } = await guardedProject();
    const fork = new Folder();
    fork.git("clone", "-q", repository.root, ".");
    fork.cli("hook", "install");
    expect(fork.cli("check", "--strict")).toMatchObject(said(1, /no scope.*shop.*link --none/));
    expect(fork.cli("status").out).toContain("no scope");
    expect(tryCommit(fork.write({ a: "1" }))).toMatchObject(said(0, /warning.*pi-brain link/));
    expect(fork.cli("link", "--none", { AI_AGENT: "1" }).code).toBe(2);
    fork.cli("link", "--none");
    expect(tryCommit(fork.write(FORBIDDEN))).toMatchObject({ code: 0, all: "" });
    fork.cli("link", "shop");
    expect(fork.cli("check", "--strict", "--base", "HEAD~1")).toMatchObject(said(1, /src\/price.ts:1/));
  });
});

describe("a home inside the code repository", () => {
  it("nests no repository, is not code itself, and holds in a clone, a worktree and with no pointer", () => {
    const repository = repositoryWithHome({});
    const rules = {
      "brain/wiki/shop/constraints/moment.md": constraint("No moment", { forbid: ["moment"] }),
      "brain/wiki/org/constraints/lodash.md": constraint("No lodash", { forbid: ["lodash"] }),
      "brain/wiki/shop/adrs/dates.md": approved("Dates", "We drop moment and lodash."),
    };
    expect(tryCommit(repository.write(rules))).toMatchObject({ code: 0, all: "" });
    expect([repository.has("brain/.git"), repository.git("status", "--short")]).toEqual([false, ""]);
    expect(repository.git("show", "HEAD:brain/wiki/index.md")).toContain("Dates");
    const worktree = new Folder(new Folder().path("tree"));
    repository.git("worktree", "add", "-q", worktree.root);
    const clone = cloneOf(repository);
    rmSync(clone.path(".pi"), { recursive: true });
    for (const folder of [clone, worktree]) {
      folder.write({ "a.ts": "moment\nlodash\n", "brain/wiki/bad.md": "No header" });
      for (const from of [folder, new Folder(folder.path("brain/wiki"))])
        expect(from.json("check").problems.map(({ path, line }) => `${path.replace("brain/", "")}:${line}`)).toEqual([
          "a.ts:1",
          "a.ts:2",
          "wiki/bad.md:1",
        ]);
    }
    expect(tryCommit(worktree).all).toContain("a.ts:1");
  });

  it("lets an agent write about what a rule forbids in the code", async () => {
    const pi = await startPi(
      repositoryWithHome({ "wiki/org/constraints/m.md": constraint("No moment", { forbid: ["moment"] }) }),
    );
    expect((await pi.tool("bash", { command: "echo moment >> brain/README.md" })).text).not.toContain("forbidden");
    expect((await pi.tool("bash", { command: "echo moment >> README.md" })).text).toContain("No moment");
  });

  it("holds a rule of the base until a person's seal retires it", () => {
    const repository = repositoryWithHome();
    const edit = (path, from, to) => repository.write({ [path]: repository.read(path).replace(from, to) });
    const attempts = [
      () => rmSync(repository.path(RULE)),
      () => edit(RULE, "status: active", "status: draft"),
      () =>
        edit(RULE, "severity: must", "severity: may") && edit("brain/brain.config.yml", "approvals: required", "approvals: warn"),
      () =>
        repository.write({ "brain/wiki/other/constraints/floats.md": repository.read(RULE) }) && rmSync(repository.path(RULE)),
      () => edit("brain/wiki/shop/index.md", "repo_path: ..", "repo_path: ../.pi"),
    ];
    for (const attempt of attempts) {
      attempt();
      expect(tryCommit(repository.write(FORBIDDEN)).all).toContain("src/price.ts:1: error");
      repository.git("commit", "-qnm", "Anyway");
      expect(repository.cli("check", "--strict", "--base", "HEAD~1").out).toContain("src/price.ts:1: error");
      repository.git("reset", "-q", "--hard", "HEAD~1");
    }
    edit(RULE, "status: active", "status: retired").cli("accept", "floats", "--yes");
    expect(tryCommit(repository.write(FORBIDDEN)).code).toBe(0);
    expect(repository.cli("check", "--strict", "--base", "HEAD~1").code).toBe(0);
  });

  it("holds a branch to a rule that its base gained later, and lets a branch from before the home commit", () => {
    const repository = makeRepository({ a: "" });
    repository.git("branch", "ancient");
    repository.cli("init", "brain", "Kilnworks");
    repository.commit().git("branch", "work");
    repository
      .write({ "brain/wiki/org/constraints/floats.md": NO_FLOATS["wiki/shop/constraints/floats.md"] })
      .commit()
      .cli("hook", "install");
    repository.git("checkout", "-q", "work");
    expect(repository.write(FORBIDDEN).commit().cli("check", "--base", "main").code).toBe(1);
    repository.git("checkout", "-q", "ancient");
    expect(tryCommit(repository.write({ a: "1" }))).toMatchObject(said(0, /no home/));
  });

  it("gives each package of a monorepo its own scope", () => {
    const repository = repositoryWithHome(
      { "wiki/api/constraints/floats.md": NO_FLOATS["wiki/shop/constraints/floats.md"] },
      { "packages/api/a": "" },
    );
    repository.cli("link", "api", "packages/api");
    const clone = cloneOf(repository.commit());
    expect(clone.write(FORBIDDEN).cli("check", "--strict").code).toBe(0);
    expect(clone.write({ "packages/api/src/a.ts": "parseFloat(1)" }).cli("check").code).toBe(1);
  });
});
