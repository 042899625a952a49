// `npm start` opens pi in a git-ignored copy of the example home. `check` validates a fresh copy.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../", import.meta.url));
const { PI_BRAIN_HOME: _elsewhere, ...env } = process.env;

function run(cwd, program, ...args) {
  const { status } = spawnSync(program, args, { cwd, env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const brain = (home, ...args) => run(home, process.execPath, join(root, "tools/pi-brain.mjs"), ...args);

function copyExample(home) {
  cpSync(join(root, "example"), home, { recursive: true });
  run(home, "git", "init", "--quiet", "--initial-branch=main");
}

if (process.argv[2] === "check") {
  const home = mkdtempSync(join(tmpdir(), "pi-brain-example-"));
  process.on("exit", () => rmSync(home, { recursive: true }));
  copyExample(home);
  brain(home, "sync");
  brain(home, "links");
} else {
  const home = join(root, ".example");
  if (!existsSync(home)) copyExample(home);
  if (process.stdin.isTTY && process.stdout.isTTY) {
    const pi = join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
    run(home, process.execPath, pi, "-e", root, ...process.argv.slice(3));
  } else {
    const question = "Why are orders in Postgres?";
    brain(home, "status");
    console.log(`\n> ${question}`);
    brain(home, "ask", question, "--limit", "3");
  }
}
