import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Workspace } from "./workspace.ts";

const POLL_MS = 100;
/** Where files raise no events each look costs a stat of every file, so looks keep this many times their cost apart. */
const REST_FACTOR = 6;

/** The workspace's revision, changed or not, again and again for as long as it is wanted. */
export async function* revisionsOf(workspace: Workspace, isWanted: () => boolean): AsyncGenerator<string> {
  for (let previous = 0; isWanted(); ) {
    const start = performance.now();
    // A home that cannot be read is news too: the reader asks again, and shows the error.
    yield await workspace.revision().catch(messageOf);
    // One slow poll may only have indexed a change, so the pause follows the faster of the last two.
    const cost = performance.now() - start;
    await sleep(Math.max(POLL_MS, Math.min(cost, previous) * REST_FACTOR), undefined, { ref: false });
    previous = cost;
  }
}
