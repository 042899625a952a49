import { cpSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parsePage } from "../extensions/pi-brain/core/pages/frontmatter.ts";
import { JOBS } from "../extensions/pi-brain/operations/jobs/all.ts";
import { Folder, PACKAGE, PI } from "./support/home.ts";
import { installTarball } from "./support/installed.ts";

const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const filesLike = (...patterns) => globSync(patterns, { cwd: PACKAGE });

it("runs from its tarball, as the CLI and in pi", () => {
  const installed = installTarball();
  const home = new Folder();
  const cli = (...args) => home.run(process.execPath, [installed.path("tools/pi-brain.mjs"), ...args]);
  expect([cli("init", ".", "Kilnworks").code, cli("new", "adr", "org", "Fire hot").code, cli("hook", "install").code]).toEqual([
    0, 0, 0,
  ]);
  expect(home.commit().read("wiki/index.md")).toContain("Fire hot");
  expect(home.run(process.execPath, [PI, "install", installed.root]).code).toBe(0);
  expect(home.run(process.execPath, [PI, "--no-session", "-p", "/brain:ask fire"]).out).toContain("fire-hot.md");
});

it("opens a home that the first release wrote, whole", () => {
  const home = new Folder();
  cpSync(join(PACKAGE, "tests/fixtures/format-1"), home.root, { recursive: true });
  expect(home.json("sync", "--check").problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(home.json("tend").items.map(({ summary }) => summary)).toEqual(["Two lines\n### and no second item"]);
  expect(home.json("ask", "postgres").hits.map(({ path, seal }) => [path, seal])).toEqual([
    ["wiki/shop/adrs/use-postgres.md", "valid"],
    ["sources/doc/plan.md", "none"],
  ]);
});

it("opens a home of format 2, whole", () => {
  const home = new Folder();
  cpSync(join(PACKAGE, "tests/fixtures/format-2"), home.root, { recursive: true });
  expect(home.json("sync", "--check").problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(home.json("tend").items.map(({ summary }) => summary)).toContain("Noted on a branch");
  expect(
    home
      .json("list", "--status", "approved", "--scope", "shop", "--kind", "adr,constraint,waiver")
      .pages.map(({ kind, date, seal }) => [kind, date, seal]),
  ).toEqual([
    ["decision", "2027-01-02", undefined],
    ["constraint", "2027-01-02", undefined],
    ["waiver", "2027-01-02", undefined],
    ["decision", "2020-02-03", undefined],
  ]);
  expect(home.json("list", "--by", "second author").pages).toMatchObject([{ title: "Use Postgres" }]);
});

it.each(readdirSync(join(PACKAGE, "skills")))("has a skill %s that follows the Agent Skills standard", (folder) => {
  const { name, description } = parsePage(read(`skills/${folder}/SKILL.md`)).fields;
  expect(name).toBe(folder);
  expect(name).toMatch(/^[a-z\d]+(-[a-z\d]+)*$/);
  expect(description).toMatch(/^.{20,1024}$/);
});

it("names only tools that exist in its skills, prompts and personas", () => {
  const named = filesLike("{skills,prompts,personas}/**/*.md").flatMap((path) => read(path).match(/\bbrain_[a-z_]+/g) ?? []);
  expect(JOBS.map(({ tool }) => tool?.name)).toEqual(expect.arrayContaining(named));
});

it("never imports a module late without taking turns", () => {
  const bare = filesLike("extensions/**/*.ts").filter(
    (path) => !/jobs(\/|\.ts)|web\/client/.test(path) && /await import\(/.test(read(path)),
  );
  expect(bare).toEqual([]);
});
