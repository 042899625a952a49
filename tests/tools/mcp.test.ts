import { expect, it, onTestFinished } from "vitest";
import { approved, Folder, makeHome } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { startPi } from "../support/pi.ts";

async function connect(home, ...args) {
  const mcp = await connectMcp(home, ...args);
  onTestFinished(() => mcp.client.close());
  return mcp;
}

it("offers the tools that pi does, with the same schemas, and a check of the present change", async () => {
  const home = await makeHome();
  const pi = await startPi(home);
  await pi.prompt("Hello");
  const inPi = pi.model.requests[0].tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("brain_"));
  const { tools: all } = await (await connect(home)).client.listTools();
  const tools = all.filter(({ name }) => name !== "brain_check");
  expect(all).toHaveLength(tools.length + 1);
  expect(tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]).sort()).toEqual(
    inPi.map(({ name, description, parameters }) => [name, description, parameters]).sort(),
  );
});

it("captures and answers, and never approves, even with --yes", async () => {
  const home = await makeHome();
  const { tool } = await connect(home, "--yes");
  await tool("brain_draft", { kind: "adr", scope: "shop", title: "Fire hot", body: "Fire at cone ten." });
  expect((await tool("brain_ask", { question: "cone" })).text).toContain("wiki/shop/adrs/fire-hot.md");
  expect((await tool("brain_propose", { path: "wiki/shop/adrs/fire-hot.md", yes: true })).text).toContain(
    "the request is in the inbox",
  );
  expect(home.read("wiki/shop/adrs/fire-hot.md")).toContain("status: draft");
  expect(home.json("tend").items).toMatchObject([{ kind: "approval" }]);
  expect(await tool("brain_capture", { note: 7 })).toEqual({ isError: true, text: "The note must be text, not 7." });
});

it("serves pages as resources, and nothing else of the folder", async () => {
  const text = approved("Печь");
  const many = Object.fromEntries(Array.from({ length: 520 }, (_, index) => [`wiki/org/notes/${index}.md`, "x"]));
  const { client } = await connect(await makeHome({ ...many, "wiki/org/adrs/печь #1.md": text, ".env": "A=b" }));
  const { resources } = await client.listResources();
  expect(resources).toHaveLength(525);
  const { uri, description } = resources.find(({ title }) => title === "Печь");
  expect([description, (await client.readResource({ uri })).contents[0].text]).toEqual(["decision, accepted", text]);
  for (const path of [".env", "wiki/../.env"])
    await expect(client.readResource({ uri: `brain:///${path}` })).rejects.toThrow(/not found/i);
});

it("tells the truth in every annotation, and answers a bad name or address with invalid-params", async () => {
  const { client, tool } = await connect(await makeHome());
  const { tools } = await client.listTools();
  const hints = Object.fromEntries(
    tools.map(({ name, annotations }) => [
      name,
      ["readOnly", "destructive", "idempotent", "openWorld"].map((hint) => annotations[`${hint}Hint`]),
    ]),
  );
  expect(new Set(Object.values(hints).flat())).toEqual(new Set([true, false]));
  expect(hints).toMatchObject({
    brain_ask: [true, false, true, false],
    brain_capture: [false, false, false, false],
    brain_deepdive: [false, false, false, true],
    brain_update: [false, true, false, true],
  });

  const outside = new Folder().write({ "diary.md": "Private." });
  expect(await tool("brain_deepdive", { target: outside.root })).toEqual({
    isError: true,
    text: expect.stringContaining("outside"),
  });
  expect((await tool("brain_deepdive", { target: "README.md" })).isError).toBe(false);

  await expect(tool("brain_nothing")).rejects.toMatchObject({ code: -32602 });
  for (const uri of ["brain:///%zz", "https://example.com/a.md"])
    await expect(client.readResource({ uri })).rejects.toMatchObject({ code: -32602 });
});
