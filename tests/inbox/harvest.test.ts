import { expect, it } from "vitest";
import { harvestDecisions } from "../../extensions/pi-brain/core/inbox/harvest.ts";
import { listItems } from "../../extensions/pi-brain/operations/inbox/tend.ts";
import { makeHome, makeProject } from "../support/home.ts";
import { call } from "../support/model.ts";
import { printPi, startPi } from "../support/pi.ts";

const PRIVATE = "Private, not for the team: I decided to resign in March.";

it("harvests what a conversation decided and did not capture, once, and keeps it out of git until the person keeps it", async () => {
  const { home, repository } = await makeProject();
  const before = home.commit().snapshot();
  const pi = await startPi(repository, { settings: { compaction: { keepRecentTokens: 1 } } });
  await pi.prompt(`${PRIVATE} How are you?`);
  await pi.prompt("Thanks.");
  await pi.send({ type: "compact" });
  expect(home.snapshot()).toEqual(before);
  expect(home.git("status", "--porcelain")).toBe("");

  await pi.prompt(
    "We decided to round prices half up. From now on parcels go by rail.",
    call("brain_capture", { note: "Prices are rounded half up" }),
  );
  await pi.stop();
  const [captured, first, second] = home.json("tend").items;
  expect([captured, first, second]).toMatchObject([
    { scope: "shop", summary: "Prices are rounded half up" },
    { kind: "harvest", summary: `Said in a conversation:\n- ${PRIVATE}` },
    { kind: "harvest", summary: "Said in a conversation:\n- From now on parcels go by rail." },
  ]);
  expect(home.cli("status").out).toContain("3 in the inbox (2 harvests to keep or drop)");
  expect(listItems(home.context({ actor: "background" })).data.items).toEqual([captured]);

  expect(home.cli("tend", "keep", first.id, { AI_AGENT: "1" }).code).toBe(2);
  expect(home.cli("new", "note", "shop", "Plans", "--from", first.id, { AI_AGENT: "1" }).code).toBe(2);
  home.cli("tend", "resolve", first.id);
  home.cli("tend", "keep", second.id);
  expect(JSON.stringify(home.snapshot())).not.toContain("resign");
  expect(home.read("wiki/_state/inbox.md")).toContain("parcels go by rail");
  expect(home.json("tend").items.map(({ kind }) => kind)).toEqual(["task", "decision"]);
});

it("harvests nothing when that is turned off, or from a brainstorm that has ended", async () => {
  const home = await makeHome();
  const pi = await startPi(home);
  await pi.command("/brain:storm");
  await pi.prompt("We decided to round half up.");
  await pi.command("/brain:storm cancel");
  await pi.stop();
  home.write({ "brain.config.yml": `${home.read("brain.config.yml")}harvest_compaction: false\n` });
  await printPi(home, "We decided to round half down.");
  expect(home.json("tend").items).toEqual([]);
});

const WRAPPED = "We decided that every parcel which weighs more than twenty kilograms";

it.each([
  [
    "We decided:\r\n\r\n- rail for parcels.\r\n- post for letters\r\n\r\nFix it.",
    "We decided: rail for parcels; post for letters",
  ],
  ["We decided on a queue, e.g. SQS. Fix it.", "We decided on a queue, e.g. SQS."],
  [`${WRAPPED}\ngoes by rail.`, `${WRAPPED} goes by rail.`],
  ["we decided on rail\nfix it\n~~~\nWe decided on nothing.\n~~~", "we decided on rail"],
])("harvests the whole decision in %j", (text, decision) => {
  expect(harvestDecisions([{ text, captured: [] }], [], { maxItems: 5, minScore: 1 })).toEqual([decision]);
});
