import type { ServerResponse } from "node:http";
import { revisionsOf } from "../operations/workspace/revisions.ts";
import type { Workspace } from "../operations/workspace/workspace.ts";

/** Tells a page, by server-sent events, the workspace's revision and then every new one. */
export async function tellRevisions(workspace: Workspace, response: ServerResponse): Promise<void> {
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  let told = "";
  for await (const revision of revisionsOf(workspace, () => !response.closed)) {
    if (revision !== told) response.write(`data: ${JSON.stringify(revision)}\n\n`);
    told = revision;
  }
}
