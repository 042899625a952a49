import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../../extensions/pi-brain/core/errors.ts";
import { type Context, type Outcome, optionalHome } from "../../extensions/pi-brain/operations/context.ts";
import { JOBS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import {
  fitsHome,
  type Job,
  job,
  type Tool,
  toolAnnotations,
  toolDescription,
} from "../../extensions/pi-brain/operations/jobs/job.ts";
import { toolSchema } from "../../extensions/pi-brain/operations/jobs/schema.ts";
import { callTool } from "../../extensions/pi-brain/operations/jobs/tool-call.ts";
import { systemPrompt } from "../../extensions/pi-brain/operations/status/prompt.ts";
import { watchHomes } from "../../extensions/pi-brain/store/catalog/open.ts";
import { packageVersion } from "../../extensions/pi-brain/store/home/resources.ts";
import { serveResources } from "./resources.ts";

/** pi needs no such tool, since its gates judge each change as it is made. */
const CHECK_JOB = job({
  summary: "Hold the uncommitted change, or the branch since `base`, to the constraints",
  tool: { name: "brain_check", active: "with home", readOnly: true },
  params: { base: { about: "a git revision" } },
  load: async () => (await import("../../extensions/pi-brain/operations/reports/check.ts")).check,
});

/** Serves until the client closes stdin. The caller is an agent and there is nobody to ask, so nothing here can approve. */
export async function serve(given: Context): Promise<Outcome> {
  const context: Context = {
    ...given,
    actor: given.actor === "person" ? "agent" : given.actor,
    person: undefined,
    progress: undefined,
    staysInProject: true,
    conversation: crypto.randomUUID(),
  };
  const home = optionalHome(context);
  watchHomes();
  const instructions = home && (await systemPrompt(context, home, true));
  serveStdio(() => {
    const server = new Server(
      { name: "pi-brain", version: packageVersion() },
      { capabilities: { tools: {}, resources: {} }, ...(instructions && { instructions }) },
    );
    serveTools(server, context);
    serveResources(server, context);
    return server;
  });
  return { text: "", data: {} };
}

function serveTools(server: Server, context: Context): void {
  const offered = (): { job: Job; tool: Tool }[] => {
    const hasHome = optionalHome(context) !== undefined;
    return [...JOBS, CHECK_JOB].flatMap((job) => (job.tool && fitsHome(job.tool, hasHome) ? [{ job, tool: job.tool }] : []));
  };
  server.setRequestHandler("tools/list", () => ({
    tools: offered().map(({ job, tool }) => ({
      name: tool.name,
      description: toolDescription(job),
      inputSchema: toolSchema(job),
      annotations: { title: job.summary, ...toolAnnotations(tool) },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const reply = (text: string, isError: boolean): CallToolResult => ({ content: [{ type: "text", text }], isError });
    const found = offered().find(({ tool }) => tool.name === params.name);
    if (!found)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name} here. List the tools again.`);
    try {
      return reply((await callTool(found.job, { ...context, signal: mcpReq.signal }, params.arguments)).text, false);
    } catch (error) {
      return reply(messageOf(error), true);
    }
  });
}
