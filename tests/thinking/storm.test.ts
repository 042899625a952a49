import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Folder, makeHome, makeProject } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const BRIEF = "# Decision Brief: Kiln fuel\n\n## Recommendation\n\nFire with electricity.";
const sent = (pi) => JSON.stringify(pi.model.requests.at(-1).messages);
const systemOf = (pi) => textOf(pi.model.requests.at(-1).messages[0]);
const keep = ({ prefill }) => prefill;

/** Another package: a subagent, a tool that stays callable while inactive, and commands that tests need. */
const OTHER_PACKAGE = `export default function (pi) {
  const tool = (name, execute, more) => pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute, ...more });
  const answer = (text) => ({ content: [{ type: "text", text }] });
  tool("deploy", async () => answer("deployed"), { exposure: "deferred" });
  tool("subagent", async (_id, _input, _signal, _update, ctx) => answer(JSON.stringify(await ctx.executeTool("deploy", {}))));
  pi.registerCommand("rewind", { handler: (_line, ctx) => ctx.navigateTree(ctx.sessionManager.getEntries().findLast((entry) => entry.message?.role === "assistant").id) });
  pi.registerCommand("again", { handler: (_line, ctx) => ctx.reload() });
  pi.registerCommand("late", { handler: async () => { tool("ask_user_question", async () => answer("Wood")); tool("publish", async () => answer("")); } });
}`;
const withOtherPackage = () => ["--no-session", "-e", new Folder().write({ "other.js": OTHER_PACKAGE }).path("other.js")];

async function brainstorm(pi, topic = "Kiln fuel") {
  await pi.command(`/brain:storm ${topic}`);
  await pi.prompt("What about burning driftwood?", "Driftwood is salty.");
}

function finish(pi, answers, replies = [BRIEF]) {
  pi.model.replies = replies;
  pi.answers = answers;
  return pi.command("/brain:storm finish");
}

describe("the mode", () => {
  it("offers only read-only tools, names exactly those, and gives the earlier ones back", async () => {
    const pi = await startPi(await makeHome());
    await pi.prompt("Hello");
    const before = pi.tools;
    await brainstorm(pi);
    expect(pi.status("0-brain-storm")).toContain("/brain:storm");
    expect(pi.tools).toEqual(expect.arrayContaining(["read", "find", "grep", "brain_ask", "brain_think", "brain_status"]));
    for (const name of ["bash", "write", "edit", "subagent", "brain_capture", "brain_note", "brain_draft"])
      expect(pi.tools).not.toContain(name);
    expect(/Your only tools: (.*)\./.exec(systemOf(pi))[1].split(", ").sort()).toEqual(pi.tools.sort());
    expect(systemOf(pi)).not.toContain("brain_capture");

    pi.answers = ["Continue"];
    expect(await pi.command("/brain:storm")).toContain("Still brainstorming");
    pi.answers = ["Cancel"];
    await pi.command("/brain:storm");
    await pi.prompt("Back to work");
    expect(pi.tools.sort()).toEqual(before.sort());
    expect(systemOf(pi)).not.toContain("Your only tools");
    expect(pi.status("0-brain-storm")).toBeUndefined();
    expect(await pi.command("/brain:storm finish")).toContain("No brainstorm is running");
  });

  it("blocks calls from inside another tool, and follows tools that are registered later", async () => {
    const folder = new Folder();
    const pi = await startPi(folder, { args: withOtherPackage() });
    await brainstorm(pi);
    expect((await pi.tool("subagent")).text).toContain("deploy is blocked");
    expect(await pi.tool("write", { path: "a.txt", content: "a" })).toMatchObject({ isError: true });
    expect(folder.has("a.txt")).toBe(false);
    await pi.command("/late");
    await pi.prompt("More");
    expect(pi.tools).toContain("ask_user_question");
    expect(pi.tools).not.toContain("publish");
    await pi.command("/brain:storm cancel");
    expect((await pi.tool("subagent")).text).toContain("deployed");
    expect(pi.tools).toEqual(expect.arrayContaining(["publish", "bash"]));
  });

  it("writes nothing in the home, whatever a read-only tool is passed", async () => {
    const home = await makeHome();
    const before = home.snapshot();
    const pi = await startPi(home);
    await brainstorm(pi);
    expect((await pi.tool("brain_links", { write: true })).text).toContain("Ignored: write");
    await pi.tool("brain_deepdive", { target: "README.md" });
    expect(home.snapshot()).toEqual(before);
  });

  it("pauses autonomy's prompt", async () => {
    const pi = await startPi(await makeHome());
    await pi.command("/brain:auto");
    await brainstorm(pi);
    expect(systemOf(pi)).not.toContain("turned autonomy on");
    await pi.command("/brain:storm cancel");
    await pi.prompt("Back to work");
    expect(JSON.stringify(pi.model.requests)).toContain("turned autonomy on");
  });

  it("holds through a reload and a set-up", async () => {
    const pi = await startPi(new Folder(), { args: withOtherPackage() });
    await brainstorm(pi);
    await pi.command("/again");
    await pi.prompt("More");
    expect(pi.tools).not.toContain("brain_capture");
    pi.answers = ["Make a home in this folder", "Kilnworks", "", false];
    await pi.command("/brain:setup");
    await pi.prompt("More");
    expect(pi.tools).toContain("brain_ask");
    expect(pi.tools).not.toContain("brain_sync");
    await pi.command("/brain:storm cancel");
    await pi.prompt("Back to work");
    expect(pi.tools).toEqual(expect.arrayContaining(["bash", "write", "brain_sync", "brain_capture"]));
    expect(pi.tools).not.toContain("grep");
  });

  it("comes back when the person returns to its branch of the session", async () => {
    const pi = await startPi(new Folder(), { args: withOtherPackage() });
    await brainstorm(pi);
    await finish(pi, [keep, "Brief to context"]);
    await pi.command("/rewind");
    await pi.prompt("One more thought");
    expect(sent(pi)).toContain("Driftwood is salty");
    expect(pi.tools).not.toContain("bash");
  });

  it("survives a resume, and so does leaving it just before quitting", async () => {
    const folder = new Folder();
    const args = ["--session", new Folder().path("session.jsonl")];
    const first = await startPi(folder, { args });
    await first.prompt("Hello");
    const before = first.tools;
    await brainstorm(first);
    await first.stop();

    const second = await startPi(folder, { args });
    await second.prompt("More");
    expect(second.tools).toEqual(first.tools);
    expect(second.status("0-brain-storm")).toContain("read-only");
    await second.command("/brain:storm cancel");
    await second.stop();

    const third = await startPi(folder, { args });
    await third.prompt("Back to work");
    expect(third.tools.toSorted()).toEqual(before.toSorted());
  });
});

describe("the brief", () => {
  it("takes the brainstorm's place in requests, after a resume and a compaction too", async () => {
    const folder = new Folder();
    const sessions = new Folder();
    const options = { args: ["--session", sessions.path("session.jsonl")], settings: { compaction: { keepRecentTokens: 1 } } };
    const pi = await startPi(folder, options);
    await pi.prompt("Before the storm");
    const { tools, messages } = pi.model.requests.at(-1);
    await brainstorm(pi);
    await finish(pi, [({ prefill }) => `${prefill}Edited by me.`, "Brief to context"]);
    expect(sent(pi)).toContain("Driftwood is salty");
    expect(sent(pi)).not.toContain("Before the storm");
    expect(pi.dialogs.at(-1).options).toEqual([
      "Brief to context",
      "Brief to markdown",
      "Brief to markdown and context",
      "Continue brainstorming",
      "Exit",
    ]);
    await pi.prompt("Go ahead");
    expect(sent(pi)).toMatch(/Before the storm.*Fire with electricity.*Edited by me.*Go ahead/);
    expect(sent(pi)).not.toMatch(/driftwood/i);
    // The request starts as it did before the brainstorm, so the provider's cache still holds.
    const next = pi.model.requests.at(-1);
    expect([next.tools, next.messages.slice(0, messages.length)]).toEqual([tools, messages]);
    await pi.stop();

    const resumed = await startPi(folder, options);
    await resumed.prompt("And now?");
    expect(sent(resumed)).toContain("Fire with electricity");
    resumed.model.otherwise = (request) => `Summary of ${JSON.stringify(request.messages.slice(1))}`;
    expect((await resumed.send({ type: "compact" })).success).toBe(true);
    await resumed.prompt("After compaction");
    expect(sent(resumed)).toMatch(/Summary of.*Fire with electricity/);
    expect(JSON.stringify(resumed.model.requests)).not.toMatch(/driftwood/i);
    expect(sessions.read("session.jsonl")).toMatch(/Driftwood is salty.*Fire with electricity/s);
    expect(folder.snapshot()).toEqual({});
  });

  it("covers and replaces a brainstorm that was compacted midway", async () => {
    const pi = await startPi(new Folder(), { settings: { compaction: { keepRecentTokens: 1 } } });
    await brainstorm(pi);
    await pi.prompt("And gas?");
    pi.model.otherwise = "They discussed driftwood.";
    expect((await pi.send({ type: "compact" })).success).toBe(true);
    await pi.prompt("Still here", "Yes.");
    expect(pi.tools).not.toContain("bash");
    await finish(pi, [keep, "Brief to context"]);
    expect(sent(pi)).toContain("Driftwood is salty");
    await pi.prompt("Go ahead");
    expect(sent(pi)).not.toMatch(/driftwood/i);
    expect(pi.tools).toContain("bash");
  });

  it("is saved as a pitch in the repository's scope, and never overwrites", async () => {
    const { home, repository } = await makeProject({ "wiki/shop/pitches/kiln-fuel.md": "Mine" });
    const pi = await startPi(repository);
    await brainstorm(pi);
    expect(await finish(pi, [keep, "Brief to markdown and context"])).toContain(
      "/brain:shape shop wiki/shop/pitches/kiln-fuel-2.md",
    );
    expect(home.read("wiki/shop/pitches/kiln-fuel.md")).toBe("Mine");
    expect(home.read("wiki/shop/pitches/kiln-fuel-2.md")).toMatch(
      /^---\nkind: pitch\nstatus: draft\n.*# Decision Brief: Kiln fuel/s,
    );
    await pi.prompt("Go ahead");
    expect(sent(pi)).toContain("kiln-fuel-2.md");
  });

  it("falls back from the summary model to the active one, then to the transcript without memory or secrets", async () => {
    const folder = new Folder();
    const env = { PI_BRAIN_PERSONAL: new Folder().root };
    folder.cli("memory", "append", "context", "I am leaving in May", env);
    const pi = await startPi(folder, { env });
    expect(await pi.command("/brain:summary-model scripted/huge")).toContain("scripted/small");
    expect(await pi.command("/brain:summary-model scripted/small")).toContain("use scripted/small");
    await pi.command("/brain:storm");
    await pi.prompt(
      "/brain:council Печь: wood?",
      call("brain_think", { question: "Gas?" }),
      "Set KILN_PASSWORD=hunter2hunter2 first.",
    );

    expect(await finish(pi, [keep, "Continue"], [{ status: 400 }, BRIEF])).toMatch(
      /scripted\/small gave no brief.*Still brainstorming/s,
    );
    expect(pi.model.requests.slice(-2).map(({ model }) => model)).toEqual(["small", "main"]);

    expect(await pi.command("/brain:summary-model clear")).toContain("the active model, scripted/main");
    expect(await finish(pi, [keep, "Brief to markdown"], [{ status: 400 }])).toContain("the brief is the transcript");
    const [name] = readdirSync(folder.path("brainstorms"));
    expect(name).toMatch(/^\d{4}-\d\d-\d\d-печь-wood\.md$/);
    expect(folder.read(`brainstorms/${name}`)).toBe(
      "# Brainstorm Brief: Печь: wood?\n\n## Transcript\n\n**Person:** Печь: wood?\n\n**Agent:** Set KILN_PASSWORD=[REDACTED] first.\n",
    );
  });

  it("stays in the brainstorm when a dialog is dismissed, and asks again when saving fails", async () => {
    const folder = new Folder().write({ brainstorms: "a file in the way" });
    const pi = await startPi(folder);
    await brainstorm(pi);
    expect(await finish(pi, [])).toContain("Still brainstorming");
    expect(await finish(pi, ["My own version"])).toMatch(/Still brainstorming.*My own version/s);
    expect(await finish(pi, [keep, "Brief to markdown", "Exit"])).toMatch(/not saved.*Brainstorm over/s);
    await pi.prompt("Back to work");
    expect(pi.tools).toContain("bash");
    expect(sent(pi)).not.toContain("Fire with electricity");
  });

  it("is saved unasked in print mode", async () => {
    const home = await makeHome();
    const args = ["/brain:storm Kiln fuel", "Wood?"];
    const { code, out } = await printPi(home, "/brain:storm finish", { args, replies: ["Salty.", BRIEF] });
    expect({ code, out }).toMatchObject({ code: 0, out: expect.stringContaining("wiki/org/pitches/kiln-fuel.md") });
    expect(home.read("wiki/org/pitches/kiln-fuel.md")).toContain("Fire with electricity");
  });
});
