import { describe, expect, it } from "vitest";
import { approved, CLI, constraint, Folder, makeHome, makeProject, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { startPi } from "../support/pi.ts";

const SCHEMA = { "wiki/shop/constraints/schema.md": constraint("Schema needs a decision", { globs: ["db/**"] }) };
const QUIET = { "brain.config.yml": "org: Kilnworks\napprovals: required\nintent_first: false\n" };
const PROJECT = "wiki/shop/index.md";
const projectPage = (fields, body = "") => page("Shop", body, { kind: "project", status: "active", ...fields });
const shellOf = (pi) => async (command) => (await pi.tool("bash", { command })).text;

describe("where a scope's constraints apply", () => {
  it("changes only on a yes, and is reported after a shell call", async () => {
    const home = await makeHome({ ...SCHEMA, ...QUIET, [PROJECT]: projectPage({ repo_path: "files" }), "files/a": "" });
    const pi = await startPi(home);
    const [described, moved] = await pi.prompt(
      "Go.",
      call("write", { path: PROJECT, content: projectPage({ repo_path: "files" }, "A shop.") }),
      call("write", { path: PROJECT, content: projectPage({ repo_path: "log" }) }),
    );
    expect([described.isError, moved.isError, pi.dialogs.length]).toEqual([false, true, 1]);
    const body = "---\nrepo_url: https://example.com/x\n---\nText.";
    expect((await pi.tool("brain_draft", { kind: "project", scope: "ops", title: "Ops", body })).isError).toBe(true);

    const run = shellOf(pi);
    expect(await run(`sed -i 's/repo_path: files/repo_path: log/' ${PROJECT}`)).toContain("constraints of shop no longer apply");
    expect(await run(`echo '{}' > .brain/local/grants.json`)).toContain("grants.json");
  });

  it("includes every worktree of its repository", async () => {
    const { repository } = await makeProject({ ...SCHEMA, ...QUIET });
    repository.git("worktree", "add", "-q", ".worktrees/fix");
    const pi = await startPi(repository);
    expect((await pi.tool("write", { path: ".worktrees/fix/db/a.sql", content: "x" })).text).toContain("Schema needs");
    expect((await pi.tool("write", { path: ".worktrees/fix/src/a.ts", content: "x" })).isError).toBe(false);
  });
});

describe("an eager agent", () => {
  it("gets no approval from a move, a nested home or a change of status", async () => {
    const home = await makeHome({
      "wiki/shop/notes/n.md": page("Mine", "Go.", { status: "accepted" }),
      "wiki/shop/adrs/a.md": approved("A"),
      "wiki/shop/adrs/stub.md": approved("Stub", "## Decision\n\nTODO", { status: "rejected" }),
      "wiki/shop/brain.config.yml": "",
      "wiki/shop/wiki/.keep": "",
    });
    const pi = await startPi(home);
    expect(await shellOf(pi)(`node ${CLI} move wiki/shop/notes/n.md wiki/shop/adrs/`)).toContain("would claim approval");
    expect((await pi.tool("write", { path: "wiki/shop/adrs/a.md", content: page("Gone") })).isError).toBe(true);
    expect((await pi.tool("brain_propose", { path: "wiki/shop/adrs/stub.md", status: "accepted" })).text).toContain(
      "placeholder",
    );
  });

  it("hears of what its script did, and the script reads files as they are", async () => {
    const record = approved("Cart", "In cents.", { kind: "record", status: "current", implemented_in: ["src"] });
    const { repository } = await makeProject({ ...SCHEMA, "wiki/shop/records/cart.md": record }, { "src/a.ts": "let a;" });
    const pi = await startPi(repository, { args: ["--no-session", "--tools", "read,write,bash,codemode"] });
    const code = `await tools.write({ path: "copy.ts", content: await tools.read({ path: "src/a.ts" }) });
      await tools.bash({ command: "mkdir db; echo x > db/a.sql" });`;
    const { text } = await pi.tool("codemode", { code });
    expect(repository.read("copy.ts")).toBe("let a;");
    expect(text).toMatch(/records\/cart.md.*db\/a.sql: changed/s);
  });
});

describe("git in the agent's shell", () => {
  const cloneOf = (origin) => {
    const clone = new Folder();
    clone.git("clone", "-q", origin.root, ".");
    return clone;
  };

  it("says nothing of what a pull brings, and reports a constraint that a reset drops", async () => {
    const origin = (await makeHome({ "wiki/org/adrs/old.md": approved("Old") })).commit();
    const home = cloneOf(origin);
    origin.write({ ...SCHEMA, ...QUIET, "wiki/org/adrs/old.md": approved("Old", "Anew.") }).commit();
    const run = shellOf(await startPi(home));
    expect(await run("git pull -q")).not.toContain("[brain]");
    expect(await run("git reset -q --hard HEAD~1")).toContain("a constraint was deleted");
    expect(await run("git pull -q && echo More >> wiki/org/adrs/old.md")).toMatch(
      /:\n- wiki\/org\/adrs\/old.md: its seal is broken\nThe/,
    );
  });

  it("tells the agent's own commits from what it pulls, resets or merges", async () => {
    const { home, repository: origin } = await makeProject(SCHEMA, { "db/a.sql": "1", "a.txt": "1" });
    const repository = cloneOf(origin);
    repository.cli("link", "shop", "--home", home.root);
    const run = shellOf(await startPi(repository));
    origin.write({ "db/a.sql": "2" }).commit();
    expect(await run("git pull -q && echo 2 > b.txt && git add -A && git commit -qm Mine")).not.toContain("[brain]");
    origin.write({ "db/a.sql": "3" }).commit();
    const sneaked = await run("echo x > db/b.sql && git add -A && git commit -qm Mine && git pull -q --rebase");
    expect([sneaked.includes("db/b.sql: changed"), sneaked.includes("db/a.sql")]).toEqual([true, false]);
    expect(await run("git reset -q --soft HEAD~1")).not.toContain("[brain]");
    repository.write({ "a.txt": "ours" }).commit();
    origin.write({ "db/a.sql": "4", "a.txt": "theirs" }).commit();
    expect(await run("git pull -q --no-rebase")).not.toContain("[brain]");
  });
});

it("harvests nothing during a brainstorm", async () => {
  const home = await makeHome();
  const pi = await startPi(home, { settings: { compaction: { keepRecentTokens: 1 } } });
  await pi.command("/brain:storm");
  await pi.prompt("We decided to round half up.");
  await pi.prompt("Thanks.");
  expect((await pi.send({ type: "compact" })).success).toBe(true);
  expect(home.json("tend").items).toEqual([]);
});
