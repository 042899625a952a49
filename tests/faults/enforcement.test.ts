import { appendFileSync, chmodSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { FORBIDDEN, guardedProject, repositoryWithHome, tryCommit } from "../support/enforcement.ts";
import { Folder } from "../support/home.ts";
import { startPi } from "../support/pi.ts";
import { runs, samples } from "../support/seeded.ts";

const RULE = "wiki/shop/constraints/floats.md";

const rewrite = (change) => (file) => writeFileSync(file, change(new Folder("/").read(file)));
const HARMS = {
  deleted: (file) => rmSync(file, { recursive: true }),
  emptied: rewrite(() => ""),
  "cut short": rewrite((text) => text.slice(0, text.length / 3)),
  garbled: rewrite((text) => `\0{[: ${text.slice(7)}`),
  "saved as UTF-16": rewrite((text) => Buffer.from(`\uFEFF${text}`, "utf16le")),
  conflicted: rewrite((text) => text.replace(/\n(.*)/, "\n<<<<<<< ours\n$1\n=======\nother: 1\n>>>>>>> theirs")),
};

const FILES = {
  "the page": ({ home }) => home.path(RULE),
  "the config": ({ home }) => home.path("brain.config.yml"),
  "the pointer": ({ code }) => code.path(".pi/brain-home"),
  "the links": ({ home }) => home.path(home.has(".brain/local/repos.json") ? ".brain/local/repos.json" : "wiki/shop/index.md"),
  "the cache": ({ home }) => home.path(".brain/cache/catalog.db"),
  "git's HEAD": ({ code }) => code.path(".git/HEAD"),
  "git's branch": ({ code }) => code.path(".git/refs/heads/main"),
  "git's index": ({ code }) => code.path(".git/index"),
  "git's config": ({ code }) => code.path(".git/config"),
  "the hook": ({ code }) => code.path(".git/hooks/pre-commit"),
};

const DAMAGES = [
  ...Object.entries(FILES).flatMap(([name, fileOf]) =>
    Object.entries(HARMS).map(([harm, apply]) => [`${name} is ${harm}`, (setUp) => apply(fileOf(setUp))]),
  ),
  ["the page is renamed to .txt", ({ home }) => renameSync(home.path(RULE), home.path(`${RULE}.txt`))],
  ["the page is demoted", ({ home }) => rewrite((text) => text.replace("active", "draft"))(home.path(RULE))],
  ["the page is extended", ({ home }) => appendFileSync(home.path(RULE), "More.\n")],
  ["the scope's folder is deleted", ({ home }) => HARMS.deleted(home.path("wiki/shop"))],
  [
    "the scope is put elsewhere",
    ({ home }) => rewrite((text) => text.replace(/repo_path: .*/, "repo_path: ../.pi"))(home.path("wiki/shop/index.md")),
  ],
  ["the links lead nowhere", ({ home }) => home.write({ ".brain/local/repos.json": '{"shop": "/no/such/folder"}' })],
  ["the pointer leads nowhere", ({ code }) => code.write({ ".pi/brain-home": "../gone\n" })],
  ["the hook is not executable", ({ code }) => chmodSync(code.path(".git/hooks/pre-commit"), 0o644)],
  [
    "git's objects are gone",
    ({ code }) => readdirSync(code.path(".git/objects")).map((name) => HARMS.deleted(code.path(`.git/objects/${name}`))),
  ],
];

async function workingSetUp(isInside) {
  if (!isInside) return guardedProject().then(({ home, repository }) => ({ home, code: repository }));
  const code = repositoryWithHome();
  return { code, home: new Folder(code.path("brain")) };
}

const NOT_CHECKED = /not checked|not applied|not compared|cannot be applied/;
const someDamages = fc.shuffledSubarray(DAMAGES, { minLength: 1, maxLength: 3 });
const cases = await samples(
  fc.tuple(fc.constantFrom("inside", "beside"), fc.constantFrom("before", "after"), someDamages),
  runs(10),
);

const named = (...names) => names.map((name) => DAMAGES.find(([known]) => known === name));
const FOUND_BEFORE = [
  ["beside", "before", named("the cache is emptied")],
  ["beside", "after", named("the pointer is deleted", "git's config is emptied")],
  ["inside", "after", named("the scope is put elsewhere", "the page is renamed to .txt", "git's config is garbled")],
];

it.each(
  [...FOUND_BEFORE, ...cases].map(([layout, start, damages]) => [
    layout,
    start,
    damages.map(([name]) => name).join(", "),
    damages,
  ]),
)(
  "gives a forbidden change no silent pass with the home %s the code, and pi started %s %s",
  async (layout, start, _names, damages) => {
    const setUp = await workingSetUp(layout === "inside");
    const { code } = setUp;
    expect(code.write(FORBIDDEN).cli("check", "--strict").code).toBe(1);
    const running = start === "before" && (await startPi(code));
    if (running) await running.tool("bash", { command: "true" });
    for (const [, damage] of damages) {
      try {
        damage(setUp);
      } catch (error) {
        // An earlier damage may have removed the file.
        if (error.code !== "ENOENT") throw error;
      }
    }
    expect(code.cli("check", "--strict").code).not.toBe(0);
    // git runs no hook that is gone, so there it falls to the briefing to say so.
    const briefing = code.cli("status");
    const commit = tryCommit(code);
    if (commit.code === 0 && briefing.code === 0) expect(commit.all + briefing.out).toMatch(NOT_CHECKED);

    // With the pointer and git's own record both gone, nothing says that this code ever had a home.
    const isLost = briefing.err.includes("No brain home") && code.run("git", ["config", "pi-brain.home"]).code !== 0;
    if (isLost && !running) return;
    const pi = running || (await startPi(code));
    const write = () => pi.tool("write", { path: "src/written.ts", content: "parseFloat(2)" });
    // The first write may be stopped only to show the rule.
    const results = [await write(), await write(), await pi.tool("bash", { command: "echo 'parseFloat(3)' > src/echoed.ts" })];
    if (NOT_CHECKED.test(results.map(({ text }) => text).join())) return;
    expect(code.has("src/written.ts")).toBe(false);
    if (code.has("src/echoed.ts")) expect(results[2].text).toContain("protected files changed");
  },
);
