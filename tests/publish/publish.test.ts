import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { seal } from "../../extensions/pi-brain/core/approval/seal.ts";
import { formatPage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { launchChromium } from "../support/browser.ts";
import { approved, constraint, Folder, makeHome, page } from "../support/home.ts";
import { RICH } from "../support/rich-page.ts";
import { seriousFaults, watchForFaults } from "../support/tabs.ts";

const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>';
const GAS = "wiki/shop/adrs/газ #1.md";

/** Whatever says "hush" must not reach a site by default. */
const FILES = {
  [GAS]: approved(
    "Use <gas> & air",
    "Propane. ![[dot.svg]] ![[idea]] [[next|later]] %%hush%% <!-- hush --> (source: sources/doc/a.md)",
    {
      supersedes: "shop/adrs/wood",
      related: ["shop/adrs/hush-hush"],
    },
  ),
  "wiki/shop/adrs/wood.md": approved("Use wood", "Ash.", { status: "superseded", date: "2020-02-03" }),
  "wiki/shop/records/firing.md": approved("Firing", RICH, { kind: "record", status: "current", decided_by: "shop/adrs/wood" }),
  "wiki/org/constraints/smoke.md": constraint("No smoke", { globs: ["src/**"] }),
  "wiki/org/constraints/old.md": constraint("No bellows", { status: "retired" }),
  "wiki/shop/adrs/next.md": page("Hush draft", "hush [[wood]] ![[unseen.svg]]", { kind: "decision" }),
  "wiki/shop/adrs/hush-hush.md": page("Hush again", "", { kind: "decision" }),
  "wiki/shop/adrs/edited.md": approved("Edited", "So.").replace("So.", "hush"),
  "wiki/shop/adrs/claimed.md": page("Hush claim", "", { kind: "decision", status: "accepted" }),
  "wiki/shop/notes/idea.md": page("Hush note", "hush [[wood]]"),
  "wiki/shop/dot.svg": DOT,
  "wiki/shop/unseen.svg": "hush",
  "sources/doc/a.md": "# Hush source\n",
};

const publish = (home, site, ...more) => home.cli("publish", site.root, ...more);
const htmlIn = (site) => Object.keys(site.snapshot()).filter((path) => /^(?:wiki|sources|personal)\//.test(path));

test("by default a site holds the sealed pages and their images, and nothing else in any file", async () => {
  const [home, site] = [await makeHome(FILES), new Folder()];
  home.cli("capture", "hush inbox");
  home.write({ "brain.config.yml": home.read("brain.config.yml").replace("approvals: required", "approvals: warn") });
  const { code, out } = publish(home, site);
  expect(code).toBe(0);
  expect(out).toMatch(
    /^Published 5 pages and 1 image.*- wiki\/shop\/adrs\/wood\.md \[decision, superseded\].*Left out wiki\/shop\/adrs\/edited\.md: its seal is broken/s,
  );
  expect(Object.entries(site.snapshot()).flatMap(([path, text]) => (/hush/i.test(path + text) ? path : []))).toEqual([]);
  expect(site.read("rules.html")).toMatch(/^(?!.*No bellows).*No smoke.*src\/\*\*/s);
});

test("no comment and no unknown header key reaches a site, wherever it stands", async () => {
  const bodies = [
    "Text <!-- hush\n\n![](hush.svg) [[plain]]\n\nhush --> more",
    "<!-- hush <!-- hush -->",
    "- a\n  <!-- hush\n- hush\n  -->",
    "| a | b |\n|---|---|\n| <!-- hush | hush --> | c |",
    "<details>\n<!-- hush\n\nhush -->\n</details>",
    "![<!-- hush -->](none.png) [[none|a <!-- hush -->]]",
    "%%\n```\n%%\n\n%% hush %%",
    "%%\n```mermaid\n%% hush\nhush-->hush\n```\nhush [[plain]]\n%%",
    "- a ` b\n- %% hush %%\n- `c`",
    "<!-- 100%% -->\n\n%% hush %%",
  ];
  const fields = { kind: "decision", status: "accepted", confidence: "low" };
  const sealed = (body) => seal(formatPage(fields, body), { by: "Ada", at: "2031-04-09T10:00:00Z" });
  const texts = [
    ...bodies.map((body) => approved("Gas", `${body}\n\nStill shown.`)),
    ...["# Gas %%hush%%", "%% hush %%\n# Gas", `<!--\n${"hush\n".repeat(1000)}-->\n# Gas`].map((start) =>
      sealed(`${start}\n\nStill shown.\n\n<!-- hush\n\nhush`),
    ),
    approved("Gas", "Still shown.", { up: "[[hush]]", remark: "hush", updated: "hush", deciders: ["Bo"] }),
  ];
  const files = Object.fromEntries(texts.map((text, index) => [`wiki/shop/adrs/${index}.md`, text]));
  const home = await makeHome({ ...files, "wiki/shop/adrs/hush.svg": DOT, "wiki/shop/adrs/plain.md": approved("Plain") });
  const site = new Folder();
  expect(home.json("publish", site.root).pages.filter(({ title }) => title === "Gas")).toHaveLength(texts.length);
  expect(Object.entries(site.snapshot()).flatMap(([path, text]) => (/hush/i.test(path + text) ? path : []))).toEqual([]);
  for (const index of texts.keys()) expect(site.read(`wiki/shop/adrs/${index}.html`)).toContain("Still shown.");
  expect(site.read(`wiki/shop/adrs/${texts.length - 1}.html`)).toContain("<dd>Bo</dd>");
  expect(site.read("wiki/shop/adrs/plain.html")).not.toContain("Backlinks");
});

test("titles and people read as words, while code and patterns stay letter for letter", async () => {
  const fields = { deciders: ["[[people/ann|Ann]]", "[Bo](mailto:bo@example.com)"], forbid: "[ab](c)" };
  const home = await makeHome({ "wiki/org/constraints/a.md": constraint("**Never** edit `db/**` of [[Shop]]", fields) });
  const site = new Folder();
  publish(home, site);
  expect(site.read("index.html")).toMatch(/>Never edit db\/\*\* of Shop<.*· Ann · Bo ·/);
  expect(site.read("wiki/org/constraints/a.html")).toMatch(/<dd>Ann, Bo<\/dd>.*<dd>\[ab\]\(c\)<\/dd>/);
});

test("--include adds by name, --scope narrows, and a new run takes back what is no longer asked for", async () => {
  const personal = await makeHome({ "wiki/personal/notes/mine.md": page("Mine") });
  const [home, site] = [await makeHome(FILES), new Folder()];
  home.cli("capture", "hush inbox");
  publish(home, site, "--include", "sources,inbox,personal", "--include", "shop/notes/idea", {
    PI_BRAIN_PERSONAL: personal.root,
  });
  expect(htmlIn(site)).toEqual(
    expect.arrayContaining([
      "sources/doc/a.html",
      "wiki/_state/inbox.html",
      "personal/wiki/personal/notes/mine.html",
      "wiki/shop/notes/idea.html",
    ]),
  );
  expect(site.read("wiki/shop/notes/idea.html")).toContain("Not approved");
  expect(site.has("wiki/shop/adrs/next.html")).toBe(false);
  site.write({ CNAME: "decisions.example.com" });
  expect(home.json("publish", site.root, "--scope", "org").pages.map(({ title }) => title)).toEqual(["No bellows", "No smoke"]);
  expect([htmlIn(site).length, site.has("wiki/shop"), site.has("assets/math"), site.has("CNAME")]).toEqual([
    2,
    false,
    false,
    true,
  ]);
  expect(publish(home, site, "--scope", "shpo")).toMatchObject({ code: 2, err: expect.stringContaining('no scope "shpo"') });
  expect(publish(home, site, "--include", "everything")).toMatchObject({
    code: 2,
    err: expect.stringContaining("drafts, notes"),
  });
});

test("it never overwrites what it did not make", async () => {
  const home = await makeHome({ [GAS]: FILES[GAS] });
  const [foreign, site] = [new Folder().write({ "index.html": "Ours" }), new Folder()];
  publish(home, site);
  site.write({ "wiki/shop/adrs/wood.html": "Ours" });
  home.write({ "wiki/shop/adrs/wood.md": approved("Use wood") });
  const linked = new Folder().write({ ".pi-brain-site.json": '{"files": ["away/index.html"]}' });
  symlinkSync(foreign.root, linked.path("away"));
  const before = [foreign, site, home].map((folder) => folder.snapshot());
  for (const dir of [foreign.root, foreign.path("index.html"), site.root, linked.root, ".", "wiki/site"])
    expect(home.cli("publish", dir).code, dir).toBe(2);
  expect([foreign, site, home].map((folder) => folder.snapshot())).toEqual(before);
});

test("a site works under any path of a plain host, on a phone, and from a disk", async () => {
  const [home, site] = [await makeHome(FILES), new Folder()];
  publish(home, site);
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const host = createServer(({ url }, response) => {
    const path = decodeURIComponent(url).replace(/^\/team\/decisions\//, "");
    if (!site.has(path)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(path)] ?? "font/woff2" }).end(readFileSync(site.path(path)));
  }).listen(0, "127.0.0.1");
  await once(host, "listening");
  const browser = await launchChromium(["--disable-3d-apis"]);
  onTestFinished(() => browser.close().then(() => host.close()));
  const root = `http://127.0.0.1:${host.address().port}/team/decisions/`;
  const tab = watchForFaults(await browser.newPage({ viewport: { width: 375, height: 700 } }));
  const astray = [];
  tab.on("response", (response) => (response.ok() && response.url().startsWith(root)) || astray.push(response.url()));
  const follow = (name) => tab.getByRole("link", { name }).first().click();
  const isSound = async () =>
    expect([await seriousFaults(tab), await tab.evaluate(() => document.documentElement.scrollWidth)]).toEqual([[], 375]);

  await tab.goto(`${root}index.html`);
  await isSound();
  await tab.getByLabel("Filter by status").selectOption("superseded");
  expect(await tab.locator(".log .title:visible").allInnerTexts()).toEqual(["Use wood"]);
  await follow("Use wood");
  await tab.getByText("Sealed by Test Author").waitFor();
  await tab.locator(".banner").getByRole("link", { name: "Use <gas> & air" }).click();
  await expect.poll(() => tab.getByAltText("dot.svg").evaluate((image) => image.naturalWidth)).toBe(8);
  await follow("Use wood");
  await tab.locator("section", { hasText: "From pitch to record" }).getByRole("link", { name: "Firing" }).click();
  for (const drawn of [".diagram svg", ".katex .mfrac", ".hljs-keyword"]) await tab.locator(drawn).first().waitFor();
  await isSound();
  await follow("Rules");
  await tab.getByText("The rule is: No smoke.").waitFor();
  await isSound();
  expect(astray).toEqual([]);

  await tab.goto(`file://${site.path("pages.html")}`);
  await tab.getByRole("searchbox").fill("propa");
  await tab.locator(".results mark", { hasText: "Propane" }).waitFor();
  await isSound();
  await follow("Use <gas>");
  await tab.getByRole("heading", { name: "Use <gas> & air" }).waitFor();
});
