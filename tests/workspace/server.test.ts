import { once } from "node:events";
import { chmodSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { unpackNodes } from "../../extensions/pi-brain/core/workspace/packing.ts";
import { Workspace } from "../../extensions/pi-brain/operations/workspace/workspace.ts";
import { ACTIONS, QUERIES } from "../../extensions/pi-brain/web/routes.ts";
import { startServer } from "../../extensions/pi-brain/web/server.ts";
import { startView } from "../support/browser.ts";
import { approved, constraint, Folder, makeHome, makeProject, makeRepository, page } from "../support/home.ts";

const NOTE = "wiki/org/notes/kiln.md";
const DRAFT = "wiki/org/adrs/gas.md";
const draft = (body = "Fire with gas.") => page("Gas", `## Decision\n\n${body}`, { kind: "decision" });

/** A client that has exchanged the token, and may send any header. */
async function connect(url) {
  const { origin, port } = new URL(url);
  const open = async (path, { method = "GET", headers = {}, body } = {}) =>
    (await once(request({ host: "127.0.0.1", port, path, method, headers, agent: false }).end(body), "response"))[0];
  const raw = async (path, options) => {
    const response = await open(path, options);
    const text = Buffer.concat(await response.toArray()).toString();
    return {
      status: response.statusCode,
      headers: response.headers,
      text,
      ...(text.startsWith("{") && { json: JSON.parse(text) }),
    };
  };
  const exchange = await raw(url.slice(origin.length));
  const cookie = exchange.headers["set-cookie"][0].split(";")[0];
  const keys = { cookie, authorization: `Bearer ${exchange.headers.location.split("=")[1]}` };
  const get = (name, id = "") => raw(`/api/${name}?id=${encodeURIComponent(id)}`, { headers: keys });
  const post = (name, fields, headers = { ...keys, origin }) =>
    raw(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(fields) });
  const read = async (name, id) => JSON.parse((await get(name, id)).text);
  const nodes = async () => (await read("listing")).parts.flatMap(unpackNodes);
  return { origin, port, cookie, keys, nodes, exchange, open, raw, get, post, read };
}

async function serve(folder, env) {
  const view = await startView(folder, env);
  onTestFinished(view.stop);
  return { ...view, ...(await connect(view.url)) };
}

describe("guards", () => {
  test("a 256-bit token on loopback buys a strict cookie, and nothing is served without it", async () => {
    const { url, exchange, raw, cookie } = await serve(await makeHome());
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{64}$/);
    expect(exchange).toMatchObject({ status: 302, headers: { location: expect.stringMatching(/^\/\?key=[\da-f]{64}$/) } });
    expect(exchange.headers["set-cookie"][0]).toMatch(/; HttpOnly; SameSite=Strict/);
    const token = url.slice(-64);
    for (const path of [
      "/",
      "/?token=",
      `/?token=${token.slice(1)}`,
      `/?token=${"0".repeat(64)}`,
      "/main.js",
      "/api/events",
      `/api/listing?token=${token}`,
    ])
      expect((await raw(path)).status, path).toBe(401);
    expect((await raw("/", { headers: { cookie: `${cookie}0` } })).status).toBe(401);
    expect((await raw("/", { headers: { cookie: `other=1; ${cookie}` } })).status).toBe(200);
  });

  test("the cookie, which every other port receives, opens only the empty shell", async () => {
    const home = await makeHome({ [DRAFT]: draft(), "wiki/org/dot.png": "dot" });
    const { raw, post, read, cookie, keys, origin } = await serve(home);
    const confirmed = (await read("preview", DRAFT)).question.digest;
    const image = (await read("page", "wiki/org/dot.png")).body;
    const imageKey = new URL(image, origin).searchParams.get("key");
    for (const name of [...Object.keys(QUERIES), "events"]) {
      for (const headers of [{ cookie }, { cookie, authorization: `Bearer ${imageKey}` }, { authorization: keys.authorization }])
        expect((await raw(`/api/${name}?id=${DRAFT}&key=${imageKey}`, { headers })).status, name).toBe(401);
    }
    for (const name of Object.keys(ACTIONS))
      expect((await post(name, { id: DRAFT, confirmed }, { cookie, origin })).status).toBe(401);
    expect((await raw("/api/image?id=wiki/org/dot.png", { headers: { cookie } })).status).toBe(401);
    expect((await raw(image, { headers: { cookie } })).text).toBe("dot");
    const shell = await raw("/", { headers: { cookie } });
    expect(JSON.stringify(shell)).not.toMatch(new RegExp(`Kilnworks|${keys.authorization.slice(7)}|${imageKey}`));
    expect(home.read(DRAFT)).toBe(draft());
  });

  test("Host must be its own, Origin must match when present, and a change needs one", async () => {
    const home = await makeHome({ [NOTE]: page("Kiln") });
    const { raw, post, read, keys, port, origin } = await serve(home);
    const status = async (headers) => (await raw("/api/listing", { headers: { ...keys, ...headers } })).status;
    expect(await status({ host: `localhost:${port}` })).toBe(200);
    for (const host of [`rebound.example:${port}`, "127.0.0.1", `127.0.0.1:${port}.example`])
      expect(await status({ host })).toBe(403);
    expect(await status({ origin })).toBe(200);
    const removal = { id: NOTE, revision: (await read("draft", NOTE)).revision };
    for (const other of ["null", "http://other.example", "http://127.0.0.1:1"]) {
      expect(await status({ origin: other })).toBe(403);
      expect((await post("delete", removal, { ...keys, origin: other })).status).toBe(403);
    }
    expect((await post("delete", removal, { ...keys })).status).toBe(403);
    expect((await post("delete", removal, { origin })).status).toBe(401);
    expect((await raw(`/api/delete?id=${NOTE}`, { headers: { ...keys } })).status).toBe(404);
    expect(home.has(NOTE)).toBe(true);
  });

  test("the policy allows only a fresh nonce, and no response has CORS headers", async () => {
    const { raw, keys, origin } = await serve(await makeHome());
    const [first, second] = [await raw("/", { headers: { ...keys } }), await raw("/", { headers: { ...keys } })];
    const policy = first.headers["content-security-policy"];
    expect(policy).toMatch(/^default-src 'none'; /);
    expect(policy).not.toMatch(/unsafe|https?:|\*|data:|blob:/);
    expect(first.text).toContain(`nonce="${/script-src 'nonce-(\w+)'/.exec(policy)[1]}"`);
    expect(second.headers["content-security-policy"]).not.toBe(policy);
    for (const { headers } of [
      first,
      await raw("/api/save", { method: "OPTIONS", headers: { ...keys, origin } }),
      await raw("/x"),
    ]) {
      expect(Object.keys(headers).join()).not.toContain("access-control");
      expect(headers["content-security-policy"]).toContain("default-src 'none'");
    }
  });

  test("no route reads outside the home or the repository, or serves a secret", async () => {
    const outside = new Folder().write({ "secret.md": "# Swordfish", "secret.png": "swordfish" });
    const { home, repository } = await makeProject(
      { ".env": "A=swordfish", "sources/prod.env": "A=swordfish", "wiki/org/.env": "A=swordfish" },
      { ".env": "A=swordfish", "api/.env.local": "A=swordfish", ".gitignore": "ignored.txt", "src/a.ts": "export {};" },
    );
    repository.write({ "ignored.txt": "swordfish" });
    symlinkSync(outside.path("secret.md"), home.path("wiki/org/out.md"));
    symlinkSync(outside.path("secret.png"), home.path("wiki/org/out.png"));
    symlinkSync(outside.root, home.path("wiki/away"));
    symlinkSync(home.path(".env"), home.path("wiki/org/env.md"));
    symlinkSync(repository.path(".env"), repository.path("src/env.ts"));
    const { get, post, raw, keys } = await serve(repository);

    const up = `../${outside.root.split("/").at(-1)}/secret.md`;
    const inHome = [
      ".env",
      "sources/prod.env",
      "wiki/org/.env",
      "wiki/../.env",
      "wiki/org/out.md",
      "wiki/org/out.png",
      "wiki/away/secret.md",
      "wiki/org/env.md",
    ];
    const inRepository = [".env", "api/.env.local", "ignored.txt", "src/env.ts", ".git/config", up].map(
      (path) => `repo/shop/${path}`,
    );
    for (const id of [...inHome, ...inRepository, up, outside.path("secret.md"), "wiki/a\0.md", "personal/../.env"]) {
      for (const route of ["page", "draft", "image", "preview"]) {
        const { status, text } = await get(route, id);
        expect([400, 404], `${route} ${id}`).toContain(status);
        expect(text).not.toMatch(/swordfish/i);
      }
      expect((await post("save", { id, text: page("Over") })).status, id).toBeGreaterThanOrEqual(400);
    }
    expect((await get("search", "swordfish")).text).toBe("[]");
    expect((await get("listing")).text).not.toContain(".env");
    for (const path of ["/.env", "/../package.json", "//", "/api/constructor"])
      expect((await raw(path, { headers: { ...keys } })).status).toBe(404);
    expect((await get("page", "repo/shop/src/a.ts")).json.body).toBe("export {};");
    expect(outside.read("secret.md")).toBe("# Swordfish");
  });

  test("serves no file that ingest would refuse as a secret", async () => {
    const secrets = ["infra/terraform.tfstate", "config/credentials.json", ".pgpass"];
    const { repository } = await makeProject({}, Object.fromEntries(secrets.map((path) => [path, "swordfish"])));
    const { get } = await serve(repository);
    for (const path of secrets) expect((await get("page", `repo/shop/${path}`)).status, path).toBe(404);
    expect((await get("listing")).text).not.toMatch(/tfstate|credentials|pgpass/);
  });

  test("under an agent's shell it shows everything and changes nothing", async () => {
    const home = await makeHome({ [DRAFT]: draft() });
    const before = home.snapshot();
    const { readOnly, read, post } = await serve(home, { AI_AGENT: "pi", EDITOR: "touch opened" });
    const { question } = await read("preview", DRAFT);
    const fields = {
      id: DRAFT,
      confirmed: question.digest,
      text: "x",
      to: "wiki/org/x.md",
      undo: "0",
      ...(await read("draft", DRAFT)),
    };
    for (const name of Object.keys(ACTIONS))
      expect(await post(name, fields)).toMatchObject({ status: 403, json: { error: expect.stringContaining("read-only") } });
    expect(readOnly).toBe(true);
    expect(home.snapshot()).toEqual(before);
  });

  test("an agent's shell gets no address unless it asks for one", async () => {
    const { code, all } = (await makeHome()).cli("view", { AI_AGENT: "pi", BROWSER: "false" });
    expect([code, all]).toEqual([2, expect.stringContaining("--no-open")]);
    expect(all).not.toContain("token=");
  });

  test("the address on a browser's command line, which any process can list, works once", async () => {
    const server = await startServer({ workspace: new Workspace((await makeHome()).context()), openEditor: async () => {} });
    onTestFinished(server.stop);
    const { launchUrl, url } = server;
    const status = async (address) => (await fetch(address, { redirect: "manual" })).status;
    expect([await status(launchUrl), await status(launchUrl), await status(server.launchUrl)]).toEqual([302, 401, 302]);
    expect([await status(url), await status(url)]).toEqual([302, 302]);
  });

  test("it stops after 30 minutes without a client, and never while a tab is open", async () => {
    const workspace = new Workspace((await makeHome()).context());
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const server = await startServer({ workspace, openEditor: async () => {} });
    onTestFinished(server.stop);
    const { open, keys, raw } = await connect(server.url);
    const events = await open("/api/events", { headers: { ...keys } });
    vi.advanceTimersByTime(120 * 60_000);
    expect(server.isRunning).toBe(true);
    events.destroy();
    // A request without the cookie is no client.
    while (vi.getTimerCount() === 0) await raw("/");
    vi.advanceTimersByTime(29 * 60_000);
    expect((await raw("/")).status).toBe(401);
    vi.advanceTimersByTime(60_000);
    expect(server.isRunning).toBe(false);
  });

  test("a malformed request is refused with its cause", async () => {
    const { raw, post, keys, origin } = await serve(await makeHome());
    expect((await raw("/api/save", { method: "POST", headers: { ...keys, origin }, body: "{" })).json.error).toContain("JSON");
    expect(await post("save", { id: 7, text: "x" })).toMatchObject({
      status: 400,
      json: { error: "The id must be text, not 7." },
    });
    expect((await post("save", {}, { ...keys, origin, "content-length": "99000000" })).status).toBe(413);
  });
});

describe("operations", () => {
  test("a yes holds only for the text that was shown", async () => {
    const home = await makeHome({ [DRAFT]: draft() });
    const { read, post } = await serve(home);
    const { question } = await read("preview", DRAFT);
    home.write({ [DRAFT]: draft("Fire with coal.") });
    const again = await post("accept", { id: DRAFT, confirmed: question.digest });
    expect(again).toMatchObject({ status: 428, json: { question: { body: expect.stringContaining("coal") } } });
    expect(home.read(DRAFT)).toBe(draft("Fire with coal."));
    expect((await post("accept", { id: DRAFT, confirmed: again.json.question.digest })).status).toBe(200);
    expect((await read("page", DRAFT)).seal).toMatch(/^Sealed by Test Author/);
  });

  test("the constraints come before the page, so that all below its name is what is sealed", async () => {
    const home = await makeHome({ [DRAFT]: draft(), "wiki/org/constraints/smoke.md": constraint("No smoke") });
    const { read, post } = await serve(home);
    const { question } = await read("preview", DRAFT);
    const [advice, shown] = question.body.split(`=== ${DRAFT}\n`);
    expect(advice).toContain("must: No smoke");
    await post("accept", { id: DRAFT, confirmed: question.digest });
    expect(
      home
        .read(DRAFT)
        .replace(/^approved:.*\n(?: .*\n)*/m, "")
        .trim(),
    ).toBe(shown);
  });

  test("a draft is kept as typed, for its owner alone, out of git and hidden from an agent's server", async () => {
    const home = await makeHome({ [NOTE]: page("Kiln") });
    const { read, post } = await serve(home);
    const typed = { id: NOTE, tab: "a1", at: 5, text: "Mine.\nKILN_PASSWORD=x9Tq2LmV8rZp\n", revision: "abc", base: "Old" };
    await post("keep", typed);
    expect(await read("drafts")).toEqual([typed]);
    expect(statSync(home.path(`.brain/local/drafts/a1/${NOTE}`)).mode & 0o777).toBe(0o600);
    expect(home.run("git", ["status", "--porcelain", "-uall"]).out).not.toContain("drafts");
    const agent = await serve(home, { AI_AGENT: "pi" });
    expect(await agent.read("drafts")).toEqual([]);
    expect((await post("keep", { id: "wiki/../../a.md", text: "x" })).status).toBe(404);
    expect((await post("keep", { ...typed, tab: "../.." })).status).toBe(400);
    await post("discard", typed);
    // A request that was overtaken does not bring the draft back.
    await post("keep", { ...typed, at: 4 });
    expect([await read("drafts"), await agent.read("trash")]).toEqual([[], []]);
    expect(await read("trash")).toMatchObject([{ id: NOTE, draft: { text: typed.text } }]);
  });

  test("a draft of the first release opens, and goes when it is saved", async () => {
    const home = await makeHome({ [NOTE]: page("Kiln") });
    const { read, post } = await serve(home);
    const { revision } = await read("draft", NOTE);
    home.write({ [`.brain/local/drafts/${NOTE}`]: `${page("Kiln", "Mine.")}\n${revision}` });
    const [{ text }] = await read("drafts");
    await post("save", { id: NOTE, text, revision, tab: "a1", replacesId: NOTE });
    expect([home.read(NOTE), home.has(`.brain/local/drafts/${NOTE}`)]).toEqual([page("Kiln", "Mine."), false]);
  });

  test("no refusal is in the system's or the API's own words", async () => {
    const { post, get } = await serve(await makeHome({ [NOTE]: page("Kiln") }));
    const long = "x".repeat(300);
    for (const answer of [
      await post("rename", { id: NOTE, to: " " }),
      await post("rename", { id: NOTE, to: long }),
      await post("rename", { id: NOTE, to: `${NOTE}/inner.md` }),
      await post("create", { kind: "note" }),
      await post("capture", {}),
      await post("reject", { id: NOTE }),
      await post("save", { id: NOTE, text: "", revision: (await get("draft", NOTE)).json.revision }),
      await get("page", `wiki/${long}.md`),
    ])
      expect(answer.json.error).not.toMatch(/Missing the|\bE[A-Z]{4,}|went wrong|Usage/);
  });

  test("provenance comes from the author, the suggestion flag or the seal, and is silent without them", async () => {
    const rows = [
      [page("A", "", { kind: "decision", author: "Test Author" }), "human", "written by Test Author"],
      [approved("B", "So.", { author: "pi-brain-agent" }), "agent", "written by an agent (pi-brain-agent)"],
      [page("C", "", { kind: "decision", ai_suggestion: true }), "agent", "written by an agent"],
      [approved("D"), "sealed", ""],
      [draft(), "unrecorded", ""],
    ];
    const { read, nodes: list } = await serve(
      await makeHome(Object.fromEntries(rows.map(([text], n) => [`wiki/org/adrs/${n}.md`, text]))),
    );
    const nodes = await list();
    for (const [n, [, provenance, origin]] of rows.entries()) {
      const id = `wiki/org/adrs/${n}.md`;
      expect([nodes.find((node) => node.id === id).provenance, (await read("page", id)).origin]).toEqual([provenance, origin]);
    }
  });

  test("a request that was left in the inbox is shown as a diff, and granted by a yes", async () => {
    const home = await makeHome({ [DRAFT]: approved("Gas") });
    home.cli("deliver", DRAFT, { AI_AGENT: "pi" });
    const { read, post } = await serve(home);
    const [{ id, about }] = (await read("queue")).inbox;
    const { question } = (await post("grant", { id })).json;
    expect([about, question.body]).toEqual([DRAFT, expect.stringContaining("+status: delivered")]);
    await post("grant", { id, confirmed: question.digest });
    expect(await read("page", DRAFT)).toMatchObject({ status: "delivered", standing: "approved" });
    expect((await read("queue")).inbox).toEqual([]);
  });

  test("a save cannot slip past approval, break a header, store a secret or touch a source", async () => {
    const files = { [DRAFT]: draft(), "wiki/org/adrs/clay.md": approved("Clay"), "sources/doc/a.md": "# A\n" };
    const home = await makeHome(files);
    const { read, post } = await serve(home);
    const save = async (id, change, answer) => {
      const { text, revision } = await read("draft", id);
      return post("save", { id, revision, text: change(text), ...answer });
    };
    expect((await save(DRAFT, (text) => text.replace("draft", "accepted"))).status).toBe(428);
    expect((await save("wiki/org/adrs/clay.md", (text) => text.replace("accepted", "draft"))).status).toBe(428);
    expect((await save(DRAFT, (text) => text.replace("kind:", "title: Kiln: v2\nkind:"))).json.error).toContain("Line 2");
    expect((await post("save", { id: "sources/doc/a.md", text: "x" })).json.error).toContain("read-only");
    const removal = { id: "wiki/org/adrs/clay.md", revision: (await read("draft", "wiki/org/adrs/clay.md")).revision };
    expect((await post("delete", removal)).json.error).toContain("is approved");
    expect(home.snapshot()).toMatchObject(files);

    const withSecret = (text) => `${text}export KILN_PASSWORD=x9Tq2LmV8rZp\n`;
    expect((await save(DRAFT, withSecret)).json.question).toMatchObject({
      aboutSecrets: true,
      body: expect.stringContaining("line 12"),
    });
    expect((await save(DRAFT, withSecret, { secrets: "redact" })).json.message).toMatch(/redacted/i);
    expect(home.read(DRAFT)).not.toContain("x9Tq2LmV8rZp");
  });

  test("the rail has the way from pitch to record, mentions, and what governs code", async () => {
    const { repository } = await makeProject(
      {
        "wiki/shop/pitches/fast.md": page("Faster carts", "", { kind: "pitch" }),
        "wiki/shop/adrs/cache.md": approved("Cache the cart", "From [[fast]]. See [[other]].", {
          tags: ["Speed"],
          sources: ["wiki/shop/pitches/fast.md"],
        }),
        "wiki/shop/pitches/gifts.md": page("Gift cards", "Needs [[cart]].", { kind: "pitch" }),
        "wiki/shop/adrs/maybe.md": page("Maybe", "", { kind: "decision", authorizes: ["src/**"] }),
        "wiki/shop/adrs/other.md": approved("Other"),
        "wiki/shop/records/cart.md": approved("Cart", "So.", {
          kind: "record",
          status: "current",
          decided_by: "shop/adrs/cache",
          implemented_in: ["src/cart.ts"],
        }),
        "wiki/shop/constraints/money.md": constraint("No floats", { globs: ["src/**"] }),
        "wiki/shop/notes/idea.md": page("Idea", "We could cache the cart for longer."),
      },
      { "src/cart.ts": "export {};", "README.md": "# Shop" },
    );
    const { read } = await serve(repository);
    const rail = async (id) =>
      Object.fromEntries(
        [...(await read("rail", id)), ...(await read("governed", id))].map(({ title, entries }) => [
          title,
          entries.map((entry) => entry.title),
        ]),
      );
    expect(await rail("wiki/shop/adrs/cache.md")).toEqual({
      "From pitch to record": ["Faster carts", "Cache the cart", "Cart"],
      Links: ["Faster carts", "Other"],
      Backlinks: ["Cart"],
      Governs: ["src/cart.ts"],
      Tags: ["#speed"],
      Mentions: ["Idea"],
    });
    expect((await rail("wiki/shop/records/cart.md"))["From pitch to record"]).toEqual(["Faster carts", "Cache the cart", "Cart"]);
    expect(await rail("wiki/shop/adrs/maybe.md")).toEqual({});
    expect((await rail("repo/shop/src/cart.ts"))["Governed by"]).toEqual(["Cart", "No floats", "Cache the cart"]);
    expect((await rail("wiki/shop/constraints/money.md")).Governs).toEqual(["src/cart.ts"]);
  });

  test("every mention counts, however many pages also link", async () => {
    const notes = (name, body) =>
      Array.from({ length: 20 }, (_, n) => [`wiki/org/notes/${name}-${n}.md`, page(`${name} ${n}`, body)]);
    const files = [...notes("links", "Blue kiln, blue kiln: [[kiln]]"), ...notes("names", "Near the blue kiln.")];
    const { read } = await serve(await makeHome({ [NOTE]: page("Blue kiln"), ...Object.fromEntries(files) }));
    expect((await read("rail", NOTE)).map(({ title, total }) => `${title} ${total}`)).toEqual(["Backlinks 20", "Mentions 20"]);
  });

  test("without a team's home it shows the personal brain and the repository's index", async () => {
    const personal = await makeHome({ "wiki/personal/notes/a.md": page("Mine", "", { source: "agent" }) });
    const repository = makeRepository({ "src/a.ts": "export {};" });
    repository.cli("scan");
    const nodes = await (await serve(repository, { PI_BRAIN_PERSONAL: personal.root })).nodes();
    expect(nodes).toMatchObject([{ id: "personal/wiki/personal/notes/a.md", provenance: "agent" }, { title: "a.ts" }]);
    const overview = await (await serve(repository)).read("page", nodes[1].id.replace("/src/a.ts", ""));
    expect(overview).toMatchObject({ status: "fresh", body: expect.stringContaining("TypeScript") });
    expect(new Folder().cli("view", "--no-open")).toMatchObject({ code: 2, err: expect.stringContaining("No brain home") });
  });

  test("a file's name reaches $EDITOR as it is, and a missing editor is explained", async () => {
    const id = 'wiki/org/notes/a $(touch b) "c".md';
    const home = await makeHome({ [id]: page("Odd"), editor: '#!/bin/sh\nprintf %s "$2" > opened' });
    chmodSync(home.path("editor"), 0o755);
    expect((await (await serve(home, { EDITOR: "./editor --wait" })).post("editor", { id })).status).toBe(200);
    await expect.poll(() => home.has("opened") && home.read("opened")).toBe(home.path(id));
    expect((await (await serve(home)).post("editor", { id })).json.error).toContain("Set EDITOR");
    expect((await (await serve(home, { EDITOR: "vim" })).post("editor", { id })).json.error).toContain("needs a terminal");
  });
});
