import type { Amendment } from "../../core/edits.ts";
import { readBytes } from "../disk/files.ts";
import { checkoutMark } from "../home/checkout-mark.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";

const SWITCH = `${LOCAL}/autonomy`;

/** Whether the person turned autonomy on in this very checkout. */
export function isAutonomous(home: Home): boolean {
  return readBytes(`${home.root}/${SWITCH}`)?.toString() === checkoutMark(home, "autonomy");
}

export function switchAutonomy(home: Home, enabled: boolean): Amendment {
  return { path: SWITCH, amend: () => (enabled ? checkoutMark(home, "autonomy") : undefined), verbatim: true };
}
