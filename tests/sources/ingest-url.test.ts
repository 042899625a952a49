import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { isPrivateAddress } from "../../extensions/pi-brain/core/sources/addresses.ts";
import { ingest } from "../../extensions/pi-brain/operations/sources/ingest.ts";
import { pdf, serve } from "../support/documents.ts";
import { makeHome, person } from "../support/home.ts";

const HTML = { "content-type": "text/html" };
const article = (menu) =>
  `<html><head><title>Kiln care</title></head><body><nav>${menu}</nav><article><p>Brush the <a href="shelves">shelves</a>.</p></article></body></html>`;

async function setUp(handle, config = "") {
  const [home, server] = [await makeHome(), await serve(handle)];
  home.write({ "brain.config.yml": home.read("brain.config.yml") + config });
  const take = (path, more = {}) => ingest(home.context(more), { source: path.startsWith("/") ? server.url + path : path });
  return { home, server, take };
}

it("snapshots the article behind a redirect, and a changed menu adds nothing", async () => {
  const { home, server, take } = await setUp(({ url }, response) =>
    url === "/care"
      ? response.writeHead(301, { location: "/docs/care" }).end()
      : response.writeHead(200, { ...HTML, "content-encoding": "gzip" }).end(gzipSync(article(Math.random()))),
  );
  const [path] = (await take("/care#top")).data.added;
  expect(path).toMatch(/^sources\/web\/[\d-]{10}--127-0-0-1-\d+-care-\w{6}\.md$/);
  expect(home.read(path)).toContain(`source_url: ${server.url}/care\n`);
  expect(home.read(path)).toContain(`# Kiln care\n\nBrush the [shelves](${server.url}/docs/shelves).`);
  expect((await take("/care")).data.unchanged).toEqual([path]);
});

it("reads a PDF whatever its type, and never stores the URL's credentials", async () => {
  const { home, server, take } = await setUp((_, response) => response.end(pdf([["Cone ten."]])));
  await take(`${server.url.replace("//", "//ash:swordfish@")}/download?access_token=swordfish42`);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa("ash:swordfish")}`);
  expect(JSON.stringify(home.snapshot())).toContain("Cone ten.");
  expect(JSON.stringify(home.snapshot())).not.toContain("swordfish");
});

const ENDLESS = gzipSync(Buffer.alloc(51 * 1024 * 1024), { level: 1 });

it.each([
  ["a 404", (response) => response.writeHead(404, HTML).end(article("")), /404 Not Found/],
  ["silence", () => {}, /timed out after 0.3 s/],
  ["a stalled body", (response) => response.writeHead(200).write("Half"), /timed out/],
  [
    "a cut body",
    (response) => response.writeHead(200, { "content-length": 99 }).write("Half", () => response.destroy()),
    /failed/,
  ],
  ["a redirect loop", (response) => response.writeHead(302, { location: "/page" }).end(), /redirects more than/],
  ["a redirect to a file", (response) => response.writeHead(302, { location: "file:///notes.md" }).end(), /only http/],
  ["a redirect to .env", (response) => response.writeHead(302, { location: "/.env" }).end(), /key file/],
  ["a declared 60 MB", (response) => response.writeHead(200, { "content-length": 6e7 }).write("A"), /50 MB/],
  ["51 MB once unpacked", (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(ENDLESS), /50 MB/],
  ["a page built by scripts", (response) => response.writeHead(200, HTML).end("<div></div><script>go()</script>"), /scripts/],
])("refuses %s with its cause", async (_, answer, cause) => {
  const { home, take } = await setUp((_request, response) => answer(response), /timed/.test(cause) ? "fetch_timeout: 0.3\n" : "");
  const before = home.snapshot();
  await expect(take("/page")).rejects.toThrow(cause);
  expect(home.snapshot()).toEqual(before);
});

describe("a private address", () => {
  it("is any but a public one", () => {
    const hidden = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1";
    const disguised = "::ffff:127.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 2002:a00:1:: nonsense";
    expect(`${hidden} ${disguised}`.split(" ").filter((address) => !isPrivateAddress(address))).toEqual([]);
    expect("8.8.8.8 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808".split(" ").filter(isPrivateAddress)).toEqual([]);
  });

  it("gets no request from the agent without the person's yes, however it is spelled", async () => {
    const { server, take } = await setUp((_, response) => response.end("Inside"));
    for (const host of ["127.0.0.1", "localhost", "2130706433"]) {
      const url = server.url.replace("127.0.0.1", host);
      await expect(take(url, { actor: "agent" })).rejects.toThrow("needs a person's yes");
      await expect(take(url, { actor: "agent", person: person(false) })).rejects.toThrow("said no");
    }
    expect(server.requests).toEqual([]);
  });

  it("is asked about once a host, and again after a redirect to another", async () => {
    const inner = await serve((_, response) => response.end("Inside"));
    const { take } = await setUp(({ url }, response) =>
      response.writeHead(302, { location: url === "/a" ? "/b" : inner.url }).end(),
    );
    const once = person((asked) => asked === 1);
    await expect(take("/a", { actor: "agent", person: once })).rejects.toThrow("said no");
    expect(once.shown).toEqual([expect.any(String), expect.stringContaining(`redirects to ${inner.url}`)]);
    expect(inner.requests).toEqual([]);
    expect((await take("/a", { actor: "agent", person: person(true) })).data.added).toHaveLength(1);
  });
});
