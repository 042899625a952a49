import * as fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { formatReminders } from "../../extensions/pi-brain/core/reminders/format.ts";
import { withReminders } from "../../extensions/pi-brain/core/reminders/setting.ts";
import { SeenPages } from "../../extensions/pi-brain/operations/gates/seen.ts";
import { remind } from "../../extensions/pi-brain/operations/reminders/remind.ts";
import { withCatalog } from "../../extensions/pi-brain/store/catalog/open.ts";
import { approved, constraint, makeHome, makeProject, page } from "../support/home.ts";
import { check } from "../support/seeded.ts";

const decision = (title, text, rest = "", fields = {}) => approved(title, `## Decision\n\n${text}\n\n${rest}`, fields);
const PAGES = {
  "wiki/shop/adrs/orders.md": decision(
    "Orders in Postgres",
    "One relational database holds it all.",
    "## Alternatives\n\n- **MongoDB.** Reports need joins.",
  ),
  "wiki/shop/adrs/search.md": decision(
    "Lookup by Lunr",
    "It runs in the browser.",
    "## Considered Options\n\n- Fuse.js\n- Lunr (chosen)\n\n## Pros and Cons of the Options\n\n### Fuse.js\n\n- Good, because small\n- Bad, because it has no stemming",
  ),
  "wiki/shop/adrs/coupons.md": decision("Stackable coupons", "Coupons stack.", "", {
    status: "rejected",
    rejected_reason: "Too easy to abuse",
  }),
  "wiki/org/constraints/eu.md": constraint("Ship only within the EU"),
  "wiki/shop/constraints/log.md": constraint("No telemetry", { globs: ["src/**"], forbid: ["track"] }),
  "wiki/shop/adrs/draft.md": page("Loyalty points", "", { kind: "decision" }),
  "wiki/shop/adrs/old.md": approved("Paper vouchers", "", { status: "superseded" }),
  "wiki/shop/adrs/files.md": approved("Flat CSV ledgers", "", { status: "superseded", superseded_by: "shop/adrs/orders" }),
  "wiki/blog/adrs/theme.md": approved("Dark theme"),
};

let project = null;
beforeAll(async () => {
  project = await makeProject(PAGES);
});
const reminded = (prompt, seen = new SeenPages()) => remind(project.repository.context(), project.home, seen, prompt);

it.each([
  [
    "let's move the catalogue to MongoDB, start on it",
    /Orders in Postgres: One relational.* Rejected: MongoDB: Reports need joins/,
  ],
  ["swap it for fuse.js", /Rejected: Fuse.js: it has no stemming \(/],
  ["make coupons stackable", /\n- Rejected: Stackable coupons: Too easy to abuse \(/],
  ["go back to CSV ledgers", /Orders in Postgres: One relational/],
  ["write a helper that ships to the US", /Ship only within the EU/],
  ["add a column to the orders in Postgres", /holds it all\. \(/],
])("reminds of what bears on: %s", async (prompt, expected) => {
  const { text } = await reminded(prompt);
  expect(text).toMatch(expected);
  expect(project.repository.has(/\((\S+\.md)\)$/.exec(text)[1])).toBe(true);
});

it.each([
  "thanks, commit that",
  "fix the typo in this file",
  "add loyalty points",
  "print paper vouchers",
  "a dark theme",
  "add telemetry",
  "",
])("is silent on: %s", async (prompt) => expect(await reminded(prompt)).toBeUndefined());

it("reminds once, also from saved state, and tells a model that has seen a page what it turned down", async () => {
  const seen = new SeenPages(new Map([["wiki/shop/adrs/orders.md", true]]));
  expect(await reminded("index the orders in Postgres", seen)).toBeUndefined();
  expect(await reminded("use MongoDB", seen)).toMatchObject({ note: "Reminded the agent of: Orders in Postgres" });
  expect(await reminded("use MongoDB", new SeenPages(new Map(JSON.parse(JSON.stringify([...seen.pages])))))).toBeUndefined();
});

it("keeps within 700 bytes, whatever the pages say", async () => {
  const text = fc.string({ unit: "grapheme", maxLength: 300, size: "max" });
  const reminder = fc.record({
    title: text,
    gist: text,
    path: fc.string({ maxLength: 200, size: "max" }),
    rejection: fc.option(fc.record({ option: text, reason: text }), { nil: undefined }),
  });
  await check(
    fc.property(fc.array(reminder, { minLength: 1, maxLength: 3 }), (reminders) => {
      const { text: all, amount } = formatReminders(reminders);
      expect([Buffer.byteLength(all) <= 700, amount > 0]).toEqual([true, true]);
    }),
  );
});

it("does not wait for a first index", async () => {
  const sources = Array.from({ length: 600 }, (_, index) => [`sources/${index}.md`, "Clay."]);
  const home = await makeHome({ ...PAGES, ...Object.fromEntries(sources) });
  const ask = () => remind(home.context(), home, new SeenPages(), "use MongoDB");
  expect(await ask()).toBeUndefined();
  await withCatalog(home, () => undefined);
  expect((await ask()).paths).toEqual(["wiki/shop/adrs/orders.md"]);
});

it("turns reminders on in an older config, but not in one whose team turned them off", async () => {
  const old = "org: X\r\n# Add the approved records that match a prompt to the agent's context.\r\ninject_context: false\r\n";
  expect(withReminders(old)).toBe(
    "org: X\r\n# Remind the agent of the decisions that bear on a prompt.\r\ninject_context: true\r\n",
  );
  const home = await makeHome(PAGES);
  const chosen = home.read("brain.config.yml").replace("inject_context: true", "inject_context: false");
  expect(withReminders(chosen)).toBe(chosen);
  expect(
    await remind(home.context(), home.write({ "brain.config.yml": chosen }), new SeenPages(), "use MongoDB"),
  ).toBeUndefined();
});
