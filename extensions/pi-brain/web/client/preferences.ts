import { effect, type Signal, signal } from "@preact/signals";

const YEAR_SECONDS = 365 * 24 * 3600;

/** Kept in a cookie, because the browser's storage is by port and every server has a new one. */
function preference(name: string, initial: string): Signal<string> {
  const key = `pi_brain_${name}=`;
  const stored = document.cookie.split("; ").find((cookie) => cookie.startsWith(key));
  const chosen = signal(stored?.slice(key.length) ?? initial);
  chosen.subscribe((value) => {
    if (value === initial && !document.cookie.includes(key)) return;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is asynchronous, and the first paint needs the value.
    document.cookie = `${key}${value}; Max-Age=${YEAR_SECONDS}; SameSite=Strict; Path=/`;
  });
  return chosen;
}

/** On a small laptop the page must still be the widest column. */
const fitted = (width: number): string => String(Math.round(width * Math.min(1, Math.max(innerWidth, 1000) / 1400)));

export const treeWidth = preference("tree", fitted(290));
export const sideWidth = preference("side", fitted(420));
export const previewing = preference("preview", "");

const chosenTheme = preference("theme", "");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): string => (systemIsDark.matches ? "dark" : "light");

export const theme = signal("");

function applyTheme(): void {
  const name = chosenTheme.value || systemTheme();
  document.documentElement.dataset.theme = name;
  theme.value = name;
}

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const other = theme.value === "dark" ? "light" : "dark";
  chosenTheme.value = other === systemTheme() ? "" : other;
}

effect(applyTheme);
systemIsDark.addEventListener("change", applyTheme);
