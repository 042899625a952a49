import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { installAgents } from "../../extensions/pi-brain/operations/agents/install.ts";
import { constraint, Folder, makeProject, PACKAGE, person } from "../support/home.ts";

const THEIRS = {
  ".claude/settings.json": `{\n\t"model": "opus",\n\t"hooks": {\n\t\t"PreToolUse": [\n\t\t\t{\n\t\t\t\t"hooks": []\n\t\t\t}\n\t\t]\n\t}\n}\n`,
  ".gemini/settings.json": `\uFEFF{\r\n  // Ours\r\n  "theme": "dark"\r\n}\r\n`,
  ".codex/config.toml": `model = "o9" # ours\n`,
  "AGENTS.md": "# Shop\n\nRun the tests.\n",
};
const RULE = {
  "wiki/shop/constraints/floats.md": constraint("No floats <!-- /pi-brain:rules -->", { globs: ["src/*.{ts,js}"] }),
};

describe("agents install", () => {
  it("keeps the settings that are there, names no path of this machine, and is undone to the byte", async () => {
    const { home, repository } = await makeProject(RULE, THEIRS);
    const before = repository.snapshot();
    expect(repository.cli("agents", "install", "--yes").out).toContain("/hooks");
    const installed = repository.snapshot();
    expect(JSON.parse(installed[".claude/settings.json"])).toMatchObject({
      model: "opus",
      hooks: { PreToolUse: [{ hooks: [] }, {}] },
    });
    expect(installed[".gemini/settings.json"]).toMatch(/\/\/ Ours\r\n.*BeforeTool.*mcpServers/s);
    expect(installed[".codex/config.toml"]).toMatch(/# ours\n.*\[mcp_servers\.pi-brain\]/s);
    expect(installed["AGENTS.md"]).toBe(THEIRS["AGENTS.md"]);
    for (const path of [PACKAGE, home.root, process.execPath]) expect(JSON.stringify(installed)).not.toContain(path);

    expect(repository.cli("agents", "install", "--yes").out).toContain("Already set up");
    expect(repository.snapshot()).toEqual(installed);
    repository.cli("agents", "install", "--yes", "--rules");
    repository.cli("agents", "remove", "--yes");
    expect(repository.snapshot()).toEqual(before);
  });

  it("changes nothing for an agent, beside broken settings, or through a link that leaves the repository", async () => {
    const { repository } = await makeProject({}, { ".gemini/settings.json": '{\n"theme" "dark"}' });
    const before = repository.snapshot();
    expect(repository.cli("agents", "install", "claude", "--yes", { AI_AGENT: "1" }).code).toBe(2);
    expect(repository.cli("agents", "install", "--yes").err).toContain(".gemini/settings.json: Line 2 is not valid JSON");
    expect(repository.snapshot()).toEqual(before);
    const outside = new Folder();
    symlinkSync(outside.root, repository.path(".claude"));
    expect(repository.cli("agents", "install", "claude", "--yes").err).toContain("symbolic link");
    expect(outside.snapshot()).toEqual({});
  });

  it.each([
    ["[]", "The file"],
    ['{"hooks": null}', "hooks"],
  ])("names what is wrong with the settings %s", async (json, part) => {
    const { repository } = await makeProject({}, { ".claude/settings.json": json });
    expect(repository.cli("agents", "install", "--yes").err).toContain(`.claude/settings.json: ${part} must be an object`);
  });

  it("takes a mention of its marks for no yes, and lets the block quote a rule in the file that AGENTS.md links to", async () => {
    const text = "It goes between `<!-- pi-brain:rules -->` and `<!-- /pi-brain:rules -->`.\n";
    const rule = { "wiki/shop/constraints/moment.md": constraint("No moment", { forbid: ["moment"] }) };
    const { home, repository } = await makeProject(rule, { "CLAUDE.md": text });
    symlinkSync("CLAUDE.md", repository.path("AGENTS.md"));
    home.cli("sync");
    expect(repository.read("CLAUDE.md")).toBe(text);
    repository.cli("hook", "install");
    repository.cli("agents", "install", "--yes", "--rules");
    expect(repository.read("CLAUDE.md")).toMatch(/^It goes between.*No moment/s);
    repository.git("add", "-A");
    expect(repository.run("git", ["commit", "-m", "Rules"]).code).toBe(0);
  });

  it("writes the constraints out only on a second yes, and sync keeps them current", async () => {
    const { home, repository } = await makeProject(RULE, THEIRS);
    await installAgents(repository.context({ person: person((asked) => asked === 1) }), {});
    expect(repository.read("AGENTS.md")).toBe(THEIRS["AGENTS.md"]);
    const { data } = await installAgents(repository.context({ person: person() }), {});
    const [cursor, copilot] = [".mdc", ".instructions.md"].map((ending) => data.files.find((file) => file.endsWith(ending)));
    expect(repository.read(cursor)).toContain("globs: src/*.ts,src/*.js\n");
    expect(repository.read(copilot)).toContain('applyTo: "src/*.ts,src/*.js"\n');
    expect(repository.read("AGENTS.md").match(/<!-- \/pi-brain:rules -->/g)).toHaveLength(1);

    home.write({ "wiki/shop/constraints/floats.md": constraint("Retired", { status: "retired" }) });
    home.write({ "wiki/shop/constraints/eu.md": constraint("Ship within the EU") });
    expect(home.cli("sync").out).toContain("Updated the constraints for other agents");
    expect(repository.read("AGENTS.md")).toMatch(/^# Shop\n\nRun the tests\.\n.*- Must: Ship within the EU\./s);
    expect(repository.read("AGENTS.md")).not.toContain("floats");
    expect([cursor, copilot].filter((file) => repository.has(file))).toEqual([]);
  });
});
