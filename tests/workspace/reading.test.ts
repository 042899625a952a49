import { expect, test } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { approved, constraint, makeHome, makeProject, page } from "../support/home.ts";
import { RICH } from "../support/rich-page.ts";
import { opener, seriousFaults } from "../support/tabs.ts";

const NOTE = "wiki/org/notes/kiln.md";
const open = opener(await launchChromium(["--disable-3d-apis"]));
const filler = (word) => Array.from({ length: 120 }, (_, n) => `${word} ${n}.\n\n`).join("");
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

async function hasLanded(tab, text) {
  await expect.poll(() => tab.locator(".landed").allInnerTexts()).toEqual([expect.stringContaining(text)]);
  await expect
    .poll(() =>
      tab.locator(".landed").evaluate((element) => {
        const { top } = element.getBoundingClientRect();
        return top > 80 && top < innerHeight;
      }),
    )
    .toBe(true);
}

test("diagrams, math and code are drawn under the strict policy, and load only where a page has them", async () => {
  const tab = await open(
    await makeHome({ [NOTE]: page("Kiln", "[[rich]]"), "wiki/org/notes/rich.md": page("Rich", RICH) }),
    NOTE,
  );
  const renderers = () =>
    tab.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => /\/(?:code|math|diagram)\//.test(name)).length,
    );
  await tab.main.getByRole("link", { name: "rich" }).waitFor();
  expect(await renderers()).toBe(0);
  await tab.main.getByRole("link", { name: "rich" }).click();
  await tab.locator(".diagram svg").getByText("Bisque").waitFor();
  expect(
    await tab
      .locator(".diagram .node rect")
      .first()
      .evaluate((box) => getComputedStyle(box).fill),
  ).not.toBe("rgb(0, 0, 0)");
  await tab.says("This diagram could not be drawn");
  await tab.locator(".katex .mfrac").waitFor();
  await tab.locator(".hljs-keyword").first().waitFor();
  expect(await tab.locator("pre:has(.hljs-keyword)").evaluate((code) => code.scrollWidth > code.clientWidth)).toBe(true);
  expect(await tab.getByText("Folded away").isVisible()).toBe(false);
  await tab.main.getByRole("link", { name: "#glaze" }).click();
  await tab.main.getByRole("link", { name: "Rich" }).waitFor();
});

test("a hit, a dead link's row and an anchor land on their place, and Back, Forward and reload keep the position", async () => {
  const body = `[[#B#Setup|second]]\n\n## A\n### Setup\n${filler("Before")}The **thermocouple** %%private%% drifts.\n\n## B\n### Setup\n\nSee [[nowhere]].\n\n${filler("After")}`;
  const many = Array.from({ length: 14 }, (_, n) => [
    `wiki/org/notes/${n}.md`,
    page(`Note ${n}`, `Stoneware. [[kiln]]\n\n${filler("Text")}`),
  ]);
  const tab = await open(await makeHome({ [NOTE]: page("Kiln", body), ...Object.fromEntries(many) }));
  const { keyboard } = tab;
  await keyboard.press("Control+k");
  await keyboard.type("stoneware");
  await tab.getByRole("option", { name: "Show more results" }).click();
  await expect.poll(() => tab.getByRole("option", { name: /Note/ }).count()).toBe(14);
  await tab.getByRole("combobox", { name: "Search" }).fill("thermoco");
  await tab.getByRole("option", { name: /The thermocouple drifts\./ }).click();
  await hasLanded(tab, "thermocouple");

  await tab.getByRole("link", { name: "Links", exact: true }).click();
  await tab.main.getByRole("link", { name: /nowhere/ }).click();
  await hasLanded(tab, "See nowhere");
  await tab.main.getByRole("link", { name: "second" }).click();
  await hasLanded(tab, "Setup");
  expect(await tab.locator(".landed").getAttribute("data-anchor")).toBe("setup-1");

  const reading = tab.getByText("After 60.");
  await reading.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const top = await topOf(reading);
  await tab.getByRole("region", { name: "Backlinks" }).getByRole("link", { name: "Note 0" }).click();
  await tab.shows("Note 0");
  await keyboard.press("End");
  await expect.poll(() => topOf(tab.getByText("Text 119."))).toBeLessThan(800);
  await tab.goBack();
  await expect.poll(() => topOf(reading)).toBeCloseTo(top, -1);
  await tab.reload();
  await expect.poll(() => topOf(reading)).toBeCloseTo(top, -1);
  await tab.goForward();
  await expect.poll(() => topOf(tab.getByText("Text 119."))).toBeLessThan(900);
});

test("counts agree, a folder leaves the page alone, a failed rail says so, and a phone keeps the bar", async () => {
  const home = await makeHome({
    [NOTE]: page("Kiln", `${filler("Text")}## End`, { import_id: "aaa-bbb-ccc" }),
    "wiki/org/adrs/gas.md": approved("Use gas"),
    "wiki/org/dot.png": "",
  });
  const tab = await open(home);
  const figure = tab.main.getByRole("link", { name: /Pages/ });
  const amount = Number.parseInt(await figure.innerText(), 10);
  await figure.click();
  await tab.says(`${amount} pages`);
  expect(await tab.locator("article > .references a").count()).toBe(amount);

  await tab.route("**/api/rail*", (route) => route.abort());
  await tab.getByLabel("Filter the tree").fill("kiln.md");
  await tab.says(/^1 of \d+$/);
  await tab.keyboard.press("Enter");
  await tab.says("The links could not be read");
  await tab.keyboard.press("Escape");
  await tab.getByRole("treeitem", { name: /^adrs/ }).click();
  await tab.getByRole("treeitem", { name: "Use gas" }).waitFor();
  expect([tab.url().endsWith(NOTE), await tab.main.innerText()]).toEqual([true, expect.not.stringContaining("aaa-bbb")]);

  await tab.setViewportSize({ width: 375, height: 700 });
  await tab.evaluate(() => {
    location.hash += "#end";
  });
  await hasLanded(tab, "End");
  expect([await topOf(tab.getByRole("banner")), await tab.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
    0, 375,
  ]);
});

test("axe finds nothing serious on any screen, in either theme", async () => {
  const ADR = "wiki/shop/adrs/gas.md";
  const { home, repository } = await makeProject(
    {
      [NOTE]: page("Kiln", RICH, { tags: ["clay"] }),
      [ADR]: approved("Use gas", "[[kiln]] [[nowhere]]", { authorizes: ["src/**"] }),
      "wiki/shop/adrs/wood.md": page("Use wood", "## Decision\n\nAsh.", { kind: "decision" }),
      "wiki/shop/constraints/smoke.md": constraint("No smoke"),
    },
    { "src/a.ts": "export {};\n" },
  );
  home.cli("capture", "Order clay");
  const tab = await open(repository);
  const found = [];
  const check = async (name, ready) => {
    await (ready.waitFor ? ready : tab.getByText(ready)).first().waitFor();
    for (const colorScheme of ["dark", "light"]) {
      await tab.emulateMedia({ colorScheme });
      await tab.locator(`html[data-theme=${colorScheme}]`).waitFor();
      found.push(...(await seriousFaults(tab)).map((fault) => `${name}, ${colorScheme}: ${fault}`));
    }
  };
  const screens = {
    "": "Waiting for you",
    [ADR]: "Governs",
    "repo/shop/src/a.ts": "export {};",
    "wiki/shop": "3 pages",
    "ghost/nowhere": "Create this page",
    review: "Order clay",
    "review/wiki/shop/adrs/wood.md": "What you approve",
    health: "Link health",
    log: "April 2031",
    [NOTE]: tab.locator(".hljs-keyword"),
  };
  for (const [id, ready] of Object.entries(screens)) {
    await tab.evaluate((to) => location.assign(`#/${to}`), id);
    await check(id, ready);
  }
  for (const key of ["?", "n", "c", "Control+k"]) {
    await tab.keyboard.press(key);
    if (key === "Control+k") await tab.keyboard.type("gas");
    await check(key, key === "Control+k" ? tab.locator("#hit-0") : tab.getByRole("dialog"));
    await tab.keyboard.press("Escape");
  }
  await tab.edit((text) => text.replace("low", "medium").replace("Folded", "[[gone]]"));
  await tab.button("Preview").click();
  await check("editor", "Nothing is at gone");
  home.write({ [NOTE]: home.read(NOTE).replace("low", "high") });
  await tab.button("Save").click();
  await check("conflict", "also changed on disk");
  await tab.choose("Keep editing");
  await tab.button("Discard").click();
  await tab.button("Undo").waitFor();
  await tab.getByRole("link", { name: "Trash" }).click();
  await check("trash", "Unsaved or replaced text");
  expect(found).toEqual([]);
});
