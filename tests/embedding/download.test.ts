import { createServer } from "node:http";
import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { embed } from "../../extensions/pi-brain/operations/embedding/embed.ts";
import { offerEmbedding } from "../../extensions/pi-brain/operations/embedding/state.ts";
import { Folder, makeHome, page, person } from "../support/home.ts";

let answer = { status: 200, body: "" };
const requests = [];
const hub = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(answer.status).end(answer.body);
});
await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
afterAll(() => hub.close());
const home = await makeHome({ "wiki/a.md": page("Kiln") });

let cache = new Folder();
beforeEach(() => {
  cache = new Folder();
  requests.length = 0;
  vi.stubEnv("XDG_CACHE_HOME", cache.root);
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}/`);
});

it("says what it would download, and downloads nothing without a yes", async () => {
  const asked = person(false);
  expect(await embed(home.context({ person: asked }))).toMatchObject({ exitCode: 2 });
  expect(asked.shown[0]).toMatch(/all-MiniLM-L6-v2 \(Apache-2.0, 24 MB\), from http:\/\/127.*onnxruntime-node/s);
  expect(asked.shown[0]).toContain(cache.root);
  await expect(embed(home.context())).rejects.toThrow("needs a person's yes");
  expect(home.cli("status").out).toContain("by words only, because the model is not downloaded");
  expect([requests, cache.snapshot()]).toEqual([[], {}]);
});

it.each([
  [{ status: 200, body: "something else" }, /does not have its pinned SHA-256/],
  [{ status: 503, body: "" }, /could not be fetched .*HTTP 503.*HF_ENDPOINT/],
])("keeps nothing from a hub that answers %j, and goes on by words", async (given, message) => {
  answer = given;
  await expect(embed(home.context({ person: person() }))).rejects.toThrow(message);
  expect(requests).toEqual([expect.stringMatching(/^\/Xenova\/all-MiniLM-L6-v2\/resolve\/[\da-f]{40}\/tokenizer.json$/)]);
  expect(Object.keys(cache.snapshot())).toEqual(["pi-brain/lock"]);
  expect(home.json("ask", "kiln").hits).toHaveLength(1);
});

it("is offered once", () => {
  expect([offerEmbedding("/brain:embed"), offerEmbedding("pi-brain embed")]).toEqual([
    expect.stringContaining("/brain:embed"),
    undefined,
  ]);
});
