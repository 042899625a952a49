import { describe, expect, it } from "vitest";
import { approved, constraint, makeProject } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { startPi } from "../support/pi.ts";

const AS_AGENT = { AI_AGENT: "pi" };
const SCHEMA = { "wiki/shop/constraints/schema.md": constraint("Schema needs a decision", { globs: ["db/**"] }) };
const RECORD = {
  "wiki/shop/records/cart.md": approved("Cart", "## Current truth\n\nTotals are in cents.", {
    kind: "record",
    status: "current",
    implemented_in: ["src/cart"],
  }),
};
const write = (path, content = "new") => call("write", { path, content });

async function project(pages, code = {}, config = "") {
  const made = await makeProject(pages, code);
  if (config) made.home.write({ "brain.config.yml": `org: Kilnworks\napprovals: required\n${config}` });
  return { ...made, pi: await startPi(made.repository) };
}

describe("constraints on the agent", () => {
  it("asks before a change under globs, and the yes carries over to the commit", async () => {
    const { pi, repository } = await project(SCHEMA, {}, "intent_first: false");
    expect((await pi.prompt("Go.", write("src/free.ts")))[0].isError).toBe(false);
    expect(pi.dialogs).toEqual([]);
    pi.answers = [false, true];
    const [refused, allowed] = await pi.prompt("Go.", write("db/.env"), write("db/001.sql"));
    expect(refused.text).toMatch(/Schema needs a decision.*said no.*authorizes/s);
    expect([allowed.isError, repository.has("db/.env")]).toEqual([false, false]);

    repository.git("add", "-A");
    expect(repository.cli("check", "--staged", AS_AGENT).code).toBe(0);
    repository.commit().write({ "db/001.sql": "changed again" }).git("add", "-A");
    expect(repository.cli("check", "--staged", AS_AGENT).code).toBe(1);
  });

  it("lets only a sealed commitment in force authorize", async () => {
    const bet = (path, fields) => approved("Bet", "Go.", { kind: "bet", authorizes: [path], ...fields });
    const { pi } = await project(
      {
        "wiki/shop/constraints/schema.md": `${SCHEMA["wiki/shop/constraints/schema.md"]}A broken seal still binds.`,
        "wiki/shop/bets/a.md": bet("db/a/**"),
        "wiki/shop/bets/b.md": bet("db/b/**", { status: "delivered" }),
        "wiki/shop/bets/c.md": `${bet("db/c/**")}Edited since.`,
        "wiki/shop/bets/d.md": bet("db/d/**", { status: "draft" }),
        "wiki/billing/bets/e.md": bet("db/e/**"),
      },
      {},
      "intent_first: false",
    );
    const results = await pi.prompt(
      "Go.",
      [..."abcde"].map((name) => write(`db/${name}/x.sql`)),
    );
    expect(results.map(({ isError }) => isError)).toEqual([false, true, true, true, true]);
  });

  it("blocks only forbidden text that a change adds", async () => {
    const rule = constraint("No logging", { globs: ["src/**"], forbid: ["console\\.log"] });
    const { pi } = await project(
      { "wiki/org/constraints/log.md": rule },
      { "src/a.ts": "console.log(1);\nlet a;\n" },
      "intent_first: false",
    );
    const [kept, added, elsewhere] = await pi.prompt(
      "Go.",
      write("src/a.ts", "let b;\n  console.log(1);\n"),
      write("src/b.ts", "\nconsole.log(2);"),
      write("tools/c.ts", "console.log(3)"),
    );
    expect([kept.isError, elsewhere.isError, pi.dialogs]).toEqual([false, false, []]);
    expect(added).toMatchObject({ isError: true, text: expect.stringMatching(/Line 2 adds text matching.*No logging/) });
  });

  it("asks before a matching command, and never blocks on advice or on another scope's rule", async () => {
    const { pi, repository } = await project({
      "wiki/org/constraints/touch.md": constraint("No touching", { commands: ["^touch\\s"] }),
      "wiki/shop/constraints/advice.md": constraint("Keep it small", { severity: "should", globs: ["src/**"], commands: ["ls"] }),
      "wiki/billing/constraints/other.md": constraint("Billing only", { globs: ["src/**"] }),
    });
    const [written, listed] = await pi.prompt("Go.", write("src/a.ts"), call("bash", { command: "ls" }));
    expect([written.isError, listed.isError, pi.dialogs]).toEqual([false, false, []]);
    expect(written.text).toContain("Keep it small");
    pi.answers = [false, true];
    await pi.prompt("Go.", call("bash", { command: "touch no" }), call("bash", { command: "touch yes" }));
    expect([repository.has("no"), repository.has("yes")]).toEqual([false, true]);
  });

  it("reports a constraint that a shell call broke, also if it committed", async () => {
    const rule = constraint("No logging", { globs: ["src/**"], forbid: ["console\\.log"] });
    const { pi, repository } = await project(
      { ...SCHEMA, "wiki/shop/constraints/log.md": rule },
      { "src/a.ts": "", "db/old.sql": "x" },
    );
    repository.write({ "src/dirty.ts": "console.log(0)\n", "db/mine.sql": "by hand" });
    const run = async (command) => (await pi.tool("bash", { command })).text;
    expect(await run("echo 'let a' >> src/dirty.ts; echo x > README.md")).not.toContain("[brain]");
    expect(await run("git add -A && git commit -qm Save")).not.toContain("[brain]");
    expect(await run("echo 'console.log(1)' >> src/a.ts; rm db/old.sql")).toMatch(
      /db\/old.sql: changed with no commitment.*src\/a.ts:1: adds text/s,
    );
    expect(await run("echo x > db/new.sql && git add db/new.sql && git commit -qm Sneak")).toContain("db/new.sql: changed");
  });

  it("keeps its gates when the pointer is removed", async () => {
    const { pi } = await project(SCHEMA, {}, "intent_first: false");
    expect((await pi.tool("bash", { command: "rm .pi/brain-home" })).text).toContain("config was changed");
    expect((await pi.tool("write", { path: "db/a.sql", content: "x" })).isError).toBe(true);
  });
});

describe("the decision behind a file", () => {
  const CODE = { "src/cart/a.ts": "a", "src/cart/b.ts": "b" };

  it("is shown once on reading, and then nothing stops the change", async () => {
    const { pi } = await project(RECORD, CODE);
    const [first, second, written] = await pi.prompt(
      "Go.",
      call("read", { path: "src/cart/a.ts" }),
      call("read", { path: "src/cart/b.ts" }),
      write("src/cart/a.ts"),
    );
    expect(first.text).toContain("wiki/shop/records/cart.md [record, current] Cart: Totals are in cents.");
    expect([second.text, written.isError]).toEqual(["b", false]);
  });

  it("stops a whole unseen batch once, and again after a compaction, which keeps the person's decisions", async () => {
    const { home, repository } = await makeProject(RECORD, CODE);
    // A reminder would show the record before the gate does.
    home.write({ "brain.config.yml": "approvals: required\ninject_context: false\n" });
    const pi = await startPi(repository, { settings: { compaction: { keepRecentTokens: 1 } } });
    const batch = [write("src/cart/a.ts"), write("src/cart/b.ts")];
    const said = "We decided to round half up. Can you fix the cart?";
    const results = await pi.prompt(said, batch, batch);
    expect(results.map(({ isError }) => isError)).toEqual([true, true, false, false]);
    expect(results[0].text).toContain("Totals are in cents.");

    for (let round = 0; round < 2; round++) {
      await pi.prompt(said);
      await pi.prompt("Thanks.");
      expect((await pi.send({ type: "compact" })).success).toBe(true);
    }
    expect(home.json("tend").items).toMatchObject([
      { kind: "harvest", scope: "shop", summary: "Said in a conversation:\n- We decided to round half up." },
    ]);
    expect((await pi.prompt("Again.", batch[0]))[0].isError).toBe(true);
  });

  it("adds matching records after the prompt, each once", async () => {
    const { pi } = await project(
      { ...RECORD, "wiki/shop/records/draft.md": approved("Cart draft", "Cart.", { kind: "record", status: "draft" }) },
      CODE,
    );
    for (const prompt of ["Hello", "How are cart totals kept?", "And the cart again?"]) await pi.prompt(prompt);
    const [, second, third] = pi.model.requests.map(({ messages }) => messages);
    expect(textOf(second.at(-1))).toMatch(/^The team has settled.*\n- [^\n]*wiki\/shop\/records\/cart.md\)$/);
    expect(third.slice(0, second.length)).toEqual(second);
    expect(JSON.stringify(third).match(/The team has settled/g)).toHaveLength(1);
    expect(pi.events.filter(({ message }) => /^Reminded the agent of: /.test(message))).toHaveLength(1);
  });
});
