// The one script of a published site. Every page can be read without it.
import { fitsLog } from "../../../core/workspace/log.ts";
import { enhance } from "../prose/enhance.ts";
import { landOn } from "../prose/landing.ts";
import { search } from "./search.ts";

const assets = new URL(".", document.querySelector("script")?.src).href;
const isDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  document.documentElement.dataset.theme = isDark.matches ? "dark" : "light";
}

function filterLog(form: HTMLFormElement): void {
  const filter = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  for (const item of document.querySelectorAll<HTMLElement>("[data-row]"))
    item.hidden = !fitsLog(JSON.parse(item.dataset.row ?? ""), filter);
  form.parentElement
    ?.querySelector(".empty")
    ?.toggleAttribute("hidden", document.querySelector("[data-row]:not([hidden])") !== null);
}

async function showResults(input: HTMLInputElement, results: HTMLElement): Promise<void> {
  const question = input.value;
  const found = question.trim() === "" ? [] : await search(question, assets);
  if (input.value !== question) return;
  results.replaceChildren(...found);
  results.hidden = found.length === 0;
  scrollTo(0, 0);
}

/** The browser finds a plain anchor by itself, but not a nested one, nor one in a folded callout. */
function land(): void {
  const anchor = decodeURIComponent(location.hash.slice(1));
  if (anchor) landOn(document.body, { anchor });
}

applyTheme();
isDark.addEventListener("change", applyTheme);
addEventListener("hashchange", land);
addEventListener("DOMContentLoaded", () => {
  const [input, results] = [document.querySelector("input"), document.querySelector<HTMLElement>(".results")];
  const [form, prose] = [document.querySelector("form"), document.querySelector(".prose")];
  if (input && results) input.oninput = () => showResults(input, results);
  if (form) form.onchange = window.onpageshow = () => filterLog(form);
  if (prose) void enhance(prose, assets);
  if (performance.getEntriesByType("navigation")[0]?.toJSON().type === "navigate") land();
});
