import { isAscii } from "node:buffer";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isModuleNamespaceObject } from "node:util/types";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, it } from "vitest";
import { compile } from "../../tools/cli/compile.mjs";
import { Folder, makeHome, PACKAGE } from "../support/home.ts";
import { installTarball } from "../support/installed.ts";

let installed: Folder;
let cli: string;
beforeAll(() => {
  installed = installTarball();
  cli = installed.path("tools/pi-brain.mjs");
});

const CACHE = "node_modules/.cache/pi-brain/cli";
const run = (...words) => installed.run(process.execPath, [cli, ...words]);
const cached = () => readdirSync(installed.path(CACHE));

it("compiles its source once, and again after any change to it, leaving nothing old behind", () => {
  const file = "tools/cli/verbs.ts";
  const source = installed.read(file);
  expect(run("help").out).toContain("Every verb takes");
  const first = cached();
  expect([run("help").code, run("nonsense").code, cached()]).toEqual([0, 2, first]);
  // Of the same length, which is all that V8 compares.
  installed.write({ [file]: source.replace("Every verb takes", "Évery verb takes") });
  expect(run("help").out).toContain("Évery verb takes");
  expect(cached().filter((name) => first.includes(name))).toEqual(["script.json"]);
  installed.write({ [file]: source });
});

it("runs with any file of that cache cut short", () => {
  for (let index = 0; index < 3; index++) {
    run("help");
    const file = installed.path(`${CACHE}/${cached()[index]}`);
    truncateSync(file, statSync(file).size >> 1);
    expect(run("help")).toMatchObject({ code: 0, err: "", out: expect.stringContaining("Every verb takes") });
  }
});

it("runs where it cannot keep a cache", () => {
  rmSync(installed.path(CACHE), { recursive: true });
  installed.write({ [CACHE]: "A file in the folder's place" });
  expect(run("help")).toMatchObject({ code: 0, err: "" });
  rmSync(installed.path(CACHE));
});

it.skipIf(process.platform === "win32")("keeps its cache in the user's folder when the package is read-only", () => {
  const caches = new Folder();
  // root may write anywhere, so it is told otherwise.
  caches.write({
    "deny.mjs": `import fs from "node:fs"; if (process.getuid() === 0) fs.accessSync = () => { throw new Error("EACCES"); };`,
  });
  chmodSync(installed.root, 0o555);
  const { code } = caches.run(process.execPath, ["--import", "./deny.mjs", cli, "help"], { XDG_CACHE_HOME: caches.root });
  chmodSync(installed.root, 0o755);
  expect([code, Object.keys(caches.snapshot())]).toEqual([
    0,
    expect.arrayContaining([expect.stringMatching(/^pi-brain\/cli\/.*script.json$/)]),
  ]);
});

it("exits 2 and names the file when its own source is damaged", () => {
  const source = installed.read("tools/cli/editor.ts");
  installed.write({ "tools/cli/editor.ts": "export const (" });
  expect(run("help")).toMatchObject({ code: 2, err: expect.stringMatching(/editor\.ts.*install it again/s) });
  installed.write({ "tools/cli/editor.ts": source });
});

it("points to the line that failed, with PI_BRAIN_DEBUG", () => {
  const { err } = installed.run(process.execPath, [cli, "nonsense"], { PI_BRAIN_DEBUG: "1" });
  const [, file, line] = /at usageOfVerb \((.*):(\d+):\d+\)/.exec(err);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("throw new BrainError");
});

/** The command line requires its libraries, where pi and the other tests import them. */
it("gets from each library by require what the source imports from it", async () => {
  const { source, inputs } = await compile(PACKAGE, { readable: true });
  const own = inputs.filter((path) => path.endsWith(".ts")).map((path) => [path, readFileSync(join(PACKAGE, path), "utf8")]);
  const imports = own.flatMap(([, text]) => [
    ...text.matchAll(/^import (?!type )(\w+)?[, ]*(?:\{([^}]*)\})? ?from "(?!\.|node:)(.+)"/gm),
  ]);
  const missing = imports.flatMap(([, whole, names = "", library]) => {
    const required = createRequire(import.meta.url)(library);
    const wanted = names.split(",").flatMap((name) => /^\s*(?!type )(\w+)/.exec(name)?.[1] ?? []);
    return [...wanted.filter((name) => !(name in required)), ...(whole && isModuleNamespaceObject(required) ? [whole] : [])];
  });
  expect([imports.length > 10, missing, isAscii(Buffer.from(source))]).toEqual([true, [], true]);
  const askingWhere = own.filter(([, text]) => /(?<!createRequire\()import\.meta/.test(text)).map(([path]) => path);
  expect(askingWhere).toEqual(["extensions/pi-brain/store/home/resources.ts"]);
});

it("silences only the warnings about the experimental features that it relies on", () => {
  const warnings = ["SQLite is an experimental feature", "The kiln is hot"].map((text) => `process.emitWarning("${text}");`);
  const folder = new Folder().write({ "warn.mjs": `process.once("beforeExit", () => { ${warnings.join("")} });` });
  const { err } = folder.run(process.execPath, ["--import", "./warn.mjs", cli, "help"]);
  expect([err.includes("The kiln is hot"), err.includes("experimental")]).toEqual([true, false]);
});

it("serves schemas with integers, bounds and enumerations where pi is not installed", async () => {
  const client = new Client({ name: "test", version: "1.0.0" });
  const cwd = (await makeHome()).root;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd, env: process.env }));
  const { tools } = await client.listTools().finally(() => client.close());
  const propertiesOf = (name) => tools.find((tool) => tool.name === name).inputSchema.properties;
  expect(propertiesOf("brain_deepdive").max_files).toEqual({ type: "integer", minimum: 1, maximum: 50 });
  expect(propertiesOf("brain_propose").status.enum).toContain("retired");
});
