import { readdirSync, utimesSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, it } from "vitest";
import { Folder, makeHome } from "../support/home.ts";
import { installTarball } from "../support/installed.ts";

let installed: Folder;
let cli: string;
beforeAll(() => {
  installed = installTarball();
  cli = installed.path("tools/pi-brain.mjs");
});

it("keeps a compile cache for each Node, and prunes it", () => {
  const cache = "node_modules/.cache/pi-brain";
  installed.write({ [`${cache}/v1.0.0/a.ts`]: "", [`${cache}/v2.0.0/a.ts`]: "", [`${cache}/${process.version}/gone.ts`]: "" });
  utimesSync(installed.path(`${cache}/v1.0.0`), 0, 0);
  const entries = () => {
    expect(installed.run(process.execPath, [cli, "help"]).code).toBe(0);
    return readdirSync(installed.path(`${cache}/${process.version}`));
  };
  const first = entries();
  expect(first).not.toContain("gone.ts");
  expect(readdirSync(installed.path(cache))).toEqual(["v2.0.0", process.version]);
  installed.write({ "tools/cli/main.ts": `${installed.read("tools/cli/main.ts")}// Changed\n` });
  expect(entries()).toEqual(first);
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
