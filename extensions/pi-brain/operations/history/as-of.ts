import { late } from "../../core/late.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context, Outcome } from "../context.ts";

/** Runs a reading operation on the home as it is or, given `at`, as it was. Only the latter loads what reads git. */
export async function readAsOf<Data extends object>(
  context: Context,
  home: Home,
  at: string | undefined,
  read: (then: Home) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  return at === undefined ? read(home) : (await late(() => import("./past.ts"))).readPast(context, home, at, read);
}
