import { expect, onTestFinished, test } from "vitest";
import { launchFirefox, startView } from "../support/browser.ts";
import { makeHome, page } from "../support/home.ts";
import { RICH } from "../support/rich-page.ts";

const NOTE = "wiki/org/notes/kiln.md";

async function openTab(browser, address) {
  const tab = await browser.newPage();
  await tab.setViewport({ width: 1400, height: 900 });
  tab.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT ?? 120_000));
  await tab.goto(address);
  const within = (selector, text) => `${selector}::-p-text(${JSON.stringify(text)})`;
  return Object.assign(tab, {
    has: (selector, text) => tab.waitForSelector(within(selector, text)),
    hit: (selector, text) => tab.locator(within(selector, text)).click(),
    async chord(modifier, key) {
      await tab.keyboard.down(modifier);
      await tab.keyboard.press(key);
      await tab.keyboard.up(modifier);
    },
  });
}

test("in Firefox: read, search, go Back and Forward by their keys, edit in a second tab, create and approve", async () => {
  const home = await makeHome({ [NOTE]: page("Kiln", "The thermocouple drifts."), "wiki/org/notes/rich.md": page("Rich", RICH) });
  const view = await startView(home);
  onTestFinished(view.stop);
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const tab = await openTab(browser, `${view.url}#/wiki/org/notes/rich.md`);
  for (const drawn of [".diagram >>> svg", ".katex .mfrac", ".hljs-keyword"]) await tab.waitForSelector(drawn);
  await tab.chord("Control", "k");
  await tab.keyboard.type("thermocouple\n");
  await tab.has(".landed", "drifts");
  await tab.chord("Alt", "ArrowLeft");
  await tab.has("h1", "Rich");
  await tab.chord("Alt", "ArrowRight");
  await tab.has("h1", "Kiln");

  const other = await openTab(browser, `${new URL(view.url).origin}/#/${NOTE}`);
  await other.hit("button", "Edit");
  await other.waitForSelector(".cm-focused");
  await other.chord("Control", "End");
  await other.keyboard.type("Replace");
  await other.chord("Control", "k");
  await other.keyboard.press("Escape");
  await other.keyboard.type(" it.");
  await other.chord("Control", "s");
  await other.has("button", "Saved");
  await other.close();
  await tab.bringToFront();
  await tab.has("p", "Replace it.");

  await tab.hit("button", "New");
  await tab.locator("#field-title").fill("Use gas");
  await tab.select("#field-kind", "decision");
  await tab.hit("button", "Create");
  await tab.hit(".cm-line ", "Decision");
  await tab.keyboard.press("End");
  await tab.keyboard.type("\nPropane.");
  await tab.chord("Control", "s");
  await tab.has("button", "Saved");
  await tab.hit("a", "Review");
  await tab.hit("main span", "Use gas");
  await tab.hit("button", "Accept");
  await tab.has("p", "No page waits for approval.");
  expect(home.read("wiki/org/adrs/use-gas.md")).toMatch(/status: accepted.*Propane/s);
});
