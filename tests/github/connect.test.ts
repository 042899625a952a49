import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { rateLimitWait } from "../../extensions/pi-brain/core/github/limits.ts";
import { accessFrom } from "../../extensions/pi-brain/core/github/settings.ts";
import { connect } from "../../extensions/pi-brain/operations/github/connect.ts";
import { serve } from "../support/documents.ts";
import { serveGitHub } from "../support/github.ts";
import { Folder, makeHome } from "../support/home.ts";

const TOKEN = "made-up-access";

async function setUp(repos = ["kiln/shop"]) {
  const config = `org: kiln\nactive_repos: [site]\nconnectors:\n  github:\n    repos: ${JSON.stringify(repos)}\n`;
  const [home, github] = [await makeHome({ "brain.config.yml": config }), await serveGitHub({ token: TOKEN })];
  const pull = (more = {}) => connect(home.context({ env: github.env, now: () => new Date(2031, 3, 9), ...more }));
  const newestFirst = [];
  const pullNew = async () => {
    const { added } = (await pull()).data;
    newestFirst.unshift(...added);
    return added;
  };
  const added = async () => (await pullNew()).map((path) => path.replace(/^.*--|-\w{6}\.md$/g, "")).sort();
  const read = (name) => home.read(newestFirst.find((path) => path.slice(0, -10) === `sources/github/2031-04-09--${name}`));
  return { home, github, pull, added, read };
}

it("snapshots the repository, its issues and its pull requests with their discussion, and never the token", async () => {
  const { home, github, added, read } = await setUp();
  github.open("Mugs crack", { state: "closed", labels: [{ name: "bug" }], body: `Pasted ${TOKEN}\r\nDB_PASSWORD=swordfish` });
  for (const body of ["First", "Second", "Cool them slower"]) github.say("issues/1/comments", { body });
  github.open("Slow the cooling", { pull_request: { merged_at: "2031-04-10T00:00:00Z" }, user: null, body: null });
  github.say("pulls/2/comments", { body: "Why eight?", path: "kiln.ts", line: 3, diff_hunk: "+hours = 8" });
  github.say("pulls/2/reviews", { state: "APPROVED", body: "" });
  github.say("pulls/2/reviews", { state: "PENDING", body: "A private draft" });

  expect(await added()).toEqual(["kiln-shop", "kiln-shop-issue-1", "kiln-shop-pull-2"]);
  expect(read("kiln-shop")).toMatch(/source_kind: github.*owner: kiln\nrepo: shop.*The pottery shop.*glazed mugs/s);
  expect(read("kiln-shop-issue-1")).toMatch(/# Mugs crack \(kiln\/shop#1\).*closed.*bug.*First.*Second.*Cool them slower/s);
  expect(read("kiln-shop-pull-2")).toMatch(/merged.*on kiln\.ts:3.*hours = 8.*Why eight\?.*review: approved\n$/s);
  expect(JSON.stringify(home.snapshot()) + home.read(".brain/local/github-etags.json")).not.toMatch(/made-up-access|swordfish/);
  expect(home.json("tend").items).toHaveLength(1);
  expect(home.json("ask", "cool slower", "--kind", "source").hits[0].title).toBe("Mugs crack (kiln/shop#1)");
});

it("fetches only what changed, also in a fresh clone", async () => {
  const { home, github, pull, added, read } = await setUp();
  for (const title of ["One", "Two", "Three"]) github.say(`issues/${github.open(title)}/comments`, { body: "Seen" });
  await pull();
  const before = home.snapshot();
  github.drain();
  expect((await pull()).text).toBe("Pulled kiln/shop: nothing new.");
  expect(github.drain()).toEqual(["304 kiln/shop", "304 kiln/shop/readme", "200 kiln/shop/issues"]);
  expect(home.snapshot()).toEqual(before);

  github.repository.stargazers_count++;
  github.touch(2);
  github.say("issues/1/comments", { body: "Again" });
  expect(await added()).toEqual(["kiln-shop-issue-1"]);
  expect(read("kiln-shop-issue-1")).toMatch(/supersedes: .*issue-1-\w{6}\.md.*Seen.*Again/s);
  expect(github.drain()).not.toContain("200 kiln/shop/issues/3/comments");
  github.readme = "Now bowls too.";
  expect(await added()).toEqual(["kiln-shop"]);
  expect(read("kiln-shop")).toMatch(/pottery.*bowls/s);

  const clone = new Folder();
  clone.git("clone", "-q", home.commit().root, ".");
  github.drain();
  expect((await clone.cliAsync("connect", github.env)).out).toContain("nothing new");
  expect(github.drain()).toHaveLength(3);
  rmSync(home.path("sources/github"), { recursive: true });
  expect(await added()).toHaveLength(4);
});

it("keeps what arrived before a failure or a cancellation, and resumes without fetching it again", async () => {
  const { github, pull, added } = await setUp();
  for (let copy = 0; copy < 5; copy++) github.say(`issues/${github.open("Issue")}/comments`, { body: "Seen" });
  github.intercept = (_, url) => (url.searchParams.get("page") === "2" ? { status: 502 } : undefined);
  expect(await pull()).toMatchObject({ exitCode: 2, text: expect.stringContaining("502"), data: { added: { length: 3 } } });

  github.intercept = undefined;
  const cancel = new AbortController();
  const progress = (text) => text.includes("#2") && cancel.abort();
  expect((await pull({ signal: cancel.signal, progress })).text).toContain("Cancelled, with 1 new snapshot");
  github.drain();
  expect(await added()).toEqual(["kiln-shop-issue-1", "kiln-shop-issue-2"]);
  expect(github.drain().filter((line) => line.endsWith("comments"))).toHaveLength(2);
});

it("loses no issue that changes between two pages", async () => {
  const { github, added } = await setUp();
  for (let copy = 0; copy < 5; copy++) github.open("Issue");
  github.intercept = (_, url) => void (url.searchParams.get("page") === "2" && github.touch(1));
  const first = await added();
  github.intercept = undefined;
  expect([...first, ...(await added())]).toHaveLength(6);
});

it("never guesses an owner, and goes on past a missing repository or README", async () => {
  const { github, pull } = await setUp(["shop", "kiln/..", "kiln/gone", "kiln/shop"]);
  github.readme = "";
  const { data, exitCode } = await pull();
  expect(exitCode).toBe(2);
  expect(data.added).toHaveLength(1);
  expect(data.failures.map(({ repository, cause }) => `${repository}: ${cause}`).join()).toMatch(
    /^shop: No owner.*kiln\/\.\.: No owner.*kiln\/gone: GitHub answered 404/,
  );
  expect(github.drain()).toEqual(["404 kiln/gone", "200 kiln/shop", "404 kiln/shop/readme", "200 kiln/shop/issues"]);
});

it("follows a renamed repository", async () => {
  const { github, added } = await setUp(["kiln/old"]);
  github.open("Issue");
  github.intercept = ({ url }) =>
    url.includes("/old") ? { status: 301, headers: { location: url.replace("old", "shop") } } : undefined;
  expect(await added()).toEqual(["kiln-old", "kiln-old-issue-1"]);
});

describe("rate limits", () => {
  it("are read from the headers", () => {
    const wait = (status, headers, message = "") => rateLimitWait(status, new Headers(headers), message, new Date(1_000_000));
    expect(wait(429, { "retry-after": "7" })).toBe(7);
    expect(wait(403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030" })).toBe(30);
    expect(wait(403, {}, "You have exceeded a secondary rate limit")).toBeGreaterThanOrEqual(60);
    expect(wait(403, { "x-ratelimit-remaining": "9" }, "Resource not accessible")).toBeUndefined();
  });

  it("are waited out when short, and stop all requests when long", async () => {
    const { github, pull } = await setUp(["kiln/shop", "kiln/other"]);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 1790) };
    const answers = [{ status: 429, headers: { "retry-after": "1" } }, undefined, undefined, { status: 403, headers: spent }];
    github.intercept = () => answers.shift();
    expect((await pull()).text).toMatch(/1 new snapshot.*rate limit was reached\. Try again in 30 minutes/s);
    expect(github.drain()).toEqual(["429 kiln/shop", "200 kiln/shop", "200 kiln/shop/readme", "403 kiln/shop/issues"]);
  });
});

describe("the token", () => {
  it("goes only to an address from its own place", () => {
    const [own, other] = ["https://own.example/api/v3", "https://other.example"];
    const both = { GITHUB_TOKEN: "a", GITHUB_API_URL: `${own}/` };
    expect(accessFrom(both, { GITHUB_TOKEN: "b", GITHUB_API_URL: other })).toEqual({ token: "a", api: own });
    expect(accessFrom({ GITHUB_TOKEN: "", GITHUB_API_URL: other }, both)).toEqual({ token: "a", api: own });
    expect(accessFrom({}, {})).toEqual({ token: "", api: "https://api.github.com" });
    expect(() => accessFrom({ GITHUB_TOKEN: "a" }, { GITHUB_TOKEN: "b", GITHUB_API_URL: other })).toThrow("in one place");
    expect(() => accessFrom({ GITHUB_API_URL: other }, { GITHUB_TOKEN: "b" })).toThrow("in one place");
    expect(() => accessFrom({ ...both, GITHUB_API_URL: "http://own.example" }, {})).toThrow("https");
  });

  it("is read from .env as Windows saves it, and a wrong one is named", async () => {
    const { home, github, pull } = await setUp();
    home.write({ ".env": `\uFEFFGITHUB_TOKEN="${TOKEN}"\r\nexport GITHUB_API_URL=${github.env.GITHUB_API_URL}\r\n` });
    expect((await pull({ env: {} })).data.added).toHaveLength(1);
    expect((await pull({ env: { ...github.env, GITHUB_TOKEN: "wrong" } })).text).toContain("401 (Bad credentials)");
  });

  it("does not follow a Link header or a redirect to another host", async () => {
    const { github, pull } = await setUp();
    const other = await serve((_, response) => response.end("[]"));
    for (const answer of [
      { headers: { link: `<${other.url}>; rel="next"` }, body: [] },
      { status: 302, headers: { location: other.url } },
    ]) {
      github.intercept = (_, url) => (url.pathname.endsWith("/issues") ? answer : undefined);
      expect((await pull()).text).toContain("another host");
    }
    expect(other.requests).toEqual([]);
  });
});
