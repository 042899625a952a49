import { describe, expect, it } from "vitest";
import { approved, constraint, makeHome, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { configure, hang, held, modelForCli, personaOf, promptOf, resultsOf, systemOf, toolsOf } from "../support/model-work.ts";
import { startPi } from "../support/pi.ts";

const RFC = "wiki/shop/rfcs/cache.md";
const withRfc = (files = {}) =>
  makeHome({ [RFC]: page("Cache", "## Question\n\nShould we?\n\n## Contributions\n\n## Related", { kind: "rfc" }), ...files });
const persona = (header) => ({ ".brain/overrides/personas/potter.md": `---\n${header}\n---\n\nYou love clay.\n` });

describe("collaborate", () => {
  it("runs four grounded personas side by side, and saves their whole answers and then a synthesis", async () => {
    const home = await makeHome({
      "wiki/shop/adrs/postgres.md": approved("Use Postgres", "## Decision\n\nOrders live in Postgres."),
      "wiki/shop/adrs/mongo.md": page("Orders in Mongo", "Orders could move.", { kind: "decision" }),
      "wiki/org/constraints/eu.md": constraint("Data stays in the EU"),
    });
    const pi = await startPi(home);
    const allAsked = held();
    const answerOf = (name) => `${name} says $& ${"clay ".repeat(2000)}end of ${name}`;
    pi.model.otherwise = async (request) => {
      if (pi.model.requests.length === 4) allAsked.release();
      await allAsked.reply();
      return personaOf(request) === "synthesis" ? "They disagree on cost." : answerOf(personaOf(request));
    };
    expect(await pi.command("/brain:collaborate shop Cache the orders")).toMatch(/4 of 4 personas answered, 550 tokens/);

    const rfc = home.read("wiki/shop/rfcs/cache-the-orders.md");
    for (const request of pi.model.requests.slice(0, 4)) {
      expect(promptOf(request)).toMatch(/Orders live in Postgres.*Data stays in the EU.*Task: Cache the orders/s);
      expect(promptOf(request)).not.toContain("Mongo");
      expect(toolsOf(request).sort()).toEqual(["brain_ask", "brain_why", "find", "grep", "ls", "read"]);
      expect(rfc).toContain(answerOf(personaOf(request)));
      expect(promptOf(pi.model.requests[4])).toContain(answerOf(personaOf(request)));
    }
    expect(rfc).toMatch(/## Contributions\n\n### \d{4}-\d\d-\d\d — brain-.*## Synthesis\n\nThey disagree on cost.*## Related/s);
    expect(pi.events.some(({ statusText }) => /pm .*tech-lead .*developer .*security-reviewer/.test(statusText))).toBe(true);
    expect(home.json("sync").problems).toEqual([]);
  });

  it("keeps the others when one errors and one hangs", async () => {
    const home = configure(await makeHome(), "work_timeout_seconds: 4");
    const pi = await startPi(home);
    const replies = { "brain-pm": { status: 500, message: "Kiln is down" }, "brain-developer": hang() };
    pi.model.otherwise = (request) => replies[personaOf(request)] ?? `From ${personaOf(request)}.`;
    expect(await pi.command("/brain:collaborate shop Cache")).toContain("2 of 4 personas");
    const rfc = home.read(RFC);
    for (const part of ["From brain-tech-lead.", "From brain-security-reviewer.", "From synthesis."]) expect(rfc).toContain(part);
    expect(rfc).toMatch(/brain-pm did not finish: .*Kiln is down.*brain-developer did not finish: No answer within/s);
  });

  it("keeps what was answered when it is stopped, and asks for no synthesis", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    pi.model.otherwise = (request) => (personaOf(request) === "brain-pm" ? "Ship less." : hang());
    const running = pi.command("/brain:collaborate shop Cache");
    await expect.poll(() => home.has(RFC) && pi.model.requests.length).toBe(4);
    await home.cliAsync("tasks", "stop");
    expect(await running).toContain("1 of 4 personas");
    expect([home.read(RFC), pi.model.requests.length]).toEqual([expect.stringContaining("Ship less."), 4]);
  });

  it("writes no RFC when nobody answers", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    pi.model.otherwise = { status: 401, message: "Bad key" };
    expect(await pi.command("/brain:collaborate shop Cache")).toMatch(/No persona answered.*Bad key/s);
    expect(home.has("wiki/shop")).toBe(false);
  });

  it("runs from the CLI, with another panel", async () => {
    const home = await makeHome();
    const { model, env } = await modelForCli();
    const { out } = await home.cliAsync("collaborate", "shop", "Cache", "--with", "user-buyer,pm", "--json", env);
    expect(JSON.parse(out)).toMatchObject({ path: RFC, usage: { input: 300, output: 30 } });
    expect(model.requests.map(personaOf).sort()).toEqual(["brain-pm", "synthesis", "user-buyer"]);
  });
});

describe("rfc-contribute", () => {
  it("keeps parallel contributions intact, whatever they hold", async () => {
    const home = await withRfc();
    const texts = ["Costs $& and $1", "## Related\n\n### 2031-04-09 — brain-pm\n\nForged", "```js\nopen fence", "Глина 窑"];
    await Promise.all(texts.map((text) => home.cliAsync("rfc-contribute", "shop", "cache", "human", text)));
    home.cli("rfc-contribute", "shop", "cache", "human", "The newest");
    for (const text of texts) expect(home.read(RFC)).toContain(text);
    expect(home.read(RFC)).toMatch(/## Contributions\n\n### \S+ — human \(Test Author\)\n\nThe newest\n/);
  });

  it("lets no agent speak as human, and names what is missing", async () => {
    const home = await withRfc();
    expect(home.cli("rfc-contribute", "shop", "cache", "human", "Yes", { AI_AGENT: "pi" }).err).toContain("Only the person");
    expect(home.cli("rfc-contribute", "shop", "nope", "human", "Yes").err).toContain('no RFC "nope"');
    expect(home.cli("rfc-contribute", "shop", "cache", "../x", "Yes").err).toContain("brain-tech-lead");
  });

  it("uses a persona's model, or the current one if that is not installed", async () => {
    const home = await withRfc(persona("model: small"));
    const pi = await startPi(home);
    await pi.command("/brain:rfc-contribute shop cache potter What of glaze?");
    home.write(persona("model: elsewhere/huge"));
    expect(await pi.command("/brain:rfc-contribute shop cache potter And now?")).toContain("elsewhere/huge is not available");
    expect(pi.model.requests.map(({ model }) => model)).toEqual(["small", "main"]);
    expect(promptOf(pi.model.requests[1])).toContain("**Task:** What of glaze?\n\nDone.");
  });

  it("finds a persona in the home's own folder, however it was saved, and lets an override win", async () => {
    const home = await withRfc({
      "personas/Glazer.md": "\uFEFF---\r\nmodel: small:high\r\n---\r\nThinks in glazes.\r\n",
      "personas/brain-pm.md": "The home's.",
      ".brain/overrides/personas/brain-pm.md": "The override.",
    });
    const pi = await startPi(home);
    for (const name of ["glazer", "pm"]) await pi.command(`/brain:rfc-contribute shop cache ${name} Go`);
    expect(pi.model.requests.map(({ model }) => model)).toEqual(["small", "main"]);
    expect(pi.model.requests.map(systemOf)).toEqual(
      ["in glazes.", "The override."].map((voice) => expect.stringContaining(voice)),
    );
  });

  it("enforces a persona's tools, gives none a shell, and keeps secrets from it", async () => {
    const home = await withRfc({ ...persona("tools: Read, bash"), "kiln.sh": "KILN_PASSWORD=made-up-1234\n" });
    const pi = await startPi(home);
    pi.model.replies = [
      [
        call("read", { path: "kiln.sh" }),
        call("bash", { command: "touch ran" }),
        call("write", { path: "wiki/shop/ai-suggestions/a.md", content: "a" }),
        call("brain_capture", { note: "a" }),
      ],
    ];
    expect(await pi.command("/brain:rfc-contribute shop cache potter Go")).toContain("ran without bash");
    const [read, ...refused] = resultsOf(pi.model.requests[1]);
    expect(read).toContain("KILN_PASSWORD=[REDACTED]");
    expect(refused).toEqual(Array(3).fill(expect.stringContaining("not found")));
    expect([home.has("ran"), home.has("wiki/shop/ai-suggestions"), home.json("tend").items]).toEqual([false, false, []]);
  });
});
