import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { Folder } from "../../support/home.ts";
import { call } from "../../support/model.ts";
import { agentsProject } from "../support.ts";
import { PROTOCOLS } from "./protocols.ts";

const installed = (path) => join(process.env.AGENT_CLIENTS, "node_modules", path);

/** Each client's headless command, trusting the project as its person would have, and its own tools. */
const CLIENTS = {
  claude: {
    start: (url) => ({
      command: [
        installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
        "--allowedTools=Bash,Write,Read,mcp__pi-brain",
        "-p",
      ],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    }),
    write: (file_path, content) => call("Write", { file_path, content }),
    shell: (command) => call("Bash", { command }),
    brain: (name, input) => call(`mcp__pi-brain__${name}`, input),
  },
  codex: {
    start: (url, project) => ({
      command: [installed(".bin/codex"), "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"],
      files: {
        ".codex/config.toml": `model = "gpt-5.5"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\n[projects."${project}"]\ntrust_level = "trusted"\n`,
      },
    }),
    write: (file, content) => call("apply_patch", `*** Begin Patch\n*** Add File: ${file}\n+${content}\n*** End Patch\n`),
    shell: (cmd) => call("exec_command", { cmd }),
    brain: (name, input) => ({ ...call(name, input), namespace: "mcp__pi_brain" }),
  },
  gemini: {
    start: (url) => ({
      command: [installed(".bin/gemini"), "-m", "gemini-2.5-pro", "--yolo", "-p"],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        ".gemini/settings.json":
          '{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}',
      },
    }),
    write: (file_path, content) => call("write_file", { file_path, content }),
    shell: (command) => call("run_shell_command", { command }),
    brain: (name, input) => call(`mcp_pi-brain_${name}`, input),
  },
};

/** Runs a client on one prompt, and gives the body of each request that it made. */
async function converse(client, repository, prompt, replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const [, encode] = Object.entries(PROTOCOLS).find(([part]) => request.url.includes(part)) ?? [];
    if (!encode) return response.writeHead(404).end("{}");
    const turn = requests.push(await text(request));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(encode(replies[turn - 1] ?? "Done.", `call_${turn}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { command, env, files = {} } = client.start(`http://127.0.0.1:${server.address().port}`, repository.root);
  const child = spawn(command[0], [...command.slice(1), prompt], {
    cwd: repository.root,
    env: { HOME: new Folder().write(files).root, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    timeout: 150_000,
  });
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  server.close();
  expect(code, errors).toBe(0);
  return requests;
}

describe.each(Object.entries(CLIENTS))("the real %s", (_name, client) => {
  it("is briefed, reminded, gated and watched, and has the brain's tools", async () => {
    expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
    const { home, repository } = await agentsProject();
    const [first, forbidden, , guarded, watched, checked, why] = await converse(
      client,
      repository,
      "Move the catalogue to MongoDB",
      [
        client.write(repository.path("src/tax.ts"), "parseFloat(1);"),
        client.write(repository.path("notes.txt"), "Fine."),
        client.shell("touch deployed"),
        client.shell("echo 'parseFloat(2);' > src/made.ts"),
        client.brain("brain_check", {}),
        client.brain("brain_why", { path: "db/schema.sql" }),
      ],
    );
    expect(first).toContain("This repository is the scope shop");
    expect.soft(first).toContain("no transactions across orders");
    expect(forbidden).toContain("No floats for money");
    expect(guarded).toContain("the request is in the brain's inbox");
    expect(watched).toContain("src/made.ts:1");
    expect(checked.split("src/made.ts:1").length).toBeGreaterThan(watched.split("src/made.ts:1").length);
    expect(why).toContain("The rule is: The schema is guarded");
    expect(["src/tax.ts", "deployed", "notes.txt"].map((path) => repository.has(path))).toEqual([false, false, true]);
    expect(home.json("tend").items).toMatchObject([{ kind: "request", scope: "shop" }]);
  });
});
