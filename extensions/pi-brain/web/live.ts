import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import type { Workspace } from "../operations/view/workspace.ts";

const POLL_MS = 100;
/** Where files raise no events each look costs a stat of every file, so looks keep this many times their cost apart. */
const REST_FACTOR = 6;

/** Tells each open page, by a server-sent event, the workspace's revision and then every new one. */
export class Live {
  readonly #workspace: Workspace;
  /** The revision that each was last told. */
  readonly #clients = new Map<ServerResponse, string>();
  #isPolling = false;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  add(response: ServerResponse): void {
    response.writeHead(200, { "Content-Type": "text/event-stream" }).write("retry: 1000\n\n");
    this.#clients.set(response, "");
    response.on("close", () => this.#clients.delete(response));
    if (!this.#isPolling) void this.#poll();
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    for (let previous = 0; this.#clients.size > 0; ) {
      const start = performance.now();
      // A home that cannot be read is news too: the page asks again, and shows the error.
      const revision = await this.#workspace.revision().catch(messageOf);
      for (const [client, told] of this.#clients) {
        if (told === revision) continue;
        client.write(`data: ${JSON.stringify(revision)}\n\n`);
        this.#clients.set(client, revision);
      }
      // One slow look was a change being indexed. Two in a row are what looking costs.
      const cost = performance.now() - start;
      await sleep(Math.max(POLL_MS, Math.min(cost, previous) * REST_FACTOR), undefined, { ref: false });
      previous = cost;
    }
    this.#isPolling = false;
  }
}
