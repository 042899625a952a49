import { expect, test } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { approved, makeHome, page } from "../support/home.ts";
import { startPi } from "../support/pi.ts";
import { opener } from "../support/tabs.ts";

const NOTE = "wiki/org/notes/kiln.md";
const open = opener(await launchChromium(["--disable-3d-apis"]));
const suggest = (title, body = "## Decision\n\nDo it.") => page(title, body, { kind: "decision", status: "suggested" });

test("a page is made from a key, a search with no match, a dead link and an inbox item, and a note is captured", async () => {
  const home = await makeHome({ [NOTE]: page("Kiln", "See [the plan](../plans/q1.md).") });
  const tab = await open(home, NOTE);
  const create = async (path) => {
    await tab.choose("Create");
    await tab.waitForURL(`**/${path}`);
    await expect.poll(tab.typed).toBe(home.read(path));
    await tab.button("Close").click();
  };
  await tab.main.getByRole("link", { name: "the plan" }).click();
  await tab.button("Create this page").click();
  await create("wiki/org/plans/q1.md");

  await tab.keyboard.press("n");
  await tab.getByLabel("Title").fill("Fire with gas");
  await tab.getByLabel("Kind").selectOption("decision");
  await tab.getByLabel("Scope").fill("no/such");
  await tab.choose("Create");
  await tab.getByRole("dialog").getByRole("alert").waitFor();
  await tab.getByLabel("Scope").fill("shop");
  await create("wiki/shop/adrs/fire-with-gas.md");
  expect(home.read("wiki/shop/adrs/fire-with-gas.md")).toMatch(/status: draft.*## Decision/s);

  await tab.keyboard.press("Control+k");
  await tab.keyboard.type("Zirconium");
  await tab.getByRole("option", { name: 'Create the page "Zirconium"' }).click();
  await tab.getByLabel("Kind").selectOption("note");
  await create("wiki/shop/notes/zirconium.md");

  await tab.button("Capture").click();
  await tab.getByLabel("Note", { exact: true }).fill("Order clay");
  await tab.keyboard.press("Escape");
  await tab.button("Capture").click();
  await tab.choose("Capture");
  await tab.says("Captured");
  await tab.keyboard.press("r");
  await tab.button("Make a page").click();
  await create("wiki/shop/notes/order-clay.md");
  expect(home.json("tend").items).toEqual([]);
});

test("what is typed into a new page lands below its title, and a link with a wrong key does not stop its save", async () => {
  const home = await makeHome();
  const tab = await open(home);
  await tab.keyboard.press("n");
  await tab.getByLabel("Title").fill("Kiln");
  await tab.choose("Create");
  await tab.editor.waitFor();
  await tab.keyboard.type("Hot.");
  const other = await tab.context().newPage();
  await other.goto(`${new URL(tab.url()).origin}/?key=wrong`);
  await other.getByText("Open the whole address").waitFor();
  await tab.save();
  expect(home.read(NOTE)).toMatch(/^---\n.*# Kiln\n+Hot\./s);
});

test("the editor opens where the person was reading, completes, shows problems and previews", async () => {
  const body = Array.from({ length: 150 }, (_, n) => `Paragraph ${n}.`).join("\n\n");
  const home = await makeHome({ [NOTE]: page("Kiln", body), "wiki/org/adrs/gas.md": approved("Use propane") });
  const tab = await open(home, NOTE);
  const { keyboard } = tab;
  const complete = async (typed, offer) => {
    await keyboard.type(typed);
    await tab.getByRole("option", { name: offer }).click();
  };
  await tab.getByText("Paragraph 90.").evaluate((element) => element.scrollIntoView());
  await keyboard.press("Control+e");
  // These keys may come before the editor has loaded.
  await keyboard.type("near ");
  await expect.poll(tab.typed).toMatch(/near Paragraph 9\d\./);
  await complete("[[prop", "Use propane");
  await keyboard.type(" ==hot== [[nowhere]] ");
  await tab.getByRole("list", { name: "Problems" }).getByText("Nothing is at nowhere").waitFor();
  await tab.button("Preview").click();
  await tab.getByRole("region", { name: "Preview" }).locator("mark", { hasText: "hot" }).waitFor();

  await keyboard.press("Control+Home");
  await keyboard.press("End");
  await complete("\nrelated: pro", "Use propane");
  await keyboard.type("\nconfidence: ");
  await tab.getByRole("list", { name: "Problems" }).getByText("Invalid YAML").waitFor();
  await complete("hi", "high");
  await keyboard.press("Control+Shift+k");
  await tab.locator(".tok-heading").first().waitFor();
  await tab.save();
  expect(home.read(NOTE)).toMatch(/^---\nrelated: org\/adrs\/gas\nkind: note.*near \[\[gas\]\] ==hot==/s);
});

test("the log lists decisions by date and filters them, and a page has its history", async () => {
  const home = await makeHome({
    "wiki/shop/adrs/wood.md": approved("Use wood", "Ash.", { date: "2020-02-03", status: "superseded" }),
    "wiki/org/adrs/gas.md": approved("Use gas"),
    [NOTE]: page("Kiln"),
  });
  home.commit();
  const tab = await open(home);
  const titles = () => tab.locator(".log .title").allInnerTexts();
  await tab.keyboard.press("l");
  await expect.poll(titles).toEqual(["Use gas", "Use wood"]);
  await tab.getByLabel("From", { exact: true }).fill("2021-01-01");
  await expect.poll(titles).toEqual(["Use gas"]);
  await tab.getByLabel("From", { exact: true }).fill("");
  await tab.getByLabel("Filter the log by scope").selectOption("org");
  await tab.main.getByRole("link", { name: /Use/ }).click();
  await tab.main.getByText("History", { exact: true }).click();
  await tab
    .getByRole("list", { name: "History" })
    .getByText(/approved.*by Test Author/)
    .waitFor();
});

test("review offers Edit, keeps a reason, shows a precedent as a warning, and survives double clicks", async () => {
  const rejected = { status: "rejected", rejected_reason: "Soot" };
  const home = await makeHome({
    "wiki/org/adrs/old.md": approved("Fire the kiln with coal", "## Decision\n\nFire the kiln with coal.", rejected),
    "wiki/org/ai-suggestions/adrs/a.md": suggest("Fire the kiln with coal", "## Decision\n\nFire the kiln with coal."),
    "wiki/org/ai-suggestions/adrs/b.md": suggest("Use gas"),
    "wiki/org/ai-suggestions/adrs/c.md": suggest("Use wood"),
    "wiki/org/ai-suggestions/adrs/d.md": suggest("Unfinished", ""),
  });
  const tab = await open(home, "review/wiki/org/ai-suggestions/adrs/a.md");
  await tab.locator(".shown .warning", { hasText: "old.md" }).waitFor();
  await tab.button("Reject").dblclick();
  await tab.getByRole("dialog").getByRole("textbox").fill("Still sooty");
  await tab.choose("Reject");
  await tab.choose("No");
  await tab.button("Reject").click();
  expect(await tab.getByRole("dialog").getByRole("textbox").inputValue()).toBe("Still sooty");
  await tab.choose("Reject");
  await tab.getByRole("dialog").getByRole("button", { name: "Yes" }).dblclick();
  await tab.shows("Use gas");
  await tab.button("Accept").dblclick({ delay: 150 });
  await tab.shows("Use wood");
  expect([home.has("wiki/org/adrs/b.md"), home.has("wiki/org/adrs/c.md"), await tab.locator(".notice.error").count()]).toEqual([
    true,
    false,
    0,
  ]);
  await tab.getByRole("link", { name: "Skip" }).click();
  await tab.says("cannot be approved yet");
  await tab.button("Edit").click();
  await expect.poll(tab.typed).toContain("# Unfinished");
});

test("a workspace that pi started saves, and shows what a real $EDITOR program wrote", async () => {
  const home = await makeHome({ [NOTE]: page("Kiln", "Cone 6.") });
  const pi = await startPi(home, { env: { EDITOR: `perl -pi -e 's/Cone 6/Cone 10/'` } });
  const tab = await open(home, NOTE, { view: { url: /http:\S+/.exec(await pi.command("/brain:view --no-open"))[0] } });
  await tab.button("Open in $EDITOR").click();
  await tab.says("Cone 10.");
  await tab.edit((text) => `${text}\nThen anneal.\n`);
  await tab.save();
  expect((await pi.tool("brain_ask", { question: "anneal" })).text).toContain("kiln.md");
});

test("review shows a broken seal against the approved text, and restores that text", async () => {
  const [ADR, text] = ["wiki/org/adrs/gas.md", approved("Use gas", "## Decision\n\nPropane.")];
  const home = await makeHome({ [ADR]: text });
  home.commit().write({ [ADR]: text.replace("Propane", "Coal") });
  const tab = await open(home, `review/${ADR}`);
  await tab.locator(".shown .warning", { hasText: "Seal broken" }).waitFor();
  await tab.locator(".shown .removed", { hasText: "Propane" }).waitFor();
  expect(await tab.button("Reject").count()).toBe(0);
  await tab.button("Restore the approved text").click();
  await tab.choose("Yes");
  await tab.says("No page waits for approval.");
  expect(home.read(ADR)).toBe(text);
});
