import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { approved, Folder, makeHome, page } from "../support/home.ts";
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
