import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sourceAt } from "../../extensions/pi-brain/core/upgrade/package-source.ts";
import { Folder, makeHome, makeRepository, PACKAGE, PI } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const SOURCE = "https://git.invalid/acme/pi-brain";
const README = readFileSync(join(PACKAGE, "templates/home/readme.md"), "utf8");

/** This package in a git repository, and a real pi that has installed it from there. git maps the address to that folder. */
function install() {
  const manifest = (version) =>
    JSON.stringify({ name: "pi-brain-home", version, type: "module", pi: { extensions: ["./extensions/pi-brain/index.ts"] } });
  const upstream = makeRepository({ "package.json": manifest("1.0.0") });
  for (const folder of ["extensions", "tools", "templates", "prompts"])
    cpSync(join(PACKAGE, folder), upstream.path(folder), { recursive: true });
  const release = (version, files = {}) =>
    upstream
      .write({ ...files, "package.json": manifest(version) })
      .commit()
      .git("tag", `v${version}`);
  release("1.0.0");

  const agent = new Folder().write({ "settings.json": JSON.stringify({ npmCommand: ["true"] }) });
  symlinkSync(join(PACKAGE, "node_modules"), agent.path("node_modules"));
  const env = {
    PI_CODING_AGENT_DIR: agent.root,
    PI_OFFLINE: "",
    PI_BRAIN_PI: PI,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${upstream.root}.insteadOf`,
    GIT_CONFIG_VALUE_0: SOURCE,
  };
  expect(agent.run(process.execPath, [PI, "install", SOURCE], env).code).toBe(0);
  const cli = agent.path("git/git.invalid/acme/pi-brain/tools/pi-brain.mjs");
  return {
    release,
    pi: (home, prompt) => home.run(process.execPath, [PI, "--no-session", "-p", prompt], env),
    update: (home, ...args) => home.run(process.execPath, [cli, "update", ...args], env),
  };
}

describe("update", () => {
  it("updates the package through pi, then applies its scaffold on a yes and keeps the person's edits", async () => {
    const [home, { release, pi, update }] = [await makeHome(), install()];
    home.write({
      "README.md": `${home.read("README.md")}\nAsk Kim for access.\n`,
      "AGENTS.md": "Our own rules.\n",
      ".gitignore": "*.tmp\n",
    });
    release("1.1.0", {
      "templates/home/readme.md": README.replace("Start at", "Begin at"),
      "templates/home/agents.md": "New rules.\n",
    });
    const before = home.snapshot();
    expect(update(home).all).toMatch(
      /Updated pi-brain from 1.0.0 to 1.1.0.*\+What this team.*Begin at.*AGENTS.md has edits of yours/s,
    );
    expect(update(home, "--apply").err).toContain("needs a person's yes");
    expect(home.snapshot()).toEqual(before);

    expect(update(home, "--apply", "--yes").code).toBe(0);
    expect(home.read("README.md")).toMatch(/Begin at.*Ask Kim/s);
    expect(home.read("AGENTS.md")).toBe("Our own rules.\n");
    expect(home.read(".gitignore")).toMatch(/^\*\.tmp\n\.env\n/);
    expect(home.read("brain.config.yml")).toBe(before["brain.config.yml"].replace(/(template_version: ).*/, "$1v1.1.0"));

    expect(update(home, "--version=v9.9.9").code).toBe(2);
    expect(pi(home, "/brain:update --version=v1.0.0").all).toContain("from 1.1.0 to 1.0.0");
  });

  it("as a tool, changes the home only on the person's yes", async () => {
    const home = await makeHome();
    rmSync(home.path(".gitattributes"));
    const pi = await startPi(home);
    pi.answers = [false, true];
    expect((await pi.tool("brain_update", { apply: true })).text).toMatch(/pi does not fetch.*said no/s);
    expect(home.has(".gitattributes")).toBe(false);
    await pi.tool("brain_update", { apply: true });
    expect(home.has(".gitattributes")).toBe(true);
  });

  it.each([
    ["npm:@acme/brain@1.0.0", "npm:@acme/brain@2.0.0"],
    ["git:example.com/acme/brain@v1", "git:example.com/acme/brain@v2.0.0"],
    ["git:git@example.com:acme/brain", "git:git@example.com:acme/brain@v2.0.0"],
    ["ssh://git@example.com/acme/brain@release/1", "ssh://git@example.com/acme/brain@v2.0.0"],
  ])("keeps the source %s at another version", (source, expected) => expect(sourceAt(source, "v2.0.0")).toBe(expected));

  it("lets no version name another source", () => {
    expect(() => sourceAt("npm:brain", "npm:other")).toThrow("not a version");
    expect(() => sourceAt("npm:brain", "someone/other")).toThrow("not a version");
    expect(() => sourceAt("npm:brain@file:/a.tgz", "v2")).toThrow("no other versions");
  });
});
