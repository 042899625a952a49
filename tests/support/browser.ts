import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { CLI } from "./home.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const APPLICATIONS = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, ...APPLICATIONS].find(existsSync);
}

function installChromium() {
  // The lock makes a second test file wait for the first one's install.
  const script = "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium";
  const [program, ...args] = [
    ...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]),
    "flock",
    "/var/lock/pi-brain-chromium",
    "sh",
    "-c",
    script,
  ];
  try {
    execFileSync(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  } catch (cause) {
    throw new Error("The tests need Chromium, and could not install Debian's. Install it, or set CHROMIUM_PATH.", { cause });
  }
  return findChromium();
}

/** `CHROMIUM_PATH`, else a Chromium or Chrome on this machine, else Debian's package. WebGL runs in software. */
export function launchChromium(args = ["--enable-unsafe-swiftshader"]) {
  return chromium.launch({ executablePath: findChromium() ?? installChromium(), args });
}

/** The real `pi-brain view --no-open`, running in a folder: `{ url, readOnly, stop }`. */
export async function startView(folder, env = {}, cli = CLI) {
  const child = spawn(process.execPath, [cli, "view", "--no-open", "--json"], {
    cwd: folder.root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  const printed = JSON.parse(line);
  if (!printed?.url) throw new Error(`pi-brain view did not start: ${line}`);
  return { ...printed, pid: child.pid, stop: () => child.kill() && closed };
}
