import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, startView } from "../support/browser.ts";
import { CLI, Folder, makeHome, page } from "../support/home.ts";
import { opener } from "../support/tabs.ts";
import { signIn } from "../support/web-api.ts";

const NOTE = "wiki/org/notes/kiln.md";
const kiln = (one = "One.", two = "Two.") => page("Kiln", `${one}\n${two}`);
const open = opener(await launchChromium(["--disable-3d-apis"]));

async function isKept(tab, text) {
  const { get } = await signIn(tab.view.url);
  await expect.poll(async () => (await get("drafts")).body.map((draft) => draft.text).join()).toContain(text);
}

test("each tab keeps its own draft: a save in one and a reload in the other lose neither, and the two merge", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const a = await open(home, NOTE);
  await a.edit((text) => text.replace("One", "From A"));
  await isKept(a, "From A");
  const b = await a.another(NOTE);
  await b.says("unsaved changes in another tab");
  await b.edit((text) => text.replace("Two", "From B"));
  await b.save();
  expect(home.read(NOTE)).toBe(kiln("One.", "From B."));
  await a.reload();
  await a.says("saving merges the two");
  await a.save();
  expect([home.read(NOTE), await a.typed()]).toEqual([kiln("From A.", "From B."), kiln("From A.", "From B.")]);
});

test("a draft outlives navigation, its tab and its server, and is gone once it is saved, even if the tab closes at once", async () => {
  const home = await makeHome({ [NOTE]: kiln(), "wiki/org/notes/other.md": page("Other") });
  const first = await open(home, NOTE);
  await first.edit((text) => text.replace("One", "Mine"));
  await first.getByRole("treeitem", { name: "Other" }).click();
  await first.getByRole("treeitem", { name: "Kiln unsaved" }).waitFor();
  await isKept(first, "Mine");
  await first.view.stop();

  const tab = await open(home);
  await tab.getByRole("region", { name: "Unsaved edits" }).getByRole("link", { name: "Kiln" }).click();
  await tab.retype((text) => text.replace("Two", "More"));
  await tab.keyboard.press("Control+s");
  await tab.close();
  await expect.poll(() => home.read(NOTE)).toBe(kiln("Mine.", "More."));
  await expect.poll(() => home.has(".brain/local/drafts")).toBe(false);
});

test("Undo on an old notice loses neither text, and both outlive a reload in the trash", async () => {
  const tab = await open(await makeHome({ [NOTE]: kiln() }), NOTE);
  await tab.edit((text) => text.replace("One", "First try"));
  await tab.button("Discard").click();
  await expect.poll(tab.typed).toBe(kiln());
  await tab.retype((text) => text.replace("One", "Second try"));
  await tab.button("Undo").click();
  await expect.poll(tab.typed).toBe(kiln("First try."));
  await tab.says("What you typed since is in the trash");
  await isKept(tab, "First try");
  await tab.reload();
  await tab.getByRole("link", { name: "Trash" }).click();
  await tab.button("Restore").click();
  await expect.poll(tab.typed).toBe(kiln("Second try."));
  await tab.button("Undo").click();
  await expect.poll(tab.typed).toBe(kiln("First try."));
});

test("what looks like a secret survives a reload, and a save asks before it redacts", async () => {
  const [kept, dropped] = ["KILN_PASSWORD=x9Tq2LmV8rZp", "OVEN_PASSWORD=h4Wn7KcR2sYd"];
  const home = await makeHome({ [NOTE]: kiln() });
  const tab = await open(home, NOTE);
  await tab.edit((text) => text.replace("One.", kept));
  await isKept(tab, kept);
  await tab.reload();
  await tab.button("Save").click();
  await tab.getByRole("dialog").getByText(`-${kept}`).waitFor();
  await tab.choose("Keep as typed");
  await tab.button("Saved").waitFor();
  await tab.retype((text) => text.replace("Two.", dropped));
  await tab.button("Save").click();
  await tab.choose("Redact");
  await tab.says(/Redacted/);
  expect(home.read(NOTE)).toMatch(new RegExp(`${kept}\nOVEN_PASSWORD=.*REDACTED`));
  expect(await tab.typed()).toBe(home.read(NOTE));
});

test("lines that also changed on disk are a diff to choose from, with no default, and with an Undo", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const tab = await open(home, NOTE);
  await tab.edit((text) => text.replace("One", "Mine"));
  const theirs = kiln("Theirs.").replace("low", "high");
  home.write({ [NOTE]: theirs });
  await tab.says("lets you choose");
  await tab.button("Save").click();
  await tab.getByRole("radio", { name: "On disk Theirs." }).waitFor();
  await tab.choose("Save");
  await tab.choose("Keep editing");
  expect([home.read(NOTE), await tab.typed()]).toEqual([theirs, kiln("Mine.")]);
  await tab.button("Save").click();
  await tab.getByRole("radio", { name: "Yours Mine." }).check();
  await tab.choose("Save");
  await tab.button("Saved").waitFor();
  expect(home.read(NOTE)).toBe(theirs.replace("Theirs", "Mine"));
  await tab.button("Undo").click();
  await tab.save();
  expect(home.read(NOTE)).toBe(theirs);
});

test("a draft follows its page through a move and an approval, which warns of it", async () => {
  const [suggested, moved, shelved] = ["ai-suggestions/adrs/gas", "ai-suggestions/adrs/fuel", "adrs/fuel"].map(
    (id) => `wiki/org/${id}.md`,
  );
  const home = await makeHome({
    [suggested]: page("Use gas", "## Decision\n\nPropane.", { kind: "decision", status: "suggested" }),
  });
  const tab = await open(home, suggested);
  await tab.edit((text) => text.replace("Propane", "Butane"));
  await isKept(tab, "Butane");
  home.cli("move", suggested, moved, "--yes");
  await tab.waitForURL(`**/${moved}`);
  await tab.says("Your unsaved text came along");

  await tab.getByRole("link", { name: "Review 1" }).click();
  await tab.main.getByRole("link", { name: "Use gas" }).click();
  await tab.locator(".warning", { hasText: "has unsaved edits" }).waitFor();
  await tab.button("Accept").click();
  await tab.says(`This page is now ${shelved}`);
  await tab.getByRole("tree").getByRole("treeitem", { name: "adrs" }).click();
  await tab.getByRole("treeitem", { name: "Use gas unsaved" }).click();
  await tab.button("Save").click();
  await tab.choose("Yes");
  await tab.button("Saved").waitFor();
  expect(home.read(shelved)).toMatch(/status: accepted.*Butane/s);
  expect([home.has(suggested), home.has(moved)]).toEqual([false, false]);
});

test("a page that is deleted under an edit is made anew only on a yes", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const tab = await open(home, NOTE);
  await tab.edit((text) => text.replace("One", "Mine"));
  rmSync(home.path(NOTE));
  await tab.button("Save").click();
  await tab.choose("Save it anew");
  await tab.button("Saved").waitFor();
  expect(home.read(NOTE)).toBe(kiln("Mine."));
});

test("a deleted note is in the trash after a reload, and comes back beside a page that took its name", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const tab = await open(home, NOTE);
  await tab.button("Delete").click();
  await tab.button("Undo").waitFor();
  home.write({ [NOTE]: page("Newcomer") });
  await tab.reload();
  await tab.getByRole("link", { name: "Trash" }).click();
  await tab.button("Restore").click();
  await tab.shows("Kiln");
  expect([home.read(NOTE), home.read("wiki/org/notes/kiln-2.md")]).toEqual([page("Newcomer"), kiln()]);
});

test("a note moves to the personal brain and back, each time after a question", async () => {
  const [home, personal] = [await makeHome({ [NOTE]: kiln(), "wiki/org/notes/b.md": page("B", "[[kiln]]") }), new Folder()];
  const tab = await open(home, NOTE, { env: { PI_BRAIN_PERSONAL: personal.root } });
  const rename = async (to, question, answer) => {
    await tab.button("Rename").click();
    await tab.getByLabel("New path").fill(to);
    await tab.keyboard.press("Enter");
    await tab.getByRole("dialog").getByText(question).waitFor();
    await tab.choose(answer);
  };
  await rename("wiki/personal/notes/kiln.md", "breaks 1 link", "No");
  expect(home.has(NOTE)).toBe(true);
  await rename("personal/notes/kiln", "to your personal brain", "Yes");
  await tab.waitForURL(/#\/personal\//);
  expect([home.has(NOTE), personal.read("wiki/personal/notes/kiln.md")]).toEqual([false, kiln()]);
  await rename("wiki/org/notes/oven.md", "to the team's home", "Yes");
  await tab.waitForURL(/oven\.md$/);
  expect([home.read("wiki/org/notes/oven.md"), personal.has("wiki/personal/notes/kiln.md")]).toEqual([kiln(), false]);
});

test("typing resumes at the caret after the search, a click on Save and a question", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const tab = await open(home, NOTE);
  const { keyboard } = tab;
  await tab.button("Edit").click();
  await tab.editor.press("Control+End");
  await keyboard.press("ArrowUp");
  await keyboard.type("a ");
  await keyboard.press("Control+k");
  await tab.getByRole("dialog").waitFor();
  await keyboard.press("Escape");
  await keyboard.type("r ");
  await tab.button("Save").click();
  await keyboard.type("n ");
  await tab.says("Saved.");
  await keyboard.type("c ");
  await tab.save();
  expect(home.read(NOTE)).toBe(kiln("One.", "a r n c Two."));
});

test("any number of tabs follow the disk, also after the first one closes", async () => {
  const home = await makeHome({ [NOTE]: kiln() });
  const tabs = [await open(home, NOTE)];
  while (tabs.length < 8) tabs.push(await tabs[0].another(NOTE));
  await tabs.shift().close();
  home.write({ [NOTE]: kiln("Changed.") });
  for (const tab of tabs) await tab.says("Changed.");
});

// Root ignores permissions unless it gives that right up. A limit on file size fails a write midway, as a full disk does.
const withoutRoot = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];

test.each([
  ["full", ["sh", "-c", 'ulimit -f 16; exec "$@"', "sh"], /disk is full/],
  ["read-only", withoutRoot, /writ/],
])("a save on a %s disk says so, keeps the old file, and keeps the text through a reload", async (name, under, message) => {
  const home = await makeHome({ [NOTE]: kiln() });
  const view = await startView(home, {}, CLI, under);
  const tab = await open(home, NOTE, { view });
  await tab.button("Edit").click();
  await tab.editor.waitFor();
  if (name === "read-only") home.run("chmod", ["-R", "a-w", "."]);
  onTestFinished(() => void home.run("chmod", ["-R", "u+w", "."]));
  await tab.retype((text) => `${text.replace("One", "Mine")}${"\nKilns are hot.".repeat(2000)}`);
  await tab.says("Your draft is only in this tab");
  await tab.button("Save").click();
  await tab.locator(".notice.error", { hasText: message, hasNotText: "only in this tab" }).waitFor();
  await tab.reload();
  await expect.poll(tab.typed).toContain("Mine.");
  expect(home.read(NOTE)).toBe(kiln());
});
