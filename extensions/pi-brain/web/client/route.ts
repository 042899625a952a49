import { signal } from "@preact/signals";
import { addressOf, HEALTH, LOG, REVIEW, readAddress, type Spot, TRASH } from "../../core/workspace/model.ts";
import { type Position, readingPosition } from "./prose/landing.ts";

const VIEWS = [REVIEW, HEALTH, LOG, TRASH] as const;

export interface Route extends Spot {
  view: "page" | (typeof VIEWS)[number];
  /** The selection, which every column shows. "" for none. */
  id: string;
  /** Where the person was reading, if they have come back by Back, Forward or a reload. */
  position?: Position | undefined;
}

/** Names the entry of the tab's history that is on show. */
let entry = "";

function readRoute(): Route {
  if (!history.state) history.replaceState(crypto.randomUUID(), "");
  entry = `position ${history.state}`;
  const { id, ...spot } = readAddress(location.hash);
  const view = VIEWS.find((name) => `${id}/`.startsWith(`${name}/`));
  const position = JSON.parse(sessionStorage.getItem(entry) ?? "null") ?? undefined;
  return { ...spot, position, view: view ?? "page", id: view ? id.slice(view.length + 1) : id };
}

function leave(): void {
  const page = document.getElementById("page");
  if (page) sessionStorage.setItem(entry, JSON.stringify(readingPosition(page)));
}

/** The address is the only place where the selection is kept, so Back, reload and bookmarks all work. */
export const route = signal(readRoute());

history.scrollRestoration = "manual";
addEventListener("pagehide", leave);
addEventListener("hashchange", () => {
  leave();
  route.value = readRoute();
});

function visit(address: string): void {
  if (location.hash === address) route.value = { ...route.value, position: undefined };
  else location.hash = address;
}

export const go = (id: string, spot?: Spot): void => visit(addressOf(id, spot));

// A link to where the person already is raises no event, but should take them to its place again.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) visit(location.hash);
});
