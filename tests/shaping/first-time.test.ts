// What a model does on its first try, in a code repository, works.
import { expect, it } from "vitest";
import { approved, constraint, Folder, makeProject, page } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const NO_FLOATS = { "wiki/shop/constraints/floats.md": constraint("No floats", { globs: ["src/**"], forbid: ["parseFloat"] }) };
const firstPath = (text) => /\S*wiki\/\S+\.md/.exec(text)[0];

it("reads each path as it was given, and captures for the repository's scope", async () => {
  const { home, repository } = await makeProject(NO_FLOATS);
  const pi = await startPi(repository);
  for (const [name, input] of [
    ["brain_ask", { question: "floats" }],
    ["brain_why", { path: "src/a.ts" }],
    ["write", { path: "src/a.ts", content: "parseFloat(1)" }],
  ]) {
    const path = firstPath((await pi.tool(name, input)).text).replace(/^\(/, "");
    expect((await pi.tool("read", { path })).text).toContain("# No floats");
  }
  expect((await pi.tool("brain_capture", { note: "Round half up" })).text).toContain("for the scope shop");

  const given = firstPath((await pi.tool("brain_ask", { question: "floats" })).text).replace(/^\(/, "");
  await pi.tool("brain_draft", {
    kind: "adr",
    title: "Cents",
    body: `As [it](${given}) and [[${given}]] say (source: ${given}).`,
  });
  const [path] = Object.keys(NO_FLOATS);
  expect(home.read("wiki/shop/adrs/cents.md")).toContain(`As [it](/${path}) and [[${path}]] say (source: ${path}).`);
  expect(home.cli("sync").out).not.toContain("cents.md");
});

it("is told a kind's keys and empty sections, and redoes its own draft but nobody else's", async () => {
  const { home, repository } = await makeProject({ "wiki/shop/constraints/theirs.md": page("Theirs") });
  const pi = await startPi(repository);
  const draft = async (more) => (await pi.tool("brain_draft", { kind: "constraint", title: "No eval", ...more })).text;
  const first = await draft({ body: "Never call eval.", fields: { paths: ["src/**"] }, propose: true });
  expect(first).toMatch(/`paths`.*Empty sections: Rationale\.\nHeader keys: severity \(must\|should\|may\).*globs, forbid/s);
  expect(pi.dialogs).toEqual([]);

  expect(await draft({ fields: { globs: ["src/**"], forbid: ["eval"] } })).toMatch(/^Updated your draft.*will stop.*\/eval\//s);
  const path = "wiki/shop/constraints/no-eval.md";
  expect(home.read(path)).toMatch(/forbid:.*eval.*Never call eval/s);
  expect(home.read(path)).not.toMatch(/^paths/m);

  expect(await draft({ title: "EU", body: "## Rule\n\nShip there.", propose: true })).toMatch(
    /Empty sections: Statement.*not approved/s,
  );

  home.write({ [path]: `${home.read(path)}\nA person's line.\n` });
  expect(await draft({ body: "Other." })).toContain("has been edited since");
  expect(await draft({ title: "Theirs" })).toContain("theirs-2.md");
});

it("takes a pitch to a record in nine calls, is not stopped for rules that it has seen, and hears of a file outside its bet", async () => {
  const { home, repository } = await makeProject({
    ...NO_FLOATS,
    "wiki/shop/pitches/vouchers.md": page("Vouchers", "Sell them.", { kind: "pitch" }),
  });
  const pi = await startPi(repository);
  pi.answers = Array(5).fill(true);
  const draft = (kind, body, fields = {}) => call("brain_draft", { kind, title: "Gift cards", body, fields, propose: true });
  const results = await pi.prompt(
    "/brain:shape shop wiki/shop/pitches/vouchers.md",
    call("brain_ask", { question: "gift cards" }),
    draft("prd", "Customers want them.", { related: ["shop/pitches/vouchers"] }),
    draft("adr", "Keep balances in cents."),
    ({ messages }) => draft("bet", "Build them.", { adr: firstPath(textOf(messages.at(-1))), authorizes: ["src/cards/**"] }),
    call("write", { path: "src/cards/card.ts", content: "export {};" }),
    call("write", { path: "src/cart.ts", content: "export {};" }),
    call("bash", { command: "true" }),
    call("brain_propose", { path: "wiki/shop/bets/gift-cards.md", status: "delivered" }),
    draft("record", "Cards hold cents."),
  );
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(results.filter(({ text }) => text.includes("Active constraints"))).toEqual([]);
  expect(results[4].text).not.toContain("outside");
  expect(results[5].text).toContain("src/cart.ts is outside the `authorizes` of the bet");
  expect(home.read("wiki/shop/records/gift-cards.md")).toMatch(
    /status: current.*decided_by: shop\/bets\/gift-cards.*digest.*hold cents/s,
  );
  expect(await pi.command("/brain:continue")).toContain("There is no draft");
});

it("starts each conversation with the person's preferences, within 800 bytes", async () => {
  const folder = new Folder();
  const env = { PI_BRAIN_PERSONAL: new Folder().root };
  const systemPrompt = async () => textOf((await printPi(folder, "Hello", { env })).model.requests[0].messages[0]);
  expect(await systemPrompt()).not.toContain("<preferences>");
  for (const text of ["Глазурь. ".repeat(100), "I prefer tabs."]) folder.cli("memory", "append", "preferences", text, env);
  folder.cli("memory", "append", "learnings", "Kilns are hot.", env);
  const prompt = await systemPrompt();
  expect(prompt).toContain("- I prefer tabs.");
  expect(prompt).not.toContain("Kilns are hot");
  expect(Buffer.byteLength(/<preferences>.*<\/preferences>/s.exec(prompt)[0])).toBeLessThanOrEqual(800);
});

it("is sent to no tool that it lacks, in a brainstorm or out of one, and a decided brainstorm can become a decision", async () => {
  const { home, repository } = await makeProject(NO_FLOATS);
  const pi = await startPi(repository);
  const missing = () =>
    JSON.stringify(pi.model.requests.at(-1))
      .match(/\bbrain_[a-z_]+/g)
      .filter((name) => !pi.tools.includes(name));
  await pi.prompt("Hello");
  expect(missing()).toEqual([]);
  await pi.command("/brain:storm shipping");
  await pi.prompt("Let's go with rail.");
  expect(missing()).toEqual([]);

  pi.model.replies = ["# Decision Brief: Ship by rail\n\n## Recommendation\n\nRail.\n\n## Alternatives\n\n- Air: too dear."];
  pi.answers = [({ prefill }) => prefill, "decision"];
  await pi.command("/brain:storm finish");
  expect(home.read("wiki/shop/adrs/ship-by-rail.md")).toMatch(
    /status: draft.*## Decision\n\nRail\..*## Alternatives considered/s,
  );
});

it("can revise a record that was approved with no `decided_by`", async () => {
  const record = (text, fields) => page("Cart", `## Current truth\n\n${text}`, { kind: "record", ...fields });
  const { home } = await makeProject({
    "wiki/shop/records/cart.md": approved("Cart", "## Current truth\n\nNo discounts.", { kind: "record", status: "current" }),
    "wiki/shop/ai-suggestions/revisions/cart.md": record("Discounts.", { status: "suggested", target: "shop/records/cart" }),
  });
  expect(home.cli("accept", "revisions/cart", "--yes").all).toContain("Approved");
  expect(home.read("wiki/shop/records/cart.md")).toContain("\nDiscounts.");
});
