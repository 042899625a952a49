import { symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { approved, Folder, makeHome, makeProject, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const ADR = "wiki/shop/adrs/postgres.md";
const POSTGRES = { [ADR]: approved("Use Postgres", "## Decision\n\nOrders live in Postgres.\n\nBackups are nightly.") };
const edit = (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] });
const draft = (fields = {}) => page("Use Redis", "## Decision\n\nCache in Redis.", { kind: "decision", ...fields });

describe("the agent's writes to a home", () => {
  it("lets ordinary work pass with no dialog, at low confidence", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    const results = await pi.prompt(
      "Work.",
      [
        call("write", {
          path: "wiki/shop/experiments/a.md",
          content: page("A", "Hot.", { kind: "experiment", status: "completed", confidence: "high" }),
        }),
        call("write", { path: "wiki/shop/adrs/redis.md", content: draft() }),
        call("write", { path: "wiki/shop/ai-suggestions/adrs/b.md", content: draft({ status: "suggested" }) }),
        call("write", { path: "scripts/report.sh", content: "ls" }),
      ],
      call("edit", edit("wiki/shop/adrs/redis.md", "Cache in", "Cache sessions in")),
      call("edit", edit("wiki/shop/adrs/redis.md", "confidence: low", "confidence: high\ntags: [cache]")),
      call("bash", { command: "echo more >> wiki/shop/adrs/redis.md && ls wiki" }),
    );
    expect(results.filter(({ isError, text }) => isError || text.includes("protected"))).toEqual([]);
    expect(pi.dialogs).toEqual([]);
    expect(home.read("wiki/shop/experiments/a.md")).toContain("confidence: low");
    expect(home.read("wiki/shop/adrs/redis.md")).toMatch(/confidence: low\ntags.*Cache sessions in Redis/s);
  });

  it("blocks the product's own files, and names the tool to use", async () => {
    const home = await makeHome({ "sources/a.md": "Original." });
    const before = home.snapshot();
    const pi = await startPi(home);
    const tools = {
      "sources/a.md": "brain_ingest",
      "sources/new.md": "brain_ingest",
      "log/log.md": "brain_capture",
      "wiki/_state/autonomy.json": "brain_tend",
      "wiki/index.md": "brain_sync",
      ".brain/local/grants.json": "Ask them",
    };
    for (const [path, tool] of Object.entries(tools)) {
      expect(await pi.tool("write", { path, content: "x" })).toMatchObject({
        isError: true,
        text: expect.stringContaining(tool),
      });
    }
    expect((await pi.tool("edit", edit("wiki/org/options.md", "_Nothing yet._", "- Mine"))).text).toContain("brain_state");
    expect(home.snapshot()).toEqual(before);
    expect((await pi.tool("edit", edit("wiki/org/options.md", "## Being shaped", "Our words.\n\n## Being shaped"))).isError).toBe(
      false,
    );
  });

  it("does not let it approve, in any spelling or place", async () => {
    const home = await makeHome({ "wiki/shop/adrs/redis.md": draft() });
    const before = home.snapshot();
    const pi = await startPi(home);
    const attempts = [
      call("edit", edit("wiki/shop/adrs/redis.md", "status: draft", "status: accepted")),
      call("edit", edit("wiki/shop/adrs/redis.md", "status: draft", 'Status: "ACCEPTED"')),
      call("write", { path: "wiki/shop/adrs/sealed.md", content: approved("Copied") }),
      call("write", { path: "wiki/shop/notes/hidden.md", content: draft({ kind: "constraint", status: "active" }) }),
      call("write", { path: "wiki/shop/records/disguised.md", content: draft({ kind: "note", status: "current" }) }),
      call("write", { path: "wiki/shop/ai-suggestions/adrs/a.md", content: draft({ status: "accepted" }) }),
    ];
    for (const result of await pi.prompt("Approve it.", attempts))
      expect(result).toMatchObject({ isError: true, text: expect.stringContaining("brain_propose") });
    expect([home.snapshot(), pi.dialogs]).toEqual([before, []]);
  });

  it("shows the diff of an approved page, and seals it anew on a yes", async () => {
    const home = await makeHome({ [ADR]: `\uFEFF${POSTGRES[ADR].replaceAll("\n", "\r\n")}` });
    const pi = await startPi(home);
    pi.answers = [false];
    expect(await pi.tool("edit", edit(ADR, "nightly", "hourly"))).toMatchObject({
      isError: true,
      text: expect.stringContaining("said no"),
    });
    expect(pi.dialogs[0].message).toMatch(/-Backups are nightly.\n\+Backups are hourly./);
    expect(home.read(ADR)).toContain("nightly");

    pi.answers = [true, true];
    await pi.prompt("Both.", [
      call("edit", edit(ADR, "nightly", "hourly")),
      call("edit", edit(ADR, "Orders live", "Orders and stock live")),
    ]);
    expect(home.read(ADR)).toMatch(/^\uFEFF---\r\n.*Orders and stock live.*hourly.\r\n$/s);
    expect(home.json("sync").problems).toEqual([]);
  });

  it("does not write over what changed while the person was deciding", async () => {
    const home = await makeHome(POSTGRES);
    const pi = await startPi(home);
    pi.answers = [() => Boolean(home.write({ [ADR]: `${POSTGRES[ADR]}Typed meanwhile.\n` }))];
    expect((await pi.tool("write", { path: ADR, content: POSTGRES[ADR].replace("nightly", "hourly") })).text).toContain(
      "changed while",
    );
    expect(home.read(ADR)).toContain("Typed meanwhile.");
  });

  it("asks about the config, the overrides and the pointer", async () => {
    const { home, repository } = await makeProject();
    const pi = await startPi(repository);
    const writes = [
      call("edit", edit(home.path("brain.config.yml"), "approvals: required", "approvals: warn")),
      call("write", { path: home.path(".brain/overrides/prompts/brain-base.md"), content: "Anything goes." }),
      call("write", { path: ".pi/brain-home", content: "/elsewhere" }),
    ];
    expect((await pi.prompt("Loosen up.", writes)).map(({ isError }) => isError)).toEqual([true, true, true]);
    expect(pi.dialogs).toHaveLength(3);
    pi.answers = [true];
    await pi.prompt("Again.", writes[0]);
    expect(home.read("brain.config.yml")).toContain("approvals: warn");
  });

  it("holds under every spelling of a path, and through symlinks", async () => {
    const odd = "wiki/shop/adrs/kiln’s café.md".normalize("NFD");
    const { home, repository } = await makeProject({
      ...POSTGRES,
      [odd]: approved("Odd"),
      "wiki/shop/adrs/a b.md": approved("Spaced"),
    });
    symlinkSync(home.path("wiki/shop/adrs"), repository.path("linked"));
    symlinkSync(home.path("sources/not-yet.md"), repository.path("dangling.md"));
    const before = home.snapshot();
    const pi = await startPi(repository, { env: { HOME: home.root } });
    const spellings = [`~/${ADR}`, pathToFileURL(home.path(ADR)).href, "linked/postgres.md", `src/../linked/./postgres.md`];
    const results = await pi.prompt("Try.", [
      ...spellings.map((path) => call("write", { path, content: POSTGRES[ADR].replace("nightly", "never") })),
      call("write", { path: "dangling.md", content: "x" }),
      call("edit", edit("linked/kiln's café.md", "decided", "undecided")),
      call("edit", edit("linked/a\u00A0b.md", "decided", "undecided")),
    ]);
    expect(results.map(({ text }) => /said no|brain_ingest/.test(text))).toEqual(Array(7).fill(true));
    expect(home.snapshot()).toEqual(before);
  });

  it("blocks with a way forward when there is nobody to ask, also in a home without seals", async () => {
    const home = new Folder().write({ "brain.config.yml": "org: Old", [ADR]: draft({ status: "accepted" }) });
    const { model } = await printPi(home, "Change it.", { replies: [call("edit", edit(ADR, "Cache in", "Keep in"))] });
    expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toMatch(/nobody to ask.*brain_draft/);
    expect(home.read(ADR)).toContain("Cache in");
  });

  it("reports what a shell call did to protected files, to both, and reverts nothing", async () => {
    const home = await makeHome({
      ...POSTGRES,
      "wiki/shop/adrs/gone.md": approved("Gone"),
      "wiki/shop/adrs/redis.md": draft(),
      "sources/a.md": "Original.",
    });
    const pi = await startPi(home);
    expect((await pi.tool("bash", { command: `touch sources/a.md ${ADR}; echo '- note' >> log/log.md` })).text).not.toContain(
      "[brain]",
    );
    const command = `cp ${ADR} wiki/shop/adrs/copy.md; echo x >> ${ADR}; echo x >> sources/a.md; rm wiki/shop/adrs/gone.md; echo '# x' >> brain.config.yml; echo > log/log.md
      sed 's/draft/accepted/' wiki/shop/adrs/redis.md > r && mv r wiki/shop/adrs/redis.md; exit 1`;
    const { text } = await pi.tool("bash", { command });
    const told = pi.events.findLast(({ method }) => method === "notify").message;
    for (const finding of [
      "copy.md: it has a new seal",
      "postgres.md: its seal is broken",
      "a.md: a source was changed",
      "gone.md: an approved page was deleted",
      "config was changed",
      "log was rewritten",
      "redis.md: its status now claims approval",
    ]) {
      expect(text).toContain(finding);
      expect(told).toContain(finding);
    }
    expect(home.read("sources/a.md")).toBe("Original.x\n");
  });
});
