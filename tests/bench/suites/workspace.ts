import { appendFileSync } from "node:fs";
import { launchChromium, startView } from "../../support/browser.ts";
import { benchPi, corpusHome, measureCli, median, middle, ms, readQuestions, row, time, times, timeTool } from "../kit.ts";

const RUNS = 5;

/** Waits in the page itself, frame by frame, since Playwright's own waits back off. */
const untilText = (tab, selector, text) =>
  tab.waitForFunction(([within, wanted]) => document.querySelector(within)?.textContent.includes(wanted), [selector, text]);

/** From a new server's address to a drawn tree and page, and how long the server took to give that address. */
async function timeOpening(browser, home, path) {
  const tab = await browser.newPage();
  const start = performance.now();
  const view = await startView(home);
  const listening = performance.now() - start;
  const usable = await time(async () => {
    await tab.goto(`${view.url}#/${path}`, { waitUntil: "commit" });
    await tab.waitForFunction(
      () => document.querySelector("[role=treeitem][aria-selected=true]") && document.querySelector(".prose"),
    );
  });
  return { tab, view, listening, usable };
}

/** How long each key takes to be handled, while some 2,000 dots are laid out. */
async function timeTyping(tab) {
  await tab.getByRole("button", { name: "Clusters" }).click();
  await tab.keyboard.press("Control+e");
  await tab.locator(".cm-focused").waitFor();
  await tab.evaluate(() => {
    let opened = 0;
    for (const label of document.querySelectorAll(".clusters label:not(:has(:checked))")) {
      if (opened < 2000) label.querySelector("input").click();
      opened += Number(label.querySelector(".amount").textContent.replace(",", ""));
    }
  });
  await tab.waitForFunction(() => document.querySelector("#graph").ariaBusy === "true");
  const waits = [];
  for (let key = 0; key < 60; key++) {
    waits.push(await time(() => tab.keyboard.press("a")));
    await tab.waitForTimeout(80);
  }
  return waits;
}

export default async function ({ data }) {
  const home = await corpusHome(data);
  const questions = readQuestions(data).map(({ text }) => text);
  const { path } = home.json("ask", questions[0], "--kind", "note").hits[0];
  const ask = middle(questions.slice(0, 7).map((question) => measureCli(home, "ask", question).time));
  const pi = await benchPi(home);
  const tool = await timeTool(pi, "brain_ask", (run) => ({ question: questions[run] }));
  await pi.close();

  const browser = await launchChromium();
  const openings = [];
  for (let run = 0; run <= RUNS; run++) {
    await openings.at(-1)?.tab.context().close();
    await openings.at(-1)?.view.stop();
    openings.push(await timeOpening(browser, home, path));
  }
  const [listening, usable] = ["listening", "usable"].map((key) => middle(openings.slice(1).map((opening) => opening[key])));
  row("`pi-brain ask`, 10,000 files", ms(ask));
  row("`pi-brain view`, until it has read the home and prints its address", ms(listening));
  row("Tree and page usable, from opening that address", `${ms(usable)}, ${times(usable / ask)} ask`, "≤ 3×", usable <= 3 * ask);

  const { tab, view } = openings.at(-1);
  await tab.locator("#graph[aria-busy=false]").waitFor({ timeout: 120_000 });
  const searches = [];
  for (const question of questions.slice(0, 16)) {
    const timeFetch = async (id) => {
      const start = performance.now();
      await (
        await fetch(`/api/search?${new URLSearchParams({ id })}`, {
          headers: { Authorization: `Bearer ${localStorage.getItem("key")}` },
        })
      ).json();
      return performance.now() - start;
    };
    searches.push(await tab.evaluate(timeFetch, question));
  }
  const search = middle(searches.slice(1));
  row("Search, from the browser", `${ms(search)}, ${times(search / tool)} brain_ask (${ms(tool)})`, "≤ 2×", search <= 2 * tool);

  const live = await median(async (run) => {
    appendFileSync(home.path(path), `\n\nChange number ${run}.\n`);
    await untilText(tab, ".prose", `Change number ${run}.`);
  }, RUNS);
  row("A change on disk shows, one straight after another", ms(live), "≤ 1,000 ms", live <= 1000);

  const waits = await timeTyping(tab);
  const [first, ...later] = waits;
  const worst = Math.max(...later);
  row(
    "A key, while 2,000 dots are laid out (WebGL in software)",
    `${ms(middle(waits))}, the first ${ms(first)}, the worst other ${ms(worst)}`,
    "never blocked",
  );
  await browser.close();
  await view.stop();
}
