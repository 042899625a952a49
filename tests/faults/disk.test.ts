import { symlinkSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { approved, CLI, Folder, makeHome, page } from "../support/home.ts";

it("keeps the old bytes when the disk fills, and still answers", async () => {
  const large = approved("Large", `[[small]] ${"Kilns are hot. ".repeat(9000)}`);
  const home = await makeHome({ "wiki/shop/adrs/large.md": large, "wiki/shop/small.md": page("Small") });
  const before = home.snapshot();
  // A limit on file size fails a write midway, as a full disk does, and needs no privileges.
  const onFullDisk = (...args) => home.run("sh", ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, CLI, ...args]);
  expect(onFullDisk("move", "wiki/shop/small.md", "wiki/shop/tiny.md", "--yes")).toMatchObject({
    code: 2,
    err: expect.stringContaining("disk is full"),
  });
  expect(onFullDisk("capture", "clay ".repeat(9000))).toMatchObject({
    code: 2,
    err: expect.stringMatching(/disk is full.*not saved/s),
  });
  expect(onFullDisk("ask", "kilns")).toMatchObject({ code: 0, out: expect.stringContaining("large.md") });
  expect(home.snapshot()).toEqual(before);
});

it("refuses to write to a read-only home, and still answers from what it holds now", async () => {
  const home = await makeHome({ "wiki/new.md": page("Added after the last index", "Kilns are hot.") });
  home.run("chmod", ["-R", "a-w", "."]);
  onTestFinished(() => void home.run("chmod", ["-R", "u+w", "."]));
  const before = home.snapshot();
  // Root ignores permissions unless it gives that right up.
  const [program, ...words] =
    process.getuid() === 0
      ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", process.execPath, CLI]
      : [process.execPath, CLI];
  const run = (...args) => home.run(program, [...words, ...args]);
  expect(run("capture", "Buy clay")).toMatchObject({
    code: 2,
    err: expect.stringMatching(/Could not write.*writable.*Buy clay/s),
  });
  expect(run("ask", "kilns")).toMatchObject({ code: 0, out: expect.stringContaining("wiki/new.md") });
  expect([run("sync", "--check").code, home.snapshot()]).toEqual([0, before]);
});

it("neither reads nor writes through a symlink that leaves the home, nor follows a loop", async () => {
  const outside = new Folder().write({ "private.md": "Confidential." });
  const home = await makeHome();
  symlinkSync(outside.root, home.path("wiki/out"));
  symlinkSync(outside.path("private.md"), home.path("sources/private.md"));
  symlinkSync("loop", home.path("wiki/loop"));
  expect(home.json("ask", "confidential").hits).toEqual([]);
  expect(home.cli("new", "adr", "out", "Escape")).toMatchObject({ code: 2, err: expect.stringContaining("outside the home") });
  expect(home.cli("new", "adr", "loop", "Spin")).toMatchObject({ code: 2, err: expect.stringContaining("loop") });
  expect(Object.keys(outside.snapshot())).toEqual(["private.md"]);
});

it.each([
  ["after the commit point", "log/log.md", ["capture", "Buy clay"], /is saved, but.*sync/, "log/log.md", "Buy clay"],
  [
    "in a later write",
    "wiki/index.md",
    ["move", "wiki/a.md", "wiki/b.md", "--yes"],
    /earlier changes were made/,
    "wiki/b.md",
    "Clay",
  ],
])("never says that nothing was changed after a failure %s", async (when, file, words, message, kept, text) => {
  const home = await makeHome({ "wiki/a.md": page("Clay") });
  const call = when.includes("commit") ? "renameSync" : "accessSync";
  const failing = new Folder().write({
    "fail.mjs": `import fs from "node:fs";
      const original = fs.${call};
      fs.${call} = (...args) => {
        if (args.join().includes("${file}")) throw Object.assign(new Error("Refused"), { code: "EPERM" });
        return original(...args);
      };
      (await import("node:module")).syncBuiltinESMExports();`,
  });
  const { code, err } = home.run(process.execPath, ["--import", failing.path("fail.mjs"), CLI, ...words]);
  expect([code, err]).toEqual([2, expect.stringMatching(message)]);
  expect(err).not.toMatch(/Nothing was changed|not saved/);
  home.cli("sync");
  expect(home.read(kept)).toContain(text);
});
