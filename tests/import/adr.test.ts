import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { commonOrder, readDate } from "../../extensions/pi-brain/core/dates.ts";
import { readAdr } from "../../extensions/pi-brain/core/import/adr.ts";
import { readOriginal } from "../../extensions/pi-brain/core/import/original.ts";
import { importedPage } from "../../extensions/pi-brain/core/import/page.ts";
import { isFurniture } from "../../extensions/pi-brain/core/import/recognise.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { check, soup } from "../support/seeded.ts";

function read(written) {
  const { text, page } = readOriginal("0001-x.md", written);
  return readAdr(text, page.fields);
}
const titled = (text) => `# 1. Fire on Fridays\n\n${text}\n\n## Context\n\nKilns.\n`;
const section = (status) => titled(`## Status\n\n${status}`);

describe("an ADR's status", () => {
  it.each([
    [section("Accepted"), "accepted"],
    [section("Accepted\n\nSupercedes [2. Glaze](0002-glaze.md)\n\nAmended by [4. Ash](0004-ash.md)"), "accepted"],
    [section("Amends [4. Ash](0004-ash.md)\n\nAccepted"), "accepted"],
    [section("Superceded by [2. Glaze](0002-glaze.md)"), "superseded"],
    [section("Accepted\n\nSuperseded by [2. Glaze](0002-glaze.md)"), "superseded"],
    [section("Accepted\n\nSuperseded by: none"), "accepted"],
    [section("Accepted\n\nRejected options are listed below."), "accepted"],
    [section("~~Accepted~~ Deprecated"), "retired"],
    [section("✅ **ACCEPTED** (2021-03-04)"), "accepted"],
    [section("* 4 March 2021: Rejected\n* 5 May 2022: Accepted"), "accepted"],
    [section("* 2022-05-05 Accepted\n* 2021-03-04 Proposed"), "accepted"],
    [section("Proposed → Accepted"), "accepted"],
    [section("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected"), "accepted"],
    [section("<!-- Proposed, Accepted\nor Rejected -->\nProposed"), "draft"],
    [section("This decision was rejected."), "rejected"],
    [section("    Accepted"), "accepted"],
    [section("Accepted (superseded by ADR-99)"), "superseded"],
    [section("Accepted\n\nSuperseded in part by ADR-2"), "accepted"],
    [titled("* Status: accepted\n\nThe queue is old. Replaced by 3 workers."), "accepted"],
    [titled("* Status: accepted\n* Superseded by: n/a\n* Supersedes: -"), "accepted"],
    [titled("* Status: accepted\n* Superseded by: [ADR-XXXX](XXXX-name.md)"), "accepted"],
    [section("Not accepted"), undefined],
    [section("On hold"), undefined],
    [section("Proposed\n\nApproved by: TBD"), "draft"],
    [section("Approved by: Ash\n\nProposed"), "draft"],
    [section("Proposed\n\nApproved by Ash on 2021-03-04"), "accepted"],
    [section("Accepted: 2021-03-04\n\nReview: 2022-03-04"), "accepted"],
    [section("Accepted, not yet implemented"), "accepted"],
    ...[
      "Active discussion",
      "Accepted?",
      "Accepted (?)",
      "Approved by:",
      "Approved: no",
      "Approved for review",
      "Decided against",
    ]
      .concat("Accepted, pending security review", "Accepted in principle", "Agreed with conditions", "Superseded?")
      .concat(
        "Accepted — on hold",
        "Accepted (to be confirmed)",
        "Accepted ❌",
        "Active (RFC open)",
        "Accepted\n\nUnder review again",
      )
      .map((status) => [section(status), undefined]),
    [section("Accepted, then reverted"), "retired"],
    [section("Accepted in 2031, later superseded by ADR-9"), "superseded"],
    [section("Accepted, partly superseded by ADR-9"), "accepted"],
    [section("Accepted as proposed; rejected options are below"), "accepted"],
    [`+++\nstatus = "accepted"\ndate = 2021-03-04\n+++\n${titled("")}`, "accepted"],
    [`+++\n[extra]\nstatus = "rejected"\n+++\n${titled("")}`, "rejected"],
    [section("Proposed\nAccepted\nDeprecated\nSuperseded"), undefined],
    [titled("* Status: {proposed | rejected | accepted | deprecated}"), undefined],
    [titled("* Status: [accepted | superseded by [ADR-0005](0005-example.md)]"), undefined],
    [titled("* Status: accepted <!-- optional -->\n* Deciders: A, B"), "accepted"],
    [titled("- **Status**: `rejected`"), "rejected"],
    [titled("**Date:** 2021-03-04 | **Status:** Approved"), "accepted"],
    [titled("## Status: Accepted"), "accepted"],
    [titled("Status\n------\nAccepted"), "accepted"],
    [titled("| | |\n|---|---|\n| **Status** | Accepted |"), "accepted"],
    [titled("| Status | Accepted |\n|---|---|\n| Date | 2021-03-04 |"), "accepted"],
    [titled("| Date | Status |\n|---|---|\n| 2021-03-04 | Rejected |"), "rejected"],
    [titled("![status](https://img.example.com/badge/status-accepted-green)"), "accepted"],
    [titled("```\n* Status: accepted\n```"), undefined],
    [titled("## Options\n\n### Gas\n\nStatus: rejected\n\n### Status\n\nAccepted"), undefined],
    ["# Fire\n\n# Status\naccepted\n\n# Context\n", "accepted"],
    [`---\nStatus: "Accepted"\n---\n${titled("")}`, "accepted"],
    [`---\nstatus: {accepted}\n---\n${titled("")}`, "accepted"],
    [`---\nstatus: {proposed | accepted}\n---\n${titled("")}`, undefined],
    [`---\ntitle: ADR 1: Fire\nstatus: superseded by ADR-0002\n---\n${titled("")}`, "superseded"],
  ])("in %j is %s", (text, status) => {
    expect(read(text).status).toBe(status);
    expect(read(text.replaceAll("\n", "\r")).status).toBe(status);
    expect(read(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(read(text));
  });
});

describe("supersession", () => {
  it.each([
    [section("Superseded by [ADR-2](0002-a.md), [ADR-3](<0003 b.md>) and ADR-4 (see 5)"), ["0002-a.md", "0003 b.md", "ADR-4"]],
    [section("- 2022-05-05: Superseded by\n  [2](0002-a.md) (the gas), [3](0003-b.md) (the rest)"), ["0002-a.md", "0003-b.md"]],
    [section("Accepted, superseded by 0002 on 2021-03-04"), ["0002"]],
    [section("Superseded on 2021-03-04 by [[0002-a|A]]"), ["0002-a"]],
    [section("Accepted. Partially superseded by [ADR-2](0002-a.md)"), []],
    [section("Superseded, see [ADR 2](0002-a.md)"), ["0002-a.md"]],
    [section("Superseded by the decision in ADR [#2](0002-a.md)"), ["0002-a.md"]],
    [section("[Superseded](0002-a.md)"), ["0002-a.md"]],
    [section("Superseded\n\nAmends [3](0003-b.md)\n\nSee [2](0002-a.md)"), ["0002-a.md"]],
    [section("Superseded\n\nSupersedes [3](0003-b.md)"), []],
    [titled("## Links\n\n* [Superseded by] [ADR-2](0002-a.md)"), ["0002-a.md"]],
    [titled("- Status: superseded by 20210304-use-gas"), ["20210304-use-gas"]],
    [titled("## Links\n\n* Superseded by [ADR-2][two]"), ["ADR-2"]],
    [`---\nsuperseded-by: [2, ADR-3]\n---\n${titled("")}`, ["2", "ADR-3"]],
  ])("in %j names %j", (text, names) => {
    expect([...new Set(read(text).supersededBy.map(([surest]) => surest))]).toEqual(names);
  });
});

describe("dates", () => {
  it.each([
    "2021-03-04",
    "2021/3/4",
    "20210304",
    "2021-03-04T23:30:00-08:00",
    "4 March 2021",
    "4th of March, 2021",
    "04-Mar-2021",
    "Thu, Mar. 4th, 2021",
    "4.3.2021",
    "2021年3月4日",
  ])("reads %s", (date) => expect(readDate(date)).toBe("2021-03-04"));

  it("finds one that stands alone under the title, or in a template's braces", () => {
    expect(read(titled("*4 March 2021*")).date).toBe("*4 March 2021*");
    expect(read(`---\ndate: {2021-03-04}\n---\n${titled("")}`).date).toBe("2021-03-04");
    expect(read(titled("The kiln broke on 2021-03-04.")).date).toBe("");
  });

  it("guesses neither an order nor a day", () => {
    expect(["04/03/2021", "2021-02-31", "YYYY-MM-DD"].map((date) => readDate(date))).toEqual([undefined, undefined, undefined]);
    expect(readDate("04/03/2021", commonOrder(["25/12/2020", "2020-01-01"]))).toBe("2021-03-04");
    expect(readDate("04/03/2021", commonOrder(["25/12/2020", "12/25/2020"]))).toBeUndefined();
  });
});

it("tells templates and indexes from decisions about them", () => {
  const isLeftOut = (path, text = "# Fire") => isFurniture(readOriginal(path, text));
  const furniture = ["README.md", "a/index.md", "0000-template.md", "adr-template-bare-minimal.md", "templates/short.md"];
  furniture.push("0000-index.md", "999-template.md", "NNNN-title.md", "YYYY-MM-DD-title.md", "adr_template_for_spikes.md");
  expect(furniture.filter((path) => !isLeftOut(path))).toEqual([]);
  expect(["0003-template-engine.md", "0004-index.md", "0005-gas/README.md"].filter((path) => isLeftOut(path))).toEqual([]);
  expect(isLeftOut("template-engine.md", section("Accepted"))).toBe(false);
  expect(isLeftOut("blank.md", "# {short title of solved problem and solution}")).toBe(true);
});

it("reads a header that is indented with tabs, and leaves the text's tabs", () => {
  const { page } = readOriginal("a.md", "---\naliases:\n\t- Ash\n---\n\tcode\n");
  expect(page).toMatchObject({ fields: { aliases: ["Ash"] }, body: "\tcode\n" });
});

describe("bad input", () => {
  const pieces = [
    "---\n",
    "\n",
    "\r\n",
    "# ",
    "## Status",
    "status: ",
    "Date: ",
    "Superseded by ",
    "accepted",
    "ADR-1",
    "0001-a",
  ];
  const marks = [..."[](){}|*~`<>:&-\"' 1/", "<!--", "```", "[[", "2021-03-04", "&a ", "*a"];

  const nowhere = { moves: new Map(), before: () => undefined, after: () => undefined };

  it("never crashes the reader, and always leaves a header that can be read", async () => {
    const property = fc.property(soup(...pieces, ...marks), (text) => {
      const original = readOriginal("0001-x.md", text);
      expect(readAdr(original.text, original.page.fields).stated.length).toBeLessThanOrEqual(400);
      const page = importedPage(original, { kind: "decision" }, nowhere, { place: "a", content: "b" });
      expect(parsePage(page.text).fields.kind).toBe("decision");
    });
    await check(property, 1000);
  });

  // Anything worse than linear would run into the test's time limit.
  it.each([...pieces, ...marks])("gets through 200 KB of %j", (piece) => {
    const flood = piece.repeat(200_000 / piece.length);
    for (const text of [flood, flood.replace(/.{300}/gs, "$&\n")])
      expect(read(section(`Accepted\n\n${text}`)).stated).toBe("Accepted");
  });
});
