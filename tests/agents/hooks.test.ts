// The hooks as each host runs them: the command from its settings, in a shell. `npm run test:agents` uses the real clients.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { writesOfPatch } from "../../extensions/pi-brain/core/agents/patch.ts";
import { Folder } from "../support/home.ts";
import { agentsProject } from "./support.ts";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
const STANDARD = { start: "SessionStart", prompt: "UserPromptSubmit", before: "PreToolUse", after: "PostToolUse" };
const HOSTS = {
  claude: {
    file: ".claude/settings.json",
    events: STANDARD,
    write: (file_path, content) => ["Write", { file_path, content }],
    edit: (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }],
    shell: "Bash",
  },
  codex: {
    file: ".codex/hooks.json",
    events: STANDARD,
    write: (file, text) => ["apply_patch", { command: patch(`*** Add File: ${file}`, text.trimEnd().replace(/^/gm, "+")) }],
    edit: (file, old, next) => ["apply_patch", { command: patch(`*** Update File: ${file}`, "@@", `-${old}`, `+${next}`) }],
    shell: "Bash",
  },
  gemini: {
    file: ".gemini/settings.json",
    events: { start: "SessionStart", prompt: "BeforeAgent", before: "BeforeTool", after: "AfterTool" },
    write: (file_path, content) => ["write_file", { file_path, content }],
    edit: (file_path, old_string, new_string) => ["replace", { file_path, old_string, new_string }],
    shell: "run_shell_command",
  },
};

function conversation(repository, name, common = {}) {
  const { file, events } = HOSTS[name];
  const session_id = crypto.randomUUID();
  const fire = (moment, fields = {}) => {
    const [{ hooks }] = JSON.parse(repository.read(file)).hooks[events[moment]];
    const input = JSON.stringify({ session_id, cwd: repository.root, hook_event_name: events[moment], ...common, ...fields });
    const env = { ...process.env, PATH: "/usr/bin:/bin" };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", hooks[0].command], {
      cwd: repository.root,
      input,
      env,
      encoding: "utf8",
    });
    const { hookSpecificOutput: own = {}, decision, reason } = JSON.parse(stdout || "{}");
    const text = own.permissionDecisionReason ?? reason ?? own.additionalContext ?? stderr;
    return { status, decision: own.permissionDecision ?? decision, text };
  };
  const around =
    (moment) =>
    ([tool_name, tool_input]) =>
      fire(moment, { tool_name, tool_input });
  return { fire, pre: around("before"), post: around("after") };
}

describe.each(Object.keys(HOSTS))("the hooks of %s", async (name) => {
  const { write, edit, shell } = HOSTS[name];
  const { home, repository } = await agentsProject();

  it("deny forbidden text and an edit that cannot be foreseen, and pass the rest", () => {
    const { pre } = conversation(repository, name);
    const old = "export const price = 1;";
    expect(pre(edit("src/price.ts", old, "parseFloat(1);"))).toMatchObject({
      decision: "deny",
      text: expect.stringMatching(/No floats for money/),
    });
    expect(pre(edit("src/price.ts", "not there", "x"))).toMatchObject({
      decision: "deny",
      text: expect.stringMatching(/quote it exactly/),
    });
    expect(pre(edit("src/price.ts", old, "export const price = 2;"))).toEqual({ status: 0, decision: undefined, text: "" });
  });

  it("stop a write once to show its decision, by a path that can be read", () => {
    const { pre } = conversation(repository, name);
    const { decision, text } = pre(write("catalogue/new.ts", "x"));
    expect(decision).toBe("deny");
    expect(repository.read(/\S*wiki\/\S+postgres\.md/.exec(text)[0])).toContain("stays in Postgres");
    expect(pre(write("catalogue/new.ts", "x")).decision).toBeUndefined();
  });

  it("leave in the inbox what they cannot ask, once", () => {
    const { pre } = conversation(repository, name);
    const call = [shell, { command: `cd ${repository.root}/db && touch deployed` }];
    for (const _ of [1, 2])
      expect(pre(call)).toMatchObject({ decision: "deny", text: expect.stringMatching(/People deploy.*inbox/s) });
    expect(home.json("tend").items.map(({ summary }) => summary)).toEqual([expect.stringContaining("cd db && touch deployed")]);
  });

  it("report what a command did", () => {
    const { pre, post } = conversation(repository, name);
    const call = [shell, { command: "./generate" }];
    pre(call);
    repository.write({ "src/made.ts": "parseFloat(1);\n" });
    expect(post(call).text).toMatch(/src\/made\.ts:1/);
    expect(post(call).text).toContain("was not checked");
    rmSync(repository.path("src/made.ts"));
  });
});

describe("a hook", () => {
  it("briefs, and gives the pages behind a file that was read", async () => {
    const { fire, post } = conversation((await agentsProject()).repository, "claude");
    expect(fire("start", { source: "startup" }).text).toMatch(/brain_why.*the scope shop/s);
    expect(post(["Read", { file_path: "catalogue/store.ts" }]).text).toContain("The catalogue stays in Postgres.");
    expect(post(["Read", { file_path: "catalogue/store.ts" }]).text).toBe("");
    fire("start", { source: "compact" });
    expect(post(["Read", { file_path: "catalogue/store.ts" }]).text).toContain("Postgres");
  });

  it("is silent about a command that changed nothing, and counts the page that it printed as seen", async () => {
    const { home, repository } = await agentsProject();
    rmSync(home.path(".brain/local/grants.json"), { force: true });
    const { fire, pre } = conversation(repository, "codex");
    const page = "wiki/shop/adrs/postgres.md";
    const tool_input = { command: `cat ${home.path(page)}` };
    pre(["Bash", tool_input]);
    expect(fire("after", { tool_name: "Bash", tool_input, tool_response: home.read(page) }).text).toBe("");
    expect(pre(HOSTS.codex.write("catalogue/new.ts", "x")).decision).toBeUndefined();
    expect(pre(["apply_patch", { command: patch(`*** Delete File: ${home.path(page)}`) }]).text).toContain("pi-brain move");
  });

  it("has Claude Code ask about a guarded file, and the commit honours that yes", async () => {
    const { home, repository } = await agentsProject();
    repository.cli("hook", "install");
    const { pre, post } = conversation(repository, "claude", { permission_mode: "default", tool_use_id: "one" });
    const call = HOSTS.claude.write("db/schema.sql", "-- more\n");
    pre(call);
    expect(pre(call)).toMatchObject({ decision: "ask", text: expect.stringMatching(/The schema is guarded/) });
    repository.write({ "db/schema.sql": "-- more\n" });
    const commit = () => repository.run("git", ["commit", "-am", "Schema"], { CLAUDE_CODE_CHILD_SESSION: "1" }).code;
    expect(commit()).not.toBe(0);
    post(call);
    expect(commit()).toBe(0);

    const page = HOSTS.claude.edit(home.path("wiki/shop/adrs/postgres.md"), "stays in Postgres", "moves");
    expect(pre(page)).toMatchObject({ decision: "deny", text: expect.stringMatching(/approved page.*inbox/s) });
  });

  it("denies a call that it cannot judge, and never erases a prompt", async () => {
    const { repository } = await agentsProject();
    const clone = new Folder();
    clone.git("clone", "-q", repository.root, ".");
    const call = HOSTS.claude.write("notes.txt", "x");
    const withoutBrain = conversation(clone, "claude");
    expect(withoutBrain.pre(call)).toMatchObject({
      status: 2,
      text: expect.stringMatching(/was not checked.*agents install/s),
    });
    expect(withoutBrain.fire("prompt", { prompt: "Hello" }).status).toBe(1);

    repository.write({ ".pi/brain-home": "../nowhere\n" });
    const withoutHome = conversation(repository, "claude");
    expect(withoutHome.pre(call)).toMatchObject({
      decision: "deny",
      text: expect.stringMatching(/nowhere, which does not exist/),
    });
    expect(withoutHome.fire("prompt", { prompt: "Hello" })).toMatchObject({
      status: 0,
      text: expect.stringMatching(/does not exist/),
    });
  });
});

it.each([
  ["a hunk under an anchor", ["@@ two", "-x", "+y"], "one\nx\ntwo\ny\n"],
  ["two hunks", [" one", "-x", "+a", "@@", "-x", "+b"], "one\na\ntwo\nb\n"],
  ["the end of the file", ["@@", "-x", "+z", "*** End of File"], "one\nx\ntwo\nz\n"],
  ["an addition alone", ["@@", "+last"], "one\nx\ntwo\nx\nlast\n"],
  ["other indentation", ["@@", "-  two", "+2"], "one\nx\n2\nx\n"],
])("foresees a Codex patch with %s", (_name, lines, expected) => {
  const [{ result }] = writesOfPatch(patch("*** Update File: a.txt", ...lines));
  expect(result(() => "one\nx\ntwo\nx\n")).toBe(expected);
  expect(result(() => "one\r\nx\r\ntwo\r\nx\r\n")).toBe(expected.replaceAll("\n", "\r\n"));
});

it("foresees a Codex patch that adds, moves and deletes", () => {
  const lines = [
    "*** Add File: new.txt",
    "+a",
    "++b",
    "*** Update File: a",
    "*** Move to: b",
    "@@",
    "-x",
    "+y",
    "*** Delete File: c",
  ];
  const results = writesOfPatch(patch(...lines)).map(({ file, result }) => [file, result(() => "x\n")]);
  expect(Object.fromEntries(results)).toEqual({ "new.txt": "a\n+b\n", a: "", b: "y\n", c: "" });
});
