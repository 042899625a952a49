import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, startView } from "../support/browser.ts";
import { approved, constraint, Folder, makeHome, makeProject, PACKAGE, page } from "../support/home.ts";
import { opener } from "../support/tabs.ts";

const NOTE = "wiki/org/notes/kiln.md";
const ADR = "wiki/org/adrs/gas.md";

// Software WebGL is slow, so only the graph's own test has it. Every other test shows that the rest works without.
const open = opener(await launchChromium(["--disable-3d-apis"]));

test("tree, wikilinks, citations, rail and Back all move one selection, which is in the address", async () => {
  const { repository } = await makeProject(
    {
      "wiki/shop/notes/печь 1.md": page(
        "Печь",
        "See [[gas#Why not|the decision]], [[nowhere]] (source: `sources/doc/manual.md`).",
      ),
      "wiki/shop/adrs/gas.md": approved("Use gas", `${"Text.\n\n".repeat(80)}## Why not\n\nSoot.`, { authorizes: ["src/**"] }),
      "sources/doc/manual.md": "# Manual\n",
    },
    { "src/burner.ts": "export const flame = 1;\n" },
  );
  const tab = await open(repository);
  await tab.getByRole("treeitem", { name: /^notes/ }).click();
  await tab.getByRole("treeitem", { name: "Печь" }).click();
  expect(await tab.main.getByRole("link", { name: "nowhere" }).getAttribute("class")).toBe("ghost");
  await tab.main.getByRole("link", { name: "sources/doc/manual.md" }).click();
  await tab.shows("Manual");
  expect(await tab.button("Edit").count()).toBe(0);
  await tab.goBack();
  await tab.main.getByRole("link", { name: "the decision" }).click();
  await tab.shows("Use gas");
  expect(tab.url()).toMatch(/\d\/#\/wiki\/shop\/adrs\/gas\.md#why-not$/);
  await expect.poll(() => tab.main.evaluate((element) => element.scrollTop)).toBeGreaterThan(1000);
  expect(await tab.getByLabel("Standing").innerText()).toMatch(
    /accepted\s+Sealed by Test Author, 2031-04-09\s+medium confidence/,
  );
  expect(await tab.getByRole("treeitem", { selected: true }).innerText()).toBe("Use gas");

  await tab.getByRole("region", { name: "Governs" }).getByRole("link").click();
  await tab.main.getByText("export const flame").waitFor();
  await tab.getByRole("region", { name: "Governed by" }).getByRole("link", { name: "Use gas" }).click();
  await tab.getByRole("region", { name: "Backlinks" }).getByRole("link", { name: "Печь" }).click();
  await tab.reload();
  await tab.shows("Печь");
  await tab.getByText("The graph needs WebGL").waitFor();
});

test("it can be driven by keys alone", async () => {
  const { repository } = await makeProject(
    { [NOTE]: page("Kiln", "The thermocouple drifts.", { source: "agent" }), [ADR]: approved("Use gas") },
    { "src/burner.ts": "" },
  );
  const tab = await open(repository);
  const { keyboard } = tab;
  await keyboard.press("Control+k");
  await tab.getByRole("combobox", { name: "Search" }).fill("thermocouples");
  await tab.getByRole("option", { name: /Kiln.*The thermocouple drifts/s }).waitFor();
  await tab.getByRole("combobox", { name: "Search" }).fill("burn");
  await keyboard.press("Enter");
  await tab.shows("burner.ts");
  await tab.hasFocus("page");

  await keyboard.press("/");
  await keyboard.type("gas");
  await expect.poll(() => tab.locator(".row:not(.folder)").allInnerTexts()).toEqual(["Use gas"]);
  await keyboard.press("ArrowDown");
  await keyboard.press("End");
  await keyboard.press("Enter");
  await tab.shows("Use gas");
  await keyboard.press("Escape");
  await expect.poll(() => tab.getByLabel("Filter the tree").inputValue()).toBe("");
  for (const [key, elementId] of [
    ["3", "graph"],
    ["1", "tree"],
    ["2", "page"],
  ]) {
    await keyboard.press(`Control+${key}`);
    await tab.hasFocus(elementId);
  }
  await keyboard.press("Escape");
  await tab.shows("Kilnworks");
  await keyboard.press("?");
  await tab.getByRole("dialog").getByText("Fit the graph").waitFor();
  await keyboard.press("Escape");

  await tab.getByLabel("Filter by provenance").selectOption("agent");
  await expect.poll(() => tab.locator(".row:not(.folder)").allInnerTexts()).toEqual(["Kiln"]);
  await tab.getByLabel("Filter by status").selectOption("accepted");
  await expect.poll(() => tab.getByRole("treeitem").count()).toBe(0);
});

test("a column's width outlives the server", async () => {
  const home = await makeHome();
  const tab = await open(home);
  await tab.mouse.move(290.5, 400);
  await tab.mouse.down();
  await tab.mouse.move(380, 400);
  await tab.mouse.up();
  await tab.getByLabel("Width of the tree").press("ArrowRight");
  const next = await startView(home);
  onTestFinished(next.stop);
  await tab.goto(next.url);
  expect((await tab.getByRole("navigation", { name: "Tree" }).boundingBox()).width).toBe(404);
});

test("a change on disk shows without a refresh", async () => {
  const { home, repository } = await makeProject({ [ADR]: approved("Use gas", "Propane.") }, { "a.ts": "" });
  const tab = await open(repository, ADR);
  await tab.shows("Use gas");
  home.write({ [ADR]: home.read(ADR).replace("Propane", "Butane"), "wiki/org/adrs/new.md": page("Newcomer", "[[gas]]") });
  repository.write({ Makefile: "all: fire" });
  await tab.main.getByText("Butane.").waitFor();
  await tab.main.getByText("Seal broken: not approved").waitFor();
  await tab.getByRole("treeitem", { name: "Newcomer" }).waitFor();
  await tab.getByRole("region", { name: "Backlinks" }).getByText("Newcomer").waitFor();
  rmSync(home.path(ADR));
  await tab.main.getByText("Nothing to show").waitFor();
  await tab.getByLabel("Filter the tree").fill("make");
  await tab.getByRole("treeitem", { name: "Makefile" }).click();
  await tab.main.getByText("all: fire").waitFor();
});

test("a save changes only what was edited: BOM, line ends and an odd header stay byte-identical", async () => {
  const file =
    "\uFEFF---\r\nkind:   note\r\nstatus: 'draft'\nconfidence: low\r\nglaze: [ash] # keep\r\nv: 1.10  \r\n---\r\n\r\n# Kiln\r\n\r\nCone 6.";
  const home = await makeHome({ [NOTE]: file });
  const tab = await open(home, NOTE);
  await tab.shows("Kiln");
  await tab.keyboard.press("Control+e");
  await tab.editor.press("Control+End");
  await tab.keyboard.type("\nThen cool.");
  await tab.keyboard.press("Control+s");
  await tab.button("Saved").waitFor();
  expect(home.read(NOTE)).toBe(`${file}\r\nThen cool.`);
  await tab.keyboard.press("Control+e");
  await tab.main.getByText("Then cool.").waitFor();
});

test("saving an approved page asks to approve it anew", async () => {
  const home = await makeHome({ [ADR]: approved("Use gas", "Propane.") });
  const tab = await open(home, ADR);
  await tab.edit((text) => text.replace("Propane", "Butane"));
  await tab.button("Save").click();
  await tab.getByRole("dialog").getByText("+Butane.").waitFor();
  await tab.keyboard.press("Enter");
  await tab.getByRole("dialog").waitFor({ state: "detached" });
  expect(home.read(ADR)).toBe(approved("Use gas", "Propane."));
  await tab.button("Save").click();
  await tab.button("Yes").click();
  await tab.button("Saved").waitFor();
  expect(home.read(ADR)).toContain("Butane");
  expect(home.cli("sync", "--check").all).not.toContain("gas.md");
});

test("review: accept under the constraints that apply, reject with a reason, resolve an inbox item", async () => {
  const suggest = (title) => page(title, "## Decision\n\nDo it.", { kind: "decision", status: "suggested" });
  const home = await makeHome({
    "wiki/org/ai-suggestions/adrs/gas.md": suggest("Use gas"),
    "wiki/org/ai-suggestions/adrs/wood.md": suggest("Use wood"),
    "wiki/org/constraints/smoke.md": constraint("No smoke"),
  });
  home.cli("capture", "Order clay");
  const tab = await open(home);
  await tab.getByRole("link", { name: "Review 3" }).click();
  await tab.shows("Review");
  await tab.main.getByRole("link", { name: "Use gas" }).click();
  await tab.main.getByText("must: No smoke").waitFor();
  await tab.button("Accept").click();
  await tab.shows("Use wood");
  expect(home.read(ADR)).toMatch(/status: accepted.*by: Test Author/s);

  await tab.button("Reject").click();
  await tab.getByRole("dialog").getByRole("textbox").fill("Too much smoke");
  await tab.keyboard.press("Enter");
  await tab.button("Yes").click();
  await tab.button("Resolve").click();
  await tab.getByRole("dialog").getByRole("button", { name: "Resolve" }).click();
  await tab.getByText("The inbox is empty.").waitFor();
  await tab.getByText("No page waits for approval.").waitFor();
  expect(home.read("wiki/org/ai-suggestions/adrs/wood.md")).toContain("rejected_reason: Too much smoke");
  expect(home.json("tend").items).toEqual([]);
  expect(home.cli("sync").code).toBe(0);
});

test("a rename rewrites links, and a delete can be undone", async () => {
  const home = await makeHome({ [NOTE]: page("Kiln"), "wiki/org/notes/other.md": page("Other", "[k](kiln.md#heat)") });
  const tab = await open(home, NOTE);
  await tab.button("Rename").click();
  await tab.getByLabel("New path").fill("oven");
  await tab.keyboard.press("Enter");
  await tab.waitForURL(/notes\/oven\.md$/);
  expect(home.read("wiki/org/notes/other.md")).toContain("[k](oven.md#heat)");
  await tab.button("Delete").click();
  await tab.button("Undo").waitFor();
  expect(home.has("wiki/org/notes/oven.md")).toBe(false);
  await tab.button("Undo").click();
  await tab.shows("Kiln");
  expect(home.read("wiki/org/notes/oven.md")).toBe(page("Kiln"));
});

test("a page's HTML stays inert, and nothing loads from elsewhere", async () => {
  const asked = [];
  const witness = createServer((request, response) => asked.push(request.url) && response.end()).listen(0, "127.0.0.1");
  onTestFinished(() => witness.close());
  await once(witness, "listening");
  const away = `http://127.0.0.1:${witness.address().port}`;
  const body = `<script>window.ran = 1</script>

<img src="${away}/a" onerror="window.ran = 1"> <svg onload="window.ran = 1"></svg> ![remote](${away}/b.png) ![own](dot.svg)

<style>body { display: none }</style><iframe src="${away}/c"></iframe><meta http-equiv="refresh" content="0;url=${away}/d">

<form action="/api/accept"><button>Accept</button></form>

[run](javascript:window.ran=1) <a href="javascript:window.ran=1">raw</a> [[x" onclick="window.ran=1]] <b onclick="window.ran=1" class="banner">bold</b>`;
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><script>window.ran = 1</script></svg>';
  const tab = await open(
    await makeHome({ [NOTE]: page('<img src=x onerror="window.ran=1">', body), "wiki/org/notes/dot.svg": svg }),
    NOTE,
  );
  await tab.shows("<img src=x");
  await tab.locator(".prose b").click();
  await expect.poll(() => tab.getByAltText("own").evaluate((image) => image.naturalWidth)).toBe(8);
  const elements = await tab
    .locator(".prose *")
    .evaluateAll((all) => all.map((one) => [one.localName, ...one.getAttributeNames()]));
  expect(new Set(elements.flat())).toEqual(
    new Set(["p", "a", "href", "target", "rel", "class", "title", "img", "src", "alt", "loading", "b", "data-line"]),
  );
  expect(await tab.locator(".prose a[href^=javascript]").count()).toBe(0);
  expect(await tab.locator(".prose").innerText()).toContain("<script>window.ran = 1</script>");
  expect(await tab.evaluate(() => window.ran)).toBeUndefined();
  expect(asked).toEqual([]);
});

test("the graph draws on WebGL, collapses a cluster into one dot, and opens it on a click", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const home = await makeHome({ [NOTE]: page("Kiln") });
  for (const name of ["state", "roadmap", "options"]) rmSync(home.path(`wiki/org/${name}.md`));
  const tab = await open(home, "", { browser });
  const graph = tab.locator("#graph[aria-busy=false]");
  await graph.waitFor();
  await tab.button("Clusters").click();
  await tab.getByRole("checkbox", { name: "org/notes" }).uncheck();
  await tab.button("Clusters").click();

  // Collapsed, the note and its shelf are one dot, in the middle. A click opens the cluster again.
  const isOpen = async () => {
    await graph.click();
    await tab.button("Clusters").click();
    const checked = await tab.getByRole("checkbox", { name: "org/notes" }).isChecked();
    await tab.button("Clusters").click();
    return checked;
  };
  await expect.poll(isOpen).toBe(true);

  // A chain is drawn in a colour of its own, and any fault in drawing it fails the test.
  const record = approved("Firing", "So.", { kind: "record", status: "current", decided_by: "org/adrs/gas" });
  home.write({ [ADR]: approved("Use gas"), "wiki/org/records/firing.md": record });
  await tab.evaluate((id) => location.assign(`#/${id}`), ADR);
  await tab.getByRole("region", { name: "From pitch to record" }).waitFor();
  await tab.locator('#graph[aria-busy=false][aria-description="From pitch to record: Use gas, Firing"]').waitFor();
});

test("it runs from the packed tarball under node_modules, without pi's packages, and bundles only once", async () => {
  const project = new Folder();
  const installed = "node_modules/pi-brain-home";
  mkdirSync(project.path(installed), { recursive: true });
  const tarball = project.run("npm", ["pack", "--silent", "--offline", PACKAGE]).out.trim();
  project.run("tar", ["xzf", tarball, "--strip-components=1", "-C", installed]);
  const libraries = readdirSync(`${PACKAGE}node_modules`).filter((name) => !/^(?:\.|@earendil-works$|typebox$)/.test(name));
  for (const name of libraries) symlinkSync(`${PACKAGE}node_modules/${name}`, project.path(`node_modules/${name}`));

  const home = await makeHome({ [NOTE]: page("Kiln") });
  const cli = project.path(`${installed}/tools/pi-brain.mjs`);
  await (await open(home, NOTE, { cli })).shows("Kiln");
  rmSync(project.path("node_modules/esbuild"));
  await (await open(home, NOTE, { cli })).shows("Kiln");
});
