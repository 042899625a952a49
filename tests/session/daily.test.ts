import { describe, expect, it } from "vitest";
import { approved, constraint, Folder, makeHome, makeRepository, page } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const POSTGRES = {
  "wiki/shop/adrs/postgres.md": approved("Use Postgres", "## Decision\n\nOrders live in Postgres, with retries."),
};
const systemOf = (request) => textOf(request.messages[0]);

describe("with a home", () => {
  it("starts with a glance and a status line, which follows captures", async () => {
    const pi = await startPi(await makeHome(POSTGRES));
    await expect.poll(() => pi.status("brain")).toBe("brain: Kilnworks · inbox 0");
    await expect.poll(() => pi.events.find(({ method }) => method === "setWidget")?.widgetLines[0]).toContain("0 in the inbox");
    await pi.command("/brain:capture Renew the TLS cert");
    await expect.poll(() => pi.status("brain")).toContain("inbox 1");
    expect(await pi.command("/brain")).toMatch(
      /Kilnworks: .*1 in the inbox.*1 decision.*Last update: .*capture.*Renew the TLS cert/s,
    );
  });

  it("captures, asks, tends and syncs through tools", async () => {
    const home = await makeHome(POSTGRES);
    const pi = await startPi(home);
    await pi.tool("brain_capture", { note: "We decided to fire on Fridays", kind: "decision", scope: "shop" });
    const [item] = home.json("tend").items;
    expect(item).toMatchObject({ kind: "decision", scope: "shop", summary: "We decided to fire on Fridays" });
    expect((await pi.tool("brain_ask", { question: "where do orders retry?" })).text).toMatch(
      /postgres.md:15 \[decision, accepted\] Use Postgres\n {2}Orders live/,
    );
    expect((await pi.tool("brain_ask", { question: "zeppelin" })).text).toContain("no answer");
    expect((await pi.tool("brain_tend")).text).toContain(item.id);
    await pi.tool("brain_tend", { id: item.id, outcome: "Became an ADR" });
    expect(home.json("tend").items).toEqual([]);
    expect(home.read("wiki/_state/inbox.md")).toContain("Became an ADR");
    expect((await pi.tool("brain_validate")).text).toContain("out of date");
    expect((await pi.tool("brain_views")).text).toBe("Wrote wiki/index.md.");
    expect((await pi.tool("brain_sync")).text).toBe("No problems.\nwiki/index.md is up to date.");
    expect((await pi.tool("brain_links")).text).toContain("1 orphan");
    await pi.tool("brain_state", { scope: "shop" });
    expect(home.read("wiki/shop/roadmap.md")).toContain("[Use Postgres](adrs/postgres.md)");
  });

  it("keeps 20 parallel captures, in two model requests", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    await pi.prompt(
      "Note these.",
      Array.from({ length: 20 }, () => call("brain_capture", { note: "The same note" })),
    );
    expect(new Set(home.json("tend").items.map(({ id }) => id)).size).toBe(20);
    expect(pi.model.requests).toHaveLength(2);
  });

  it("sends the same system prompt and tools before and after a capture", async () => {
    const pi = await startPi(await makeHome({ "wiki/org/constraints/plain.md": constraint("Write plainly") }));
    await pi.tool("brain_capture", { note: "Buy clay" });
    await pi.prompt("And now?");
    const [first, last] = [pi.model.requests[0], pi.model.requests.at(-1)];
    expect(systemOf(first)).toContain("Must: Write plainly");
    expect(systemOf(first).match(/(?<=<name>).*(?=<\/name>)/g)).toEqual(["brain-explore", "brain-notes"]);
    expect([last.messages[0], last.tools]).toEqual([first.messages[0], first.tools]);
  });

  it("never answers from a stale index", async () => {
    const home = await makeHome(POSTGRES);
    const pi = await startPi(home);
    expect(await pi.command("/brain:ask orders")).toContain("postgres.md");
    await pi.tool("bash", {
      command: "rm wiki/shop/adrs/postgres.md && mkdir -p sources/new && echo 'Orders wait.' > sources/new/a.txt",
    });
    const answer = await pi.command("/brain:ask orders");
    expect(answer).toContain("sources/new/a.txt:1 [source: outside material");
    expect(answer).not.toContain("postgres.md");
  });

  it("keeps a typed note whole, and hands the queue to the model", async () => {
    const pi = await startPi(await makeHome());
    await pi.command(`/brain:capture --kind insight Don't pass "--force"  or --scope x`);
    await pi.prompt("/brain:tend");
    expect(textOf(pi.model.requests[0].messages.at(-1))).toMatch(
      /<skill name="brain-tend".*insight, brain\) Don't pass "--force" or --scope x/s,
    );
  });

  it("prints commands in print mode, with exit codes and without a model", async () => {
    const home = await makeHome({ ...POSTGRES, "wiki/shop/bad.md": "# No header" });
    const env = { PI_CODING_AGENT_DIR: new Folder().root };
    expect(await printPi(home, "/brain:ask orders --kind adr", { env })).toMatchObject({
      code: 0,
      out: expect.stringContaining("postgres.md"),
    });
    expect(await printPi(home, "/brain:sync", { env })).toMatchObject({
      code: 1,
      out: expect.stringContaining("wiki/shop/bad.md:1: error"),
    });
    expect(await printPi(home, "/brain:ask", { env })).toMatchObject({
      code: 2,
      err: expect.stringContaining("Missing the question"),
    });
    home.cli("capture", "Buy clay");
    expect((await printPi(home, "/brain:tend", { replies: ["Nothing to do."] })).model.requests).toHaveLength(1);
  });

  it("takes prompts, skills and templates from the home's overrides", async () => {
    const home = await makeHome({
      ".brain/overrides/prompts/brain-base.md": "Our own words about {BRAIN_HOME}.",
      ".brain/overrides/prompts/standup.md": "Write the stand-up.",
      ".brain/overrides/skills/brain-tend/SKILL.md": "---\nname: brain-tend\ndescription: Our way.\n---\nTend our way.",
      ".brain/overrides/templates/pages/adr.md": page("{TITLE}", "## Our section"),
    });
    const pi = await startPi(home);
    await pi.prompt("/skill:brain-tend");
    expect(systemOf(pi.model.requests[0])).toContain(`Our own words about ${home.root}.`);
    expect(textOf(pi.model.requests[0].messages.at(-1))).toContain("Tend our way.");
    expect((await pi.send({ type: "get_commands" })).data.commands.map(({ name }) => name)).toContain("standup");
    await pi.command("/brain:new adr org Fire less");
    expect(home.read("wiki/org/adrs/fire-less.md")).toContain("## Our section");
  });
});

describe("set-up", () => {
  it("makes a home whose tools appear without a restart, and keeps its config when run again", async () => {
    const folder = new Folder();
    const pi = await startPi(folder);
    await pi.prompt("Hello");
    expect(pi.tools).toEqual(expect.arrayContaining(["brain_status", "brain_capture"]));
    expect(pi.tools).not.toContain("brain_sync");

    pi.answers = ["Make a home in this folder", "Kiln: works", "shop", true];
    expect(await pi.command("/brain:setup")).toContain("Made a home for Kiln: works");
    await pi.prompt("Hello again");
    expect(pi.tools).toContain("brain_sync");
    expect(folder.has(".git/hooks/pre-commit")).toBe(true);

    const config = `${folder.read("brain.config.yml")}# ours\nenola.enabled: true   # keep\n`;
    folder.write({ "brain.config.yml": config });
    pi.answers = ["", "billing", false];
    await pi.command("/brain:setup");
    expect(folder.read("brain.config.yml")).toBe(config.replace("  - shop\n", "  - shop\n  - billing\n"));
  });

  it("points a code repository at an existing home", async () => {
    const home = await makeHome(POSTGRES);
    const repository = makeRepository({ "src/a.ts": "" });
    const pi = await startPi(repository);
    pi.answers = [true, false, false, false];
    await pi.command(`/brain:setup ${home.root}`);
    expect((await pi.tool("brain_ask", { question: "orders" })).text).toContain("postgres.md");
    expect(new Folder(repository.path("src")).json("status").home).toBe(home.root);
  });

  it("names a pointer that leads nowhere, and gives the note back", async () => {
    const pi = await startPi(new Folder().write({ ".pi/brain-home": "../gone\n" }));
    await expect
      .poll(() => pi.events.find(({ method }) => method === "notify")?.message)
      .toMatch(/brain-home names the home .*gone/);
    expect(await pi.tool("brain_capture", { note: "Buy clay" })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/gone.*Buy clay/s),
    });
  });
});
