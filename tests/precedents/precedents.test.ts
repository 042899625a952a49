import * as fc from "fast-check";
import { expect, it } from "vitest";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { findPrecedents } from "../../extensions/pi-brain/core/precedents/precedents.ts";
import { approved } from "../support/home.ts";
import { check, soup } from "../support/seeded.ts";

const adr = (alternatives, decision = "Keep orders in Postgres.") =>
  describePage("wiki/s/adrs/a.md", approved("Order storage", `## Decision\n\n${decision}\n\n${alternatives}`));

it.each([
  "## Alternatives considered\n\n1. **MongoDB.** No joins.\n2. **Event sourcing**: too much.\n3. **A relational store.** (Chosen.)",
  "## Considered Options\n\n* [MongoDB](https://example.com)\n* Postgres\n* Event sourcing",
  "## Alternatives\n\n### Option A: MongoDB\n\n- no joins\n\n### Event sourcing",
  "## Alternatives\n\n### A — Postgres *(chosen)*\n\n### B — MongoDB\n\n### C — Event sourcing",
  "## Alternatives\n\n- **Option 1:** MongoDB, which has no joins\n- **Option 2:** Event sourcing",
  "## Rejected alternatives\n\n| Option | Why not |\n|---|---|\n| MongoDB | No joins |\n| Event sourcing | Too much |",
])("names the options that were turned down (%#)", (section) =>
  expect(adr(section).alternatives).toEqual(["MongoDB", "Event sourcing"]),
);

it.each([
  ["Move carts to MongoDB", "", true],
  ["Audit trail", "We will source orders from events.", true],
  ["Carts", "Replace Redis with MongoDB.", true],
  ["Orders", "Put orders in Mongo.", true],
  ["Carts", "Use Postgres rather than MongoDB.", false],
  ["Carts", "We will not use MongoDB.", false],
  ["Replace MongoDB with Postgres", "", false],
  ["Publish order events", "Send an event for each order.", false],
])("%s: %s", (title, decision, warns) => {
  const earlier = adr("## Alternatives considered\n\n- MongoDB: no joins.\n- Event sourcing: too much.");
  expect(
    findPrecedents(title, `# ${title}\n\n## Context\n\nMongoDB came up.\n\n## Decision\n\n${decision}`, [earlier]),
  ).toHaveLength(Number(warns));
});

it.each([
  ["Emphasize line headings.", true],
  ["Do not emphasize line headings.", false],
  ["Publish releases on GitHub, without an npm package.", true],
  ["Publish releases on GitHub, and an npm package.", false],
  ["We put order totals in Redis.", true],
])("tells an option from its opposite, and finds a product by its name: %s", (decision, warns) => {
  const earlier = [
    adr(
      "## Considered Options\n\n* Do not emphasize line headings\n* Emphasize line headings",
      'Chosen option: "Do not emphasize line headings".',
    ),
    adr("## Alternatives\n\n1. **GitHub releases only, no npm package.**\n2. **Redis as a write-through cache.**"),
  ];
  expect(findPrecedents("Plan", `# Plan\n\n${decision}`, earlier)).toHaveLength(Number(warns));
});

it("reads any text without a crash, and never warns of an ADR's own decision", async () => {
  const text = soup(
    "- ",
    "1. ",
    "**",
    "\n",
    "\n### ",
    "|",
    "(chosen)",
    " not ",
    "from ",
    " to ",
    "MongoDB",
    "Redis ",
    "[",
    "](",
    ")",
  );
  await check(
    fc.property(text, (options) => {
      const earlier = adr(`## Alternatives\n\n${options}`);
      expect(earlier.alternatives.length).toBeLessThanOrEqual(30);
      expect(findPrecedents("Plan", "# Plan\n\nKeep orders in Postgres.", [earlier])).toEqual([]);
    }),
  );
});
