import { join } from "node:path";
import { digestOf } from "../../extensions/pi-brain/core/digest.ts";
import { CLI, PACKAGE } from "./home.ts";
import { runs, SEED } from "./seeded.ts";

/** Runs the CLI in a folder, and kills it just before its `point`-th change there. */
export function cliKilledAt(folder, point, ...args) {
  const preload = join(PACKAGE, "tests/support/kill-at.mjs");
  return folder.run(process.execPath, ["--import", preload, CLI, ...args], {
    KILL_AT: String(point),
    TMPDIR: process.env.TEST_SANDBOX,
  });
}

/** Runs the CLI to its end, and gives seeded points at which to kill the same run: `FAULT_RUNS` of them, or all that it has. */
export function killPoints(folder, ...args) {
  const changes = Number(/changes: (\d+)/.exec(cliKilledAt(folder, 0, ...args).err)[1]);
  const points = Array.from({ length: changes }, (_, index) => index + 1);
  const rank = (point) => digestOf(`${SEED} ${point}`);
  return points.sort((a, b) => rank(a).localeCompare(rank(b))).slice(0, runs(6));
}
