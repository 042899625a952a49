// npm run test:agents: installs each maker's client, then runs real.ts against them where there is only loopback. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE } from "../../support/home.ts";

const dependencies = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.4", "@google/gemini-cli": "0.72.0" };
const folder = process.env.AGENT_CLIENTS ?? join(PACKAGE, "node_modules/.cache/agent-clients");
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
  cwd: folder,
  stdio: "inherit",
});

const tests = [
  "sh",
  "-c",
  'ip link set lo up && vitest run --config tests/agents/clients/vitest.config.ts "$@"',
  "sh",
  ...process.argv.slice(2),
];
const env = { ...process.env, AGENT_CLIENTS: folder };
process.exit(spawnSync("unshare", ["--map-root-user", "--net", ...tests], { cwd: PACKAGE, env, stdio: "inherit" }).status ?? 1);
