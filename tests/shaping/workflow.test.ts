import { relative } from "node:path";
import { expect, it } from "vitest";
import { approved, constraint, makeHome, makeProject, page } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const adr = (title, decision, fields = {}) => page(title, `## Decision\n\n${decision}`, { kind: "decision", ...fields });

it("takes a pitch to a record, with one refusal on the way", async () => {
  const { home, repository } = await makeProject({
    "wiki/shop/constraints/schema.md": constraint("Schema needs a decision", { globs: ["db/**"] }),
    "wiki/shop/adrs/postgres.md": approved(
      "Use Postgres",
      "## Decision\n\nUse Postgres.\n\n## Alternatives considered\n\n- MongoDB: no joins.",
    ),
  });
  home.cli("capture", "People want gift cards", "--scope", "shop");
  const [{ id }] = home.json("tend").items;
  const pi = await startPi(repository);
  const [PRD, ADR, BET, RECORD] = ["prds/gift-cards", "adrs/store-cards", "bets/build-cards", "records/build-cards"].map(
    (path) => `wiki/shop/${path}.md`,
  );
  pi.answers = [true, false, true, true, true, true];
  const results = await pi.prompt(
    "/brain:shape shop Gift cards --auto",
    call("brain_draft", { kind: "prd", title: "Gift cards", from: id }),
    call("brain_propose", { path: PRD }),
    call("brain_draft", { kind: "adr", title: "Store cards", body: "We will store cards in MongoDB." }),
    call("brain_propose", { path: ADR }),
    call("brain_draft", {
      kind: "bet",
      title: "Build cards",
      body: `---\nprd: ${PRD}\nadr: shop/adrs/store-cards\nauthorizes: [db/cards/**]\n---\nOne week.`,
    }),
    call("brain_propose", { path: BET }),
    call("edit", { path: home.path(ADR), edits: [{ oldText: "MongoDB", newText: "Postgres" }] }),
    call("brain_propose", { path: ADR }),
    call("brain_propose", { path: BET }),
    call("brain_why", { path: "db/cards/001.sql" }),
    call("write", { path: "db/cards/001.sql", content: "create table cards ();" }),
    call("brain_propose", { path: BET, status: "delivered" }),
    call("brain_propose", { path: RECORD }),
    call("edit", { path: home.path(RECORD), edits: [{ oldText: "<!-- How it works today. -->", newText: "Cards are rows." }] }),
    call("brain_propose", { path: RECORD }),
  );
  expect(textOf(pi.model.requests[0].messages.at(-1))).toMatch(
    /brain-shape.*Mode: full, auto.*Schema needs a decision.*Pitch: Gift cards$/s,
  );
  expect(results[2].text).toContain('wiki/shop/adrs/postgres.md ("Use Postgres") lists "MongoDB" as a rejected alternative');
  expect(pi.dialogs[1].message).toMatch(/rejected alternative.*store cards in MongoDB.*Schema needs a decision/s);
  expect(results[3].text).toContain("said no");
  expect(results[5].text).toContain(`\`adr\` names ${relative(repository.root, home.path(ADR))}, which is not approved`);
  expect(pi.dialogs[3].message).toContain("authorizes the agent to change: db/cards/**");
  expect(results[10].isError).toBe(false);
  expect(results[12].text).toContain("Current truth section is empty");
  expect([pi.dialogs.length, home.json("tend").items, home.json("sync").problems]).toEqual([6, [], []]);
  expect(repository.json("why", "db/cards/001.sql").pages.map(({ status }) => status)).toEqual([
    "current",
    "delivered",
    "active",
    "accepted",
  ]);
});

it("asks again if the page changed while it was shown", async () => {
  const path = "wiki/org/adrs/a.md";
  const home = await makeHome({ [path]: adr("A", "First.") });
  const pi = await startPi(home);
  pi.answers = [() => Boolean(home.write({ [path]: adr("A", "Swapped.") })), false];
  await pi.command(`/brain:accept ${path}`);
  expect(pi.dialogs[1].message).toContain("Swapped.");
  expect(home.read(path)).toContain("status: draft");
});

it("queues a request when there is nobody to ask, and review walks through all that waits", async () => {
  const home = await makeHome({
    "wiki/org/adrs/a.md": adr("A", "Fire."),
    "wiki/org/adrs/b.md": adr("B", "TODO"),
    "wiki/org/adrs/c.md": adr("C", "Glaze."),
    "wiki/org/adrs/d.md": adr("D", "Wait."),
    "wiki/org/constraints/old.md": constraint("Old rule"),
  });
  const ask = call("brain_propose", { path: "wiki/org/adrs/a.md" });
  await printPi(home, "Go.", { replies: [ask, ask, call("brain_propose", { path: "org/constraints/old", status: "retired" })] });
  expect(home.json("tend").items).toHaveLength(2);

  const pi = await startPi(home);
  pi.answers = ["Accept", "Edit", adr("B", "Cool slowly."), "Accept", "Reject", "Too dear", "Skip", "Look", true];
  expect(await pi.command("/brain:review")).toContain("Reviewed 5 of 5");
  expect(pi.dialogs[1].options).not.toContain("Accept");
  const statuses = ["adrs/a", "adrs/b", "adrs/c", "adrs/d", "constraints/old"].map(
    (id) => /status: (\w+)/.exec(home.read(`wiki/org/${id}.md`))[1],
  );
  expect(statuses).toEqual(["accepted", "accepted", "rejected", "draft", "retired"]);
  expect(home.read("wiki/org/adrs/c.md")).toContain("rejected_reason: Too dear");
  expect([home.json("tend").items, home.json("sync").problems]).toEqual([[], []]);
});

it("starts the other guided work with its skill", async () => {
  const pi = await startPi(await makeHome({ "wiki/org/adrs/kiln.md": adr("Kiln", "Buy one.") }));
  await pi.prompt("/brain:continue kiln");
  await pi.prompt("/brain:investigate why is it slow?");
  expect(pi.model.requests.map(({ messages }) => textOf(messages.at(-1)))).toEqual([
    expect.stringMatching(/brain-continue.*wiki\/org\/adrs\/kiln.md/s),
    expect.stringMatching(/brain-investigate.*why is it slow\?$/s),
  ]);
});
