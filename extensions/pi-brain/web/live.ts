import type { ServerResponse } from "node:http";
import { revisionsOf } from "../operations/workspace/revisions.ts";
import type { Workspace } from "../operations/workspace/workspace.ts";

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
    for await (const revision of revisionsOf(this.#workspace, () => this.#clients.size > 0)) {
      for (const [client, told] of this.#clients) {
        if (told === revision) continue;
        client.write(`data: ${JSON.stringify(revision)}\n\n`);
        this.#clients.set(client, revision);
      }
    }
    this.#isPolling = false;
  }
}
