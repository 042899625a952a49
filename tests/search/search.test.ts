import { beforeAll, describe, expect, it } from "vitest";
import { ask } from "../../extensions/pi-brain/operations/search/ask.ts";
import { approved, makeHome, makeProject, page } from "../support/home.ts";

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
    Camel: "Call getUserBalance first",
    Snake: "Set pause_budget_ms low",
    Plus: "Written in C\\+\\+17",
    Sharp: "Written in C#",
    Plain: "Written in C",
    Products: "PostgreSQL runs on Kubernetes, beside Node.js",
    Modules: "Avoid default exports",
    Cyrillic: "Отчёт о платежах",
    Payments: "Die Zahlungen werden nicht geprüft",
    Spanish: "Las facturaciones de los clientes",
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
    ["nodejs", "Products"],
    ["note: ash", "Stems"],
    ['"ash', "Stems"],
    ["ash* AND (NEAR", "Stems"],
    ['"ash wood"', "Stems"],
    ["user balance", "Camel"],
    ["getuserbalance", "Camel"],
    ["get_user_balance", "Camel"],
    ["pauseBudgetMs", "Snake"],
    ["pausebudget", "Snake"],
    ["C++", "Plus"],
    ["c#", "Sharp"],
    ["C", "Plain"],
    ["postgres", "Products"],
    ["kube", "Products"],
    ["defualt exprots", "Modules"],
    ["платеж", "Cyrillic"],
    ["Zahlung", "Payments"],
    ["facturación", "Spanish"],
  ])("%s finds the page", async (question, title) => expect(await titlesOf(home, question)).toEqual([title]));

  it("names a correction", async () => {
    expect(await ask(home.context(), { question: "defualt exprots" })).toMatchObject({
      text: expect.stringMatching(/^Read "defualt" as default; "exprots" as exports\.\n1 hit/),
      data: {
        confident: true,
        corrections: [
          { typed: "defualt", readAs: "default" },
          { typed: "exprots", readAs: "exports" },
        ],
      },
    });
  });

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

  it("prefers the page that opens with the subject", async () => {
    const other = "Clay is wedged first. ".repeat(80);
    const home = await makeHome({
      "sources/a.md": `# A\n\n${other}Glazes craze.`,
      "sources/b.md": `# B\n\nGlazes craze. ${other}`,
    });
    expect(await titlesOf(home, "crazed glaze")).toEqual(["B", "A"]);
  });

  it("lifts a phrase's pages, and counts a repeated word again", async () => {
    const home = await makeHome({
      "sources/a.md": "# A\n\nThe cooling rate of a kiln.",
      "sources/b.md": "# B\n\nRate the kiln, cooling.",
      "sources/c.md": "# C\n\nGlaze.",
      "sources/d.md": "# D\n\nSlip.",
    });
    expect(await titlesOf(home, 'kiln "cooling rate"')).toEqual(["A", "B"]);
    expect([await titlesOf(home, "glaze slip slip"), await titlesOf(home, "glaze glaze slip")]).toEqual([
      ["D", "C"],
      ["C", "D"],
    ]);
  });

  it("puts first the page whose title or id is the question", async () => {
    const home = await makeHome({
      "wiki/org/notes/a.md": page("Search", "It finds things. ".repeat(50)),
      "wiki/org/notes/b.md": page("Search tips", "Search, search and search. See ARCH-007, RFC 1951 and ADR 12. ".repeat(3)),
      "wiki/org/notes/c.md": page("Layers", "", { id: "ARCH-007" }),
      "wiki/org/adrs/0012-glaze.md": approved("Glaze"),
      "sources/1951-expand-impl-trait.md": "# Expand impl Trait",
    });
    const firsts = [];
    for (const question of ["search", "arch 7", "ADR-0012", "RFC 1951", "rfc1951"])
      firsts.push((await titlesOf(home, question))[0]);
    expect(firsts).toEqual(["Search", "Layers", "Glaze", "Expand impl Trait", "Expand impl Trait"]);
  });

  it("ranks the checkout's scope and the shared ones first", async () => {
    const { home, repository } = await makeProject({
      "wiki/blog/adrs/a.md": approved("Blog caching", "The caching layer: caching everywhere."),
      "wiki/org/adrs/a.md": approved("Org", "Some caching."),
      "wiki/shop/adrs/a.md": approved("Shop", "Some caching."),
    });
    expect((await titlesOf(home, "caching"))[0]).toBe("Blog caching");
    expect((await titlesOf(repository, "caching")).at(-1)).toBe("Blog caching");
  });

  it("puts a successor above the page that it superseded, and names it", async () => {
    const home = await makeHome({
      "wiki/org/adrs/a.md": approved("Orders in SQLite", "One file.", { status: "superseded" }),
      "wiki/org/adrs/b.md": approved("A server", "Many writers.", { supersedes: "org/adrs/a" }),
    });
    const { text, data } = await ask(home.context(), { question: "sqlite" });
    expect(data.hits).toMatchObject([{ title: "A server" }, { successor: "wiki/org/adrs/b.md" }]);
    expect(text).toContain("Orders in SQLite (superseded by wiki/org/adrs/b.md)");
    expect(await titlesOf(home, "file writers", { status: "approved" })).toEqual(["A server"]);
    await expect(hitsOf(home, "sqlite", { status: "aproved" })).rejects.toThrow(/no status "aproved".*approved, draft/);
  });

  it("marks a closed inbox item", async () => {
    const item = (id, rest) => `### ${id} (2031-04-09)\n\n${rest}\n- **kind:** task\n- **summary:** Order more ${id}\n\n`;
    const home = await makeHome({
      "wiki/_state/inbox.md": item("clay", "- **resolved:** 2031-04-10: bought") + item("slip", ""),
    });
    const textOf = async (question) => (await ask(home.context(), { question })).text;
    expect(await textOf("clay")).toMatch(/inbox: closed item.*\n {2}Order more clay \(closed 2031-04-10: bought\)/);
    expect(await textOf("slip")).not.toContain("closed");
  });

  it("shows prose, not a list of links", async () => {
    const body = "**Pots** need `shelter`.\n\n## See also\n\n- [Saggar firing](a.md)\n- [[Saggar clay]]";
    const home = await makeHome({ "wiki/a.md": page("Shelter", body) });
    expect(await hitsOf(home, "saggar")).toMatchObject([{ snippet: "Pots need shelter." }]);
  });

  it("answers the same from a file that was saved with CRLF and a BOM", async () => {
    const text = page("Größe", "## Öfen\n\n- Die Zahlungen werden nicht geprüft.\n\n```\ncode\n```");
    const answers = [];
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`])
      answers.push(await hitsOf(await makeHome({ "wiki/a.md": saved }), "Zahlung"));
    expect(answers[1]).toEqual(answers[0]);
    expect(answers[0]).toMatchObject([{ snippet: "Die Zahlungen werden nicht geprüft." }]);
  });

  it("cuts a long line to the match in the file's own language", async () => {
    const line = `${"Der Ofen ist nicht kalt und wird von uns geprüft. ".repeat(20)}Die Zahlungen sind offen.`;
    const [hit] = await hitsOf(await makeHome({ "sources/a.md": `# Ofen\n\n${line}` }), "Zahlung");
    expect(hit.snippet).toContain("Zahlungen");
  });

  it("offers a new home's empty pages only to whoever asks for them", async () => {
    const home = await makeHome({ "sources/a.md": "# Diagrams\n\nA chart is drawn with Mermaid." });
    expect([await titlesOf(home, "org chart"), (await titlesOf(home, "roadmap"))[0]]).toEqual([["Diagrams"], "Roadmap: org"]);
  });

  it("completes a word that goes on with a number, and takes handling for a subject", async () => {
    const home = await makeHome({
      "sources/a.md": "# Login\n\nIt keeps an OAuth2Token, and a sha256. Typing makes errors.",
      "sources/b.md": "# Clay\n\nHandling it is easy.",
    });
    expect([await titlesOf(home, "oauth"), await titlesOf(home, "sha255")]).toEqual([["Login"], []]);
    expect((await ask(home.context(), { question: "error handling" })).data.confident).toBe(false);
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

it("says first that there is no answer, and which words occur nowhere, then gives three near misses", async () => {
  const pages = Array.from({ length: 8 }, (_, index) => [
    `wiki/org/adrs/a${index}.md`,
    approved(`Queue ${index}`, "A table holds the events."),
  ]);
  const home = await makeHome({
    ...Object.fromEntries(pages),
    "wiki/org/adrs/db.md": approved("Orders", "Postgres holds them."),
  });
  const { text, data } = await ask(home.context(), { question: "Why did we choose Kafka for events?" });
  expect(text).toMatch(/^No answer: .* No page mentions Kafka\.\n3 near misses/);
  expect(data).toMatchObject({ confident: false, unknownWords: ["Kafka"], hits: { length: 3 } });
  expect((await ask(home.context(), { question: "Why did we choose Postgres?" })).data.confident).toBe(true);
});

it("answers one of two things that were asked for, and says which it lacks", async () => {
  const home = await makeHome({
    "wiki/cart.md": page("Cart totals", "The total is the sum of the lines. There are no discounts."),
    "wiki/basket.md": page("Baskets", `A cart is kept for a week. ${"It holds lines. ".repeat(2000)}`),
  });
  const textOf = async (question) => (await ask(home.context(), { question })).text;
  expect(await textOf("cart discounts and rounding")).toMatch(/^No page mentions rounding\.\n2 hits:\nwiki\/cart\.md/);
  for (const question of ["cart rounding and taxes", "cart discounts and Kafka"])
    expect(await textOf(question)).toMatch(/^No answer/);
});
