import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, expect, onTestFinished } from "vitest";
import { startView } from "./browser.ts";

/** Fails the test on any uncaught error or breach of the content policy in a tab. */
export function watchForFaults(tab) {
  const faults = [];
  // The limit only catches a hang, on however slow a machine.
  tab.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT ?? 120_000));
  tab.on("pageerror", (error) => faults.push(error.message));
  tab.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  tab.on("dialog", (dialog) => dialog.accept().catch(() => {}));
  onTestFinished(() => void expect(faults).toEqual([]));
  return tab;
}

/** What axe finds serious or critical on the screen as it is. */
export async function seriousFaults(tab) {
  if (!(await tab.evaluate(() => "axe" in window)))
    await tab.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await tab.evaluate(() =>
    window.axe.run({ preload: false, iframes: false, resultTypes: ["violations"] }),
  );
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target, any }) => `${id}: ${target} ${any[0]?.message ?? ""}`));
}

async function newTab(context, view, address) {
  const tab = watchForFaults(await context.newPage());
  await tab.goto(address);
  await tab.getByRole("tree").waitFor();
  const [main, editor] = [tab.getByRole("main"), tab.getByLabel("Page text")];
  const typed = () => editor.evaluate((element) => [...element.children].map((line) => line.textContent).join("\n"));
  return Object.assign(tab, {
    main,
    view,
    editor,
    typed,
    /** A second tab of the same browser, at an address without the token. */
    another: (id = "") => newTab(context, view, `${new URL(view.url).origin}/#/${id}`),
    shows: (title) => main.getByRole("heading", { level: 1, name: title }).waitFor(),
    says: (text) => tab.getByText(text).first().waitFor(),
    button: (name) => tab.getByRole("button", { name, exact: true }),
    choose: (name) => tab.getByRole("dialog").getByRole("button", { name, exact: true }).click(),
    hasFocus: (elementId) => expect.poll(() => tab.evaluate(() => document.activeElement.id)).toBe(elementId),
    async retype(change) {
      const text = change(await typed());
      await editor.press("Control+a");
      await tab.keyboard.insertText(text);
    },
    async edit(change) {
      await tab.button("Edit").click();
      await tab.retype(change);
    },
    async save() {
      await tab.button("Save").click();
      await tab.button("Saved").waitFor();
    },
  });
}

/** Gives `open(folder, id)`, which starts a workspace and a tab on it. The browser closes after the file's tests. */
export function opener(fileBrowser) {
  afterAll(() => fileBrowser.close());
  return async (folder, id = "", { browser = fileBrowser, cli, env, view, viewport = { width: 1400, height: 900 } } = {}) => {
    const server = view ?? (await startView(folder, env, cli));
    onTestFinished(async () => void (await server.stop?.()));
    const context = await browser.newContext({ viewport });
    onTestFinished(() => context.close());
    return newTab(context, server, `${server.url}#/${id}`);
  };
}
