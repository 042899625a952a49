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

function onPath(names) {
  return process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
}

const findChromium = () => process.env.CHROMIUM_PATH || [...onPath(NAMES), ...APPLICATIONS].find(existsSync);
const findFirefox = () =>
  process.env.FIREFOX_PATH ||
  [...onPath(["firefox-esr", "firefox"]), "/Applications/Firefox.app/Contents/MacOS/firefox"].find(existsSync);

function install(name, variable, find) {
  // The lock makes a second test file wait for the first one's install.
  const script = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${name}`;
  const [program, ...args] = [
    ...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]),
    "flock",
    "/var/lock/pi-brain-browsers",
    "sh",
    "-c",
    script,
  ];
  try {
    execFileSync(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  } catch (cause) {
    throw new Error(`The tests need ${name}, and could not install Debian's. Install it, or set ${variable}.`, { cause });
  }
  return find();
}

/** `CHROMIUM_PATH`, else a Chromium or Chrome on this machine, else Debian's package. WebGL runs in software. */
export function launchChromium(args = ["--enable-unsafe-swiftshader"]) {
  return chromium.launch({ executablePath: findChromium() ?? install("chromium", "CHROMIUM_PATH", findChromium), args });
}

/** A stock Firefox, found like Chromium. Playwright drives only its own build of it, so this is Puppeteer's. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({ browser: "firefox", executablePath: findFirefox() ?? install("firefox-esr", "FIREFOX_PATH", findFirefox) });
}

/** The real `pi-brain view --no-open`, running in a folder: `{ url, readOnly, stop }`. `under` is a command that runs it. */
export async function startView(folder, env = {}, cli = CLI, under = []) {
  const [program, ...words] = [...under, process.execPath, cli, "view", "--no-open", "--json"];
  const child = spawn(program, words, {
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
