import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI } from "./home.ts";

/** The SDK's own client, connected to `pi-brain mcp` in a folder. */
export async function connectMcp(folder, ...args) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], cwd: folder.root, env: process.env }),
  );
  const tool = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, tool };
}
