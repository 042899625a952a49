import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { approved, CLI, Folder, makeHome, page } from "../support/home.ts";
import { cliKilledAt, killPoints } from "../support/kills.ts";

const SUGGESTION = "wiki/shop/ai-suggestions/adrs/fire.md";
const COMMANDS = {
  capture: ["capture", "Buy clay"],
  accept: ["accept", SUGGESTION, "--yes"],
  move: ["move", "wiki/shop/old", "wiki/shop/new", "--yes"],
};

/** The files, less what differs between two complete runs: ids, times, and the index, which any sync rewrites. */
function stateOf(home) {
  const { "wiki/index.md": _index, ...files } = home.snapshot();
  const tag = /<!--(\w{6})-->\n$/.exec(files["wiki/_state/inbox.md"])[1];
  return Object.entries(files)
    .sort()
    .join("\n")
    .replaceAll(tag, "TAG")
    .replace(/at: .*/g, "");
}

it.each(Object.keys(COMMANDS))("a killed %s is completed or undone by the next run", async (name) => {
  const original = await makeHome({
    [SUGGESTION]: page("Fire", "Hot. [[old/kiln]]", { kind: "decision", status: "suggested" }),
    "wiki/shop/old/kiln.md": page("Kiln", "[f](../ai-suggestions/adrs/fire.md)"),
    "wiki/shop/old/photo.png": "bytes",
    "wiki/shop/adrs/a.md": approved("A", "[k](../old/kiln.md) [[ai-suggestions/adrs/fire]]"),
  });
  original.cli("capture", "Acknowledged before the kill");
  const copy = () => {
    const home = new Folder();
    cpSync(original.root, home.root, { recursive: true });
    return home;
  };
  const finished = copy();
  for (const point of killPoints(finished, ...COMMANDS[name])) {
    const home = copy();
    expect(cliKilledAt(home, point, ...COMMANDS[name]).code).toBe(null);
    expect(home.json("sync").problems).toEqual([]);
    expect([stateOf(original), stateOf(finished)]).toContain(stateOf(home));
    expect(home.cli("capture", "The dead lock is no obstacle").code).toBe(0);
  }
});

it("sets a killed move aside once git has put its files back", async () => {
  const pages = Array.from({ length: 8 }, (_, index) => [
    `wiki/shop/old/${index}.md`,
    page("Kiln", `[a](../old/${7 - index}.md)`),
  ]);
  const original = (await makeHome(Object.fromEntries(pages))).commit();
  const copy = () => {
    const home = new Folder();
    cpSync(original.root, home.root, { recursive: true });
    return home;
  };
  const changes = Number(/changes: (\d+)/.exec(cliKilledAt(copy(), 0, ...COMMANDS.move).err)[1]);
  const home = copy();
  cliKilledAt(home, changes - 20, ...COMMANDS.move);
  expect([home.has("wiki/shop/new"), home.has("wiki/shop/old/7.md")]).toEqual([true, true]);
  home.git("reset", "-q", "--hard");
  home.git("clean", "-qfd");
  expect(home.cli("status")).toMatchObject({ code: 0, out: expect.stringContaining("was set aside") });
  expect(home.snapshot()).toEqual(original.snapshot());
  expect(home.cli(...COMMANDS.move).code).toBe(0);
});

it("waits for a file that is open, then names it, and reads on meanwhile", async () => {
  const home = await makeHome({ "wiki/shop/kiln.md": page("Kiln") });
  const preload = new Folder().write({
    "busy.mjs": `import fs from "node:fs";
      const original = fs.renameSync;
      let refusals = Number(process.env.REFUSALS);
      fs.renameSync = (from, to) => {
        if (to.endsWith("log.md") && refusals-- > 0) throw Object.assign(new Error("resource busy"), { code: "EBUSY" });
        return original(from, to);
      };
      (await import("node:module")).syncBuiltinESMExports();`,
  });
  const run = (refusals, ...words) =>
    home.run(process.execPath, ["--import", preload.path("busy.mjs"), CLI, ...words], { REFUSALS: refusals });
  expect(run("3", "capture", "Buy clay").code).toBe(0);
  expect(run("99", "capture", "Buy glaze")).toMatchObject({ code: 2, err: expect.stringMatching(/log\/log\.md.*has it open/) });
  expect(run("99", "ask", "kiln")).toMatchObject({ code: 0, out: expect.stringContaining("wiki/shop/kiln.md") });
  expect(run("99", "status").out).toContain("only partly written");
  expect(home.json("sync").problems).toEqual([]);
  expect(home.read("log/log.md")).toContain("Buy glaze");
});
