import type { Amendment } from "../../core/edits.ts";
import { readBytes } from "../files.ts";
import type { Home } from "../home.ts";
import { LOCAL } from "../local.ts";
import { checkoutMark } from "./checkout.ts";

const SWITCH = `${LOCAL}/autonomy`;

/** Whether the person turned autonomy on in this very checkout. */
export function isAutonomous(home: Home): boolean {
  return readBytes(`${home.root}/${SWITCH}`)?.toString() === checkoutMark(home, "autonomy");
}

export function switchAutonomy(home: Home, enabled: boolean): Amendment {
  return { path: SWITCH, amend: () => (enabled ? checkoutMark(home, "autonomy") : undefined), verbatim: true };
}
