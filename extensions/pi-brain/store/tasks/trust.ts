import type { Amendment } from "../../core/edits.ts";
import { OPERATIONS, type TaskOperation, type Trust, trustOf } from "../../core/tasks/task.ts";
import { readConfig } from "../home/config.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

/** The operations that were last `ask` or `blocked` in this checkout. The list only restricts, so it needs no checkout mark. */
const guarded = localFile<TaskOperation[]>("guarded-operations.json", []);

const runsUnasked = (trust: Trust): boolean => trust === "silent" || trust === "notify";

/** The operations that the config now lets run unasked, and did not before. */
export function loosened(home: Home): TaskOperation[] {
  const [config, before] = [readConfig(home), guarded.read(home)];
  return OPERATIONS.filter((operation) => before.includes(operation) && runsUnasked(trustOf(config, operation)));
}

/** `autonomy_trust` as it holds here: what was loosened counts as `ask` until the person has agreed. */
export function trustInForce(home: Home, operation: TaskOperation): Trust {
  return loosened(home).includes(operation) ? "ask" : trustOf(readConfig(home), operation);
}

/** Remembers what the config guards now, and lets go of `released` alone. */
export function recordTrust(home: Home, released: readonly TaskOperation[] = []): Amendment {
  const config = readConfig(home);
  const change = guarded.update((before) =>
    OPERATIONS.filter((each) => !runsUnasked(trustOf(config, each)) || (before.includes(each) && !released.includes(each))),
  );
  return { ...change, verbatim: true };
}
