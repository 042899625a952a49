import { beforeAll, describe, expect, it } from "vitest";
import { ask } from "../../extensions/pi-brain/operations/search/ask.ts";
import { approved, makeHome, page } from "../support/home.ts";

const hitsOf = async (home, question, more = {}) => (await ask(home.context(), { question, ...more })).data.hits;
const titlesOf = async (...args) => (await hitsOf(...args)).map(({ title }) => title);

describe("words", () => {
  const BODIES = {
    Chinese: "窑炉温度需要记录",
    German: "Die Größe des Ofens",
    Russian: "Наше РЕШЕНИЕ принято",
    Hindi: "भट्ठी का तापमान",
    Accents: "Le café est prêt".normalize("NFD"),
    Codes: "kiln-07 went to S3 on 2031-04-09",
    Stems: "It retries with wood ash",
  };
  let home = null;
  beforeAll(async () => {
    home = await makeHome(
      Object.fromEntries(
        Object.entries(BODIES).map(([title, body], index) => [`wiki/org/pages/p${index}.md`, page(title, body)]),
      ),
    );
  });

  it.each([
    ["温度", "Chinese"],
    ["窑", "Chinese"],
    ["Größe", "German"],
    ["GROSSE", "German"],
    ["решение", "Russian"],
    ["तापमान", "Hindi"],
    ["cafe", "Accents"],
    ["café", "Accents"],
    ["kiln-07", "Codes"],
    ["2031-04-09", "Codes"],
    ["S3", "Codes"],
    ["retry", "Stems"],
    ["note: ash", "Stems"],
    ['"ash', "Stems"],
    ["ash* AND (NEAR", "Stems"],
    ['"ash wood"', "Stems"],
  ])("%s finds the page", async (question, title) => expect(await titlesOf(home, question)).toEqual([title]));

  it("takes any question up to its limit", async () => {
    expect(await hitsOf(home, "?!")).toEqual([]);
    expect(await titlesOf(home, `${Array.from({ length: 1500 }, (_, index) => `w${index}`).join(" ")} ash`)).toEqual(["Stems"]);
    await expect(hitsOf(home, "a".repeat(10_001))).rejects.toThrow("limit of 10,000");
  });
});

describe("ranking", () => {
  it("puts an approved page above any number of equally good drafts, and a superseded one last", async () => {
    const drafts = Array.from({ length: 60 }, (_, index) => [
      `wiki/shop/adrs/a${index}.md`,
      page("Kiln", "Fire it hot.", { kind: "decision" }),
    ]);
    const home = await makeHome({
      ...Object.fromEntries(drafts),
      "wiki/shop/adrs/a.md": approved("Kiln", "Fire it hot.", { status: "superseded" }),
      "wiki/shop/adrs/z.md": approved("Kiln", "Fire it hot."),
    });
    const statuses = (await hitsOf(home, "fire the kiln", { limit: 100 })).map(({ status }) => status);
    expect([statuses[0], statuses[1], statuses.at(-1)]).toEqual(["accepted", "draft", "superseded"]);
    expect((await hitsOf(home, "fire the kiln"))[0].status).toBe("accepted");
    expect(await hitsOf(home, "kiln", { status: "Superseded", kind: "adr", scope: "shop" })).toHaveLength(1);
    expect(await hitsOf(home, "kiln", { scope: "org" })).toEqual([]);
  });

  it("gives the best passage and its line, and holds to a quoted phrase", async () => {
    const long = `${"Clay is wedged first. ".repeat(40)}The cooling rate is slow for crystals. ${"Then it rests. ".repeat(40)}`;
    const home = await makeHome({
      "sources/a.txt": `Cooling\r\n\r\n${"Other things.\r\n".repeat(80)}${long}`,
      "sources/b.md": "# Rate\n\nRate the cooling.",
    });
    expect(await hitsOf(home, '"cooling rate"')).toMatchObject([
      { path: "sources/a.txt", line: 83, snippet: expect.stringContaining("cooling rate is slow") },
    ]);
  });

  it("shows some text when only the title matches", async () => {
    const home = await makeHome({
      "wiki/a.md": page("Saggar firing", "## Context\n\nPots need shelter.\n\n## Decision\n\nYes."),
    });
    expect(await hitsOf(home, "saggar")).toMatchObject([{ snippet: "Saggar firing: Context: Pots need shelter." }]);
  });

  it("finds a captured note, and nothing in generated lists", async () => {
    const home = await makeHome({ "wiki/org/adrs/a.md": approved("Saggar firing") });
    for (const args of [["state"], ["sync"], ["capture", "We decided on raku"]]) home.cli(...args);
    expect([await titlesOf(home, "saggar"), await titlesOf(home, "raku")]).toEqual([["Saggar firing"], ["Inbox"]]);
  });
});
