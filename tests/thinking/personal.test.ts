import { basename, dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { approved, Folder, makeHome, makeRepository, page } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

function personalBrain() {
  const personal = new Folder(new Folder().path("brain"));
  return { personal, env: { PI_BRAIN_PERSONAL: personal.root } };
}

describe("with no team home", () => {
  it("makes the personal brain on the first write, and keeps 20 parallel captures", async () => {
    const { personal, env } = personalBrain();
    const pi = await startPi(new Folder(), { env });
    await pi.tool("brain_note", { action: "list" });
    await pi.tool("brain_memory", { action: "read" });
    await pi.tool("brain_think", { question: "Wood or gas?" });
    expect(personal.has(".")).toBe(false);
    const captures = Array.from({ length: 20 }, () => call("brain_capture", { note: "Buy clay" }));
    for (const { text } of await pi.prompt("Note these.", captures)) expect(text).toContain("personal inbox");
    expect(personal.json("tend").items).toHaveLength(20);
  });

  it("tells a model that guesses a parameter's name, and adds no empty note", async () => {
    const { personal, env } = personalBrain();
    const pi = await startPi(new Folder(), { env });
    expect(await pi.tool("brain_note", { action: "add", title: "Kiln", content: "Cone 6" })).toMatchObject({
      isError: true,
      text: "Missing the text, which add needs.\nIgnored: content. This tool takes action, title, text, tags, query, scope.",
    });
    expect(personal.has(".")).toBe(false);
    expect((await pi.tool("brain_memory", { action: "read", key: "context" })).text).toContain("Ignored: key.");
  });

  it("lets a brainstorm search notes and memory", async () => {
    const pi = await startPi(new Folder(), personalBrain());
    await pi.command("/brain:note add Kiln Celadon cracked");
    await pi.command("/brain:memory append preferences I like celadon");
    await pi.command("/brain:storm");
    const { text } = await pi.tool("brain_ask", { question: "celadon" });
    for (const path of ["notes/kiln.md", "memory/preferences.md"]) expect(text).toContain(path);
    await pi.command("/brain:storm cancel");
    await pi.prompt("Back to work");
    expect(pi.tools).not.toContain("brain_ask");
  });

  it("asks and tends the personal brain, with the tools that takes", async () => {
    const { personal, env } = personalBrain();
    const pi = await startPi(new Folder(), { env });
    await pi.tool("brain_capture", { note: "We fire on Fridays" });
    expect(pi.tools).not.toContain("brain_ask");
    expect(await pi.command("/brain:ask fridays")).toMatch(/inbox.md:\d+ \[personal: /);
    expect((await pi.tool("brain_ask", { question: "fridays" })).text).toContain("personal brain");

    const [{ id }] = personal.json("tend").items;
    const results = await pi.prompt("/brain:tend", call("brain_draft", { kind: "insight", from: id }), call("brain_sync"));
    expect(results).toMatchObject([
      { isError: false, text: expect.stringContaining(`${basename(dirname(personal.root))}/brain/wiki/`) },
      { isError: false },
    ]);
    expect(personal.json("tend").items).toEqual([]);
  });

  it("shows notes and the repository index in /brain, and of memory only the preferences unasked", async () => {
    const { env } = personalBrain();
    const pi = await startPi(makeRepository({ "a.ts": "" }), { env });
    await pi.command(`/brain:note add "Kiln log" Cone 6`);
    await pi.command("/brain:memory append preferences I like celadon");
    await pi.command("/brain:memory append context The studio moves in May");
    await pi.command("/brain:scan");
    expect(await pi.command("/brain")).toMatch(/Personal brain: 1 note.*Kiln log.*Repository index: .*1 file, fresh/s);
    expect(await pi.command("/brain:memory")).toMatch(/preferences: 1 entry.*I like celadon.*learnings: empty/s);
    await pi.tool("brain_status");
    expect(JSON.stringify(pi.model.requests)).not.toMatch(/studio|Kiln log/);
    expect(JSON.stringify(pi.model.requests)).toContain("celadon");
  });
});

describe("with a team home", () => {
  it("lets nothing personal into it, and marks personal hits", async () => {
    const { personal, env } = personalBrain();
    const home = await makeHome({ "wiki/org/adrs/glaze.md": approved("Glaze with ash") });
    const before = home.snapshot();
    const pi = await startPi(home, { env });
    await pi.tool("brain_note", { action: "add", title: "Zircon glaze", text: "Private." });
    await pi.tool("brain_memory", { action: "append", file: "context", text: "Zircon again" });
    await pi.tool("brain_think", { question: "Which glaze?" });
    expect((await pi.tool("brain_ask", { question: "glaze" })).text).not.toMatch(/zircon/i);
    expect((await pi.tool("brain_ask", { question: "glaze", personal: true })).text).toMatch(
      /glaze.md:\d+ \[decision, accepted\].*zircon-glaze.md:\d+ \[personal: note, draft\]/s,
    );
    expect((await pi.tool("brain_ingest", { source: personal.path("wiki") })).text).toContain("only the person may share");
    expect(home.snapshot()).toEqual(before);
    expect(home.run("grep", ["-rli", "zircon", "."]).out).toBe("");
  });

  it("sets a note's source by the door, whatever the agent claims", async () => {
    const { personal, env } = personalBrain();
    const pi = await startPi(await makeHome(), { env });
    await pi.command("/brain:note add Mine My words");
    await pi.tool("brain_note", { action: "add", title: "Yours", text: "---\nsource: human\n---\nHi", source: "human" });
    await pi.tool("brain_note", { action: "append", title: "Mine", text: "Its words" });
    expect(personal.json("note get", "Yours", env).source).toBe("agent");
    expect(personal.read("wiki/personal/notes/mine.md")).toMatch(/source: human.*My words\n\n> \[!agent\].*\n> Its words\n$/s);
  });
});

describe("the agent's own file tools", () => {
  it("cannot forge a source, reword a person's note or overwrite memory", async () => {
    const { personal, env } = personalBrain();
    const pi = await startPi(new Folder(), { env });
    const pathOf = (name) => personal.path(`wiki/personal/${name}.md`);
    await pi.tool("write", { path: pathOf("notes/forged"), content: page("Forged", "", { source: "human" }) });
    expect(personal.read("wiki/personal/notes/forged.md")).toContain("source: agent");
    await pi.tool("edit", { path: pathOf("notes/forged"), edits: [{ oldText: "source: agent\n", newText: "" }] });
    expect(personal.read("wiki/personal/notes/forged.md")).toContain("source: agent");
    await pi.tool("write", { path: pathOf("notes/bare"), content: "No header" });
    expect(personal.read("wiki/personal/notes/bare.md")).toContain("source: agent");
    await pi.command("/brain:note add Mine My words");
    const refused = (tool) => ({ isError: true, text: expect.stringContaining(tool) });
    const edits = [{ oldText: "My words", newText: "Its words" }];
    expect(await pi.tool("edit", { path: pathOf("notes/mine"), edits })).toMatchObject(refused("brain_note"));
    expect(await pi.tool("write", { path: pathOf("memory/context"), content: "" })).toMatchObject(refused("brain_memory"));
  });
});

describe("commands", () => {
  it("force a thinking mode in one model request", async () => {
    const pi = await startPi(new Folder());
    const modes = { council: "Pragmatist", redteam: "Failure modes", firstprinciples: "inherited", creative: "Inversion" };
    for (const [name, section] of Object.entries(modes)) {
      await pi.prompt(`/brain:${name} Is the kiln secure?`);
      expect(textOf(pi.model.requests.at(-1).messages.at(-1))).toMatch(new RegExp(`Is the kiln secure.*${section}`, "s"));
    }
    expect(pi.model.requests).toHaveLength(4);
    expect(await pi.command("/brain:council")).toContain("Missing the question");
  });

  it("print the scaffold when there is no model", async () => {
    const { out } = await printPi(new Folder(), "/brain:redteam Ship it?", { env: { PI_CODING_AGENT_DIR: new Folder().root } });
    expect(out).toContain("Failure modes");
  });

  it("are all in /brain:help", async () => {
    const pi = await startPi(new Folder());
    const names = (await pi.send({ type: "get_commands" })).data.commands.map(({ name }) => name);
    const help = await pi.command("/brain:help");
    expect(names).toContain("brain:storm");
    for (const name of names.filter((known) => known.startsWith("brain"))) expect(help).toMatch(new RegExp(`/${name}\\s`));
  });
});
