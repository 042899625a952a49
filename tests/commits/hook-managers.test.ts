import { chmodSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { cloneOf, FORBIDDEN, guardedProject, repositoryWithHome, TOOLS, tryCommit } from "../support/enforcement.ts";
import { approved, Folder, makeHome } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const warnings = (folder) => folder.json("status").warnings.join();

describe("a hook manager", () => {
  it.each([
    ["husky", [], ".husky/pre-commit", "touch ran\n"],
    ["lefthook", ["install"], "lefthook.yml", "# Ours\npre-commit:\n  commands:\n    ours:\n      run: touch ran\n"],
    ["lefthook", ["install"], "lefthook.toml", '[pre-commit.commands.ours]\nrun = "touch ran"\n'],
  ])("keeps the check when %s %s runs again (%s)", async (manager, args, file, text) => {
    const { repository } = await guardedProject();
    repository.write({ [file]: text, ".gitignore": "ran\n" }).run(manager, args, TOOLS);
    expect(warnings(repository)).toMatch(/hook is dead.*hook install/);

    expect(repository.cli("hook", "install").out).toContain(file);
    const installed = repository.read(file);
    repository.cli("hook", "install");
    expect([repository.read(file), installed.includes(repository.root)]).toEqual([installed, false]);
    expect(repository.run(manager, args, TOOLS).code).toBe(0);
    expect(warnings(repository)).toBe("");
    expect([tryCommit(repository, TOOLS).code, repository.has("ran")]).toEqual([0, true]);
    expect(tryCommit(repository.write(FORBIDDEN), TOOLS)).toMatchObject({
      code: 1,
      all: expect.stringContaining("src/price.ts:1"),
    });
  });

  it("is expected before it has ever run, and tells a teammate who lacks pi-brain", async () => {
    const { repository } = await guardedProject({ "package.json": '{"scripts": {"prepare": "husky"}}' });
    const teammate = cloneOf(repository.commit());
    for (const folder of [repository, teammate]) folder.run("husky", [], TOOLS);
    expect(tryCommit(repository.write(FORBIDDEN)).code).toBe(1);
    expect(tryCommit(teammate.write(FORBIDDEN), { PATH: "/usr/bin:/bin" }).all).toContain("was not checked");
  });

  it("gets a local hook in pre-commit's config, whose command stops the change", async () => {
    const config = "# Ours\nrepos:\n  - repo: meta\n    hooks:\n      - id: identity\n";
    const { repository } = await guardedProject({ ".pre-commit-config.yaml": config });
    const text = repository.read(".pre-commit-config.yaml");
    const [{ entry, args }] = parse(text).repos[1].hooks;
    repository.write(FORBIDDEN).git("add", "-A");
    expect([text.startsWith(config), entry]).toEqual([true, "sh -c"]);
    expect(repository.run("sh", ["-c", ...args]).all).toContain("src/price.ts:1");
  });
});

it("says in status and in pi's briefing when the hook is missing or dead", async () => {
  const { repository } = await guardedProject();
  const hook = repository.path(".git/hooks/pre-commit");
  for (const [damage, said] of [
    [() => chmodSync(hook, 0o644), "not executable"],
    [() => repository.write({ ".git/hooks/pre-commit": "#!/bin/sh\n# git config pi-brain.cli\n" }), "no longer runs it"],
    [() => repository.git("config", "core.hooksPath", ".git/other"), "is gone"],
    [() => repository.git("config", "--unset", "pi-brain.cli"), "not installed"],
  ]) {
    damage();
    expect(repository.cli("status").out).toContain(said);
    repository.cli("hook", "install");
    expect(tryCommit(repository.write(FORBIDDEN)).code).toBe(1);
  }
  rmSync(repository.path(".git/other/pre-commit"));
  const pi = await startPi(repository);
  await expect.poll(() => JSON.stringify(pi.events.filter(({ method }) => method === "setWidget"))).toContain("hook is dead");
});

it("keeps formatters off the files that must not change, in both layouts", async () => {
  const untidy = "* one\n+ two\n\n\n\n#Heading\n__bold__  \n";
  const files = { "wiki/shop/adrs/a.md": approved("A", untidy), "sources/s.md": untidy, "log/log.md": untidy };
  const inner = repositoryWithHome(files, { ".prettierignore": "dist\n" });
  for (const [top, home] of [[await makeHome(files)], [inner, new Folder(inner.path("brain"))]]) {
    top.write({ "notes.md": untidy }).run("prettier", ["--write", "."], TOOLS);
    expect(top.read("notes.md")).not.toBe(untidy);
    top.write({ "notes.md": untidy }).run("markdownlint", ["--fix", "**/*.md"], TOOLS);
    expect(top.read("notes.md")).not.toBe(untidy);
    expect((home ?? top).snapshot()).toMatchObject(files);
  }
  expect(inner.read(".prettierignore")).toMatch(/^dist\n/);
});
