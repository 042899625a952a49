import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { approved, Folder, makeHome, makeProject, page } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";

const adrs = (name) => `wiki/shop/adrs/${name}.md`;
const namesOf = (pages) => pages.map(({ path }) => path.replace(/.*\/|\.md$/g, ""));

function commitOn(folder, day) {
  folder.git("add", "-A");
  folder.run("git", ["commit", "-qm", "Change", "--allow-empty"], {
    GIT_COMMITTER_DATE: `${day}T12:00:00`,
    GIT_AUTHOR_DATE: `${day}T12:00:00`,
  });
  return folder.git("rev-parse", "HEAD");
}

describe("list", () => {
  let home: Folder;
  beforeAll(async () => {
    home = await makeHome({
      [adrs("sqlite")]: approved("Use SQLite", "A database.", { status: "superseded", date: "9 March 2019" }),
      [adrs("postgres")]: approved("Use Postgres", "A database."),
      [adrs("draft")]: page("Use Mongo", "A database.", { kind: "decision", created: "2031-06-01" }),
      "wiki/depot/notes/undated.md": page("Undated"),
    });
    const old = new Folder().write({
      "0001-kafka.md":
        "# 1. Use Kafka\n\n* Date: 2020-02-03\n* Deciders: Cy and [Ada](https://example.com/ada)\n\n## Status\n\nAccepted\n\n## Decision\n\nNo database.\n",
    });
    home.cli("import", old.root, "shop", "--yes");
    // Mending a typo years later does not make it a new decision.
    home.write({ [adrs("postgres")]: home.read(adrs("postgres")).replace("A database", "The database") });
    home.cli("accept", adrs("postgres"), "--yes", { GIT_AUTHOR_NAME: "Bo" });
  });

  it("gives pages by the date of their decision, newest first", () => {
    const { pages } = home.json("list");
    expect(pages.map(({ date }) => date)).toEqual(["2031-06-01", "2031-04-09", "2020-02-03", "2019-03-09", ""]);
    expect(pages[1]).toEqual({
      path: adrs("postgres"),
      title: "Use Postgres",
      kind: "decision",
      status: "accepted",
      date: "2031-04-09",
    });
    expect(home.cli("history", "0001-kafka").out).toContain("approved at import");
    expect(home.read("log/log.md")).toMatch(/import: .*, sealed by Test Author/);
  });

  it.each([
    ["--status approved", ["postgres", "0001-kafka"]],
    ["--kind adr --until 2020-02", ["0001-kafka", "sqlite"]],
    ["--since 2031-04-09 --until 2031-04-09", ["postgres"]],
    ["--scope depot", ["undated"]],
    ["--by ada", ["0001-kafka"]],
    ["--by test", ["postgres", "sqlite"]],
  ])("filters by %s", (words, names) => {
    expect(namesOf(home.json("list", ...words.split(" ")).pages)).toEqual(names);
  });

  it.each(["--since 01/02/2020", "--status aproved", "--kind ard", "--since 2031 --until 2020"])("refuses %s", (words) => {
    expect(home.cli("list", ...words.split(" ")).code).toBe(2);
  });

  it("is what the agent gets for filters without a question, and ask takes the dates", async () => {
    const { client, tool } = await connectMcp(home);
    const { text } = await tool("brain_ask", { status: "approved", since: "2021" }).finally(() => client.close());
    expect(text).toMatch(/^1 page.*\n2031-04-09 wiki\/shop\/adrs\/postgres.md \[decision, accepted\] Use Postgres$/);
    expect(namesOf(home.json("ask", "database", "--since", "2020", "--until", "2030").hits)).toEqual(["0001-kafka"]);
  });

  it("shows each decision's status and date in the index, and sets past ones apart", () => {
    home.cli("sync");
    expect(home.read("wiki/index.md")).toMatch(
      /postgres.md\) · accepted · 2031-04-09\n.*### decision, past\n\n.*sqlite.md\) · superseded · 2019-03-09/s,
    );
  });
});

describe("--at", () => {
  const governing = (title, body, fields = {}) => approved(title, body, { applies_to: ["src/**"], ...fields });

  it("reads the home as it was, at a date, its own commit or a commit of the code, and touches nothing", async () => {
    const { home, repository } = await makeProject({ [adrs("old")]: governing("Wood", "Fire with oak.") }, { "src/a.ts": "a" });
    const first = commitOn(home, "2024-01-10");
    const code = commitOn(repository, "2024-02-01");
    home.git("mv", adrs("old"), adrs("wood"));
    home.write({
      [adrs("wood")]: governing("Wood", "Fire with pine.", { status: "retired" }),
      [adrs("gas")]: governing("Gas", "Fire with gas."),
    });
    commitOn(home, "2024-03-01");
    home.write({ [adrs("new")]: governing("Coal", "Fire with coal.") }).cli("list");
    const before = [home.snapshot(), home.git("status", "--porcelain")];

    for (const at of ["2024-01-10", "Feb 29, 2024", "2024-02", first.slice(0, 8), code])
      expect(namesOf(repository.json("why", "src/a.ts", "--at", at).pages)).toEqual(["old"]);
    expect(home.json("ask", "fire", "--at", "HEAD~1").hits).toMatchObject([
      { path: adrs("old"), snippet: expect.stringContaining("oak") },
    ]);
    expect(home.cli("list", "--at", "HEAD").out).toMatch(
      /^As of commit \w{7}, of 2024-03-01. Left out: uncommitted changes to 1 file.\n2 pages/,
    );
    expect(namesOf(home.json("list", "--at", code).pages)).toEqual(["old"]);
    expect(home.json("list", "--at", "2020-01-01").pages).toEqual([]);
    expect(namesOf(home.json("ask", "fire").hits).sort()).toEqual(["gas", "new", "wood"]);
    expect([home.snapshot(), home.git("status", "--porcelain")]).toEqual(before);

    // What was the same on disk when the snapshot was made may change afterwards, and the snapshot may be damaged.
    home.write({ [adrs("gas")]: "Gone." });
    expect(home.json("ask", "gas", "--at", "HEAD").hits[0].snippet).toContain("Fire with gas");
    for (const name of readdirSync(home.path(".brain/cache/past")))
      if (name.endsWith(".db")) home.write({ [`.brain/cache/past/${name}`]: "x".repeat(9000) });
    expect(home.json("list", "--at", "HEAD").pages).toHaveLength(2);
    home.cli("list", "--at", commitOn(home, "2024-04-01"));
    expect(readdirSync(home.path(".brain/cache/past")).filter((name) => name.endsWith(".db"))).toHaveLength(3);

    const shallow = new Folder();
    shallow.git("clone", "-q", "--depth=1", `file://${home.root}`, ".");
    for (const at of ["2024-01-10", first])
      expect(shallow.cli("list", "--at", at)).toMatchObject({ code: 2, err: expect.stringContaining("--unshallow") });
    for (const at of ["nonsense", "2024-02-31", "--all"]) expect(home.cli("list", `--at=${at}`).code).toBe(2);
  });

  it("shows nothing that was forgotten, under any of its names, and forgetting leaves no copy", async () => {
    const home = await makeHome({
      [adrs("first")]: page("Client", "## Decision\n\nServe Zanzibar.", { kind: "decision" }),
      [adrs("kept")]: approved("Kept"),
    });
    const { id } = home.json("capture", "Ring Quixote");
    home.cli("capture", "Buy clay");
    const then = commitOn(home, "2024-01-10");
    home.cli("accept", adrs("first"), "--yes");
    home.write({ [adrs("first")]: `${home.read(adrs("first"))}Zanzibar again.` }).cli("restore", adrs("first"));
    home.cli("move", adrs("first"), adrs("second"), "--yes");
    expect(home.json("ask", "zanzibar", "--at", then).hits).toHaveLength(1);

    for (const target of [adrs("second"), id]) expect(home.cli("forget", target, "--yes").code).toBe(0);
    expect(home.json("ask", "zanzibar quixote", "--at", then).hits).toEqual([]);
    expect(home.json("ask", "clay", "--at", then).hits).toHaveLength(1);
    expect(namesOf(home.json("list", "--at", then).pages)).toEqual(["kept"]);
    home.commit();
    for (const verb of ["history", "restore"]) expect(home.cli(verb, adrs("first")).code).toBe(2);
    expect(home.run("grep", ["-rliE", "zanzibar|quixote", ".brain"]).out).toBe("");
  });
});
