import { signal } from "@preact/signals";
import { addressOf, HEALTH, REVIEW, readAddress } from "../../core/workspace/model.ts";

export interface Route {
  view: "page" | typeof REVIEW | typeof HEALTH;
  /** The selection, which every column shows. "" for none. */
  id: string;
  heading: string;
}

function readRoute(): Route {
  const { id, heading } = readAddress(location.hash);
  if (id === HEALTH) return { view: HEALTH, id: "", heading };
  return `${id}/`.startsWith(`${REVIEW}/`)
    ? { view: REVIEW, id: id.slice(REVIEW.length + 1), heading }
    : { view: "page", id, heading };
}

/** The address is the only place where the selection is kept, so Back, reload and bookmarks all work. */
export const route = signal(readRoute());

addEventListener("hashchange", () => {
  route.value = readRoute();
});

export function go(id: string): void {
  location.hash = addressOf(id);
}
