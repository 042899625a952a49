import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { findAdrFolders } from "../../extensions/pi-brain/operations/import/find.ts";
import { importFolder } from "../../extensions/pi-brain/operations/import/import.ts";
import { staleOriginals } from "../../extensions/pi-brain/operations/import/stale.ts";
import { withCatalog } from "../../extensions/pi-brain/store/catalog/open.ts";
import { docx, paragraph } from "../support/documents.ts";
import { Folder, makeHome, makeRepository, page, person } from "../support/home.ts";
import { cliKilledAt, killPoints } from "../support/kills.ts";
import { startPi } from "../support/pi.ts";

const adr = (title, status, date = "2021-03-04") =>
  `# ${title}\n\nDate: ${date}\n\n## Status\n\n${status}\n\n## Context\n\nKilns are hot.\n\n## Decision\n\n${title}.\n`;
const ADRS = {
  "0001-fire-with-wood.md": adr("1. Fire with wood", "Superceded by [2. Fire with gas](0002-fire-with-gas.md)"),
  "0002-fire-with-gas.md": `${adr("2. Fire with gas", "Accepted", "5 May 2022")}\n![The kiln](img/kiln.png)\n`,
  "glaze/0003-ash.md": "---\nstatus: deprecated\ndate: 2020-01-02\ndeciders: [a, b] # both\n---\n# Ash glaze\n",
  "20230607-tenmoku.md": "# Tenmoku\n\n- Status: mulling it over\n",
  "img/kiln.png": Buffer.from([0x89, 0x50, 0, 0xff]),
  "README.md": "# Decisions\n",
  "template.md": adr("NUMBER. TITLE", "Accepted"),
};
const fieldsOf = (home, path) => parsePage(home.read(path)).fields;
const run = (home, folder, more = {}, context = {}) =>
  importFolder(home.context({ person: person(), ...context }), { folder: folder.root, scope: "shop", ...more });

describe("importing ADRs", () => {
  it("keeps status, date and supersession, and seals on one yes", async () => {
    const [home, folder] = [await makeHome(), new Folder().write(ADRS)];
    const original = folder.snapshot();
    const pi = await startPi(home);
    pi.answers = [true];
    expect(await pi.command(`/brain:import ${folder.root} shop`)).toMatch(/Imported 4 ADRs.*Sealed 3 pages.*"mulling it over"/s);
    expect(pi.dialogs).toHaveLength(1);
    expect(pi.dialogs[0].message).toContain("2. Fire with gas.");

    const fields = (name) => fieldsOf(home, `wiki/shop/adrs/${name}.md`);
    expect(fields("0001-fire-with-wood")).toMatchObject({ status: "superseded", superseded_by: "shop/adrs/0002-fire-with-gas" });
    expect(fields("0002-fire-with-gas")).toMatchObject({
      kind: "decision",
      status: "accepted",
      created: "2022-05-05",
      supersedes: "shop/adrs/0001-fire-with-wood",
      approved: { by: "Test Author" },
    });
    expect(fields("glaze/0003-ash")).toMatchObject({ status: "retired", original_status: "deprecated" });
    expect(home.read("wiki/shop/adrs/glaze/0003-ash.md")).toContain("deciders: [a, b] # both\n");
    expect(fields("20230607-tenmoku")).toMatchObject({ status: "draft", created: "2023-06-07" });
    expect(home.has("wiki/shop/adrs/README.md") || home.has("wiki/shop/adrs/template.md")).toBe(false);
    expect(home.json("sync", "--check").problems).toEqual([]);
    expect(home.json("ask", "fire with gas").hits[0].path).toBe("wiki/shop/adrs/0002-fire-with-gas.md");
    expect(folder.snapshot()).toEqual(original);
  });

  it("brings pictures from elsewhere in the repository, and names the links that it cannot keep", async () => {
    const links = "![a](../images/a.png) ![b](../images/private.png) [code](../../src/kiln.ts) [all](README.md)";
    const repository = makeRepository({
      ".gitignore": "private.png\n",
      "docs/adr/0001-fire.md": `${adr("1. Fire", "Accepted")}\n${links}\n`,
      "docs/adr/README.md": "# Decisions\n",
      "docs/images/a.png": "a",
      "docs/images/private.png": "b",
      "src/kiln.ts": "",
    });
    const [home, folder] = [await makeHome(), { root: repository.path("docs/adr") }];
    const { text, data } = await run(home, folder);
    expect(data.attachments).toEqual(["wiki/shop/adrs/images/a.png"]);
    expect(home.read("wiki/shop/adrs/0001-fire.md")).toContain("![a](images/a.png)");
    expect(text).toContain("not imported: ../images/private.png, ../../src/kiln.ts, README.md");
    expect((await run(home, folder)).text).toContain("Nothing new");
  });

  it("writes nothing on a dry run, a no, a cancel, or with nobody to ask", async () => {
    const [home, folder] = [await makeHome(), new Folder().write(ADRS)];
    const before = home.snapshot();
    expect(home.cli("import", folder.root, "shop", "--dry-run").out).toContain("0002-fire-with-gas.md [accepted]");
    expect(home.cli("import", folder.root, "shop").err).toContain("needs a person's yes");
    expect(home.cli("import", folder.root, "shop", "--yes", { AI_AGENT: "pi" }).code).toBe(2);
    expect(home.cli("import", folder.root, "../x", "--yes").err).toContain("cannot be a scope");
    expect(home.cli("import", new Folder().root, "shop").err).toContain("no Markdown");
    expect((await run(home, folder, {}, { person: person(false) })).exitCode).toBe(2);
    await expect(run(home, folder, {}, { signal: AbortSignal.abort() })).rejects.toThrow();
    expect(home.snapshot()).toEqual(before);
  });

  it("adds nothing the second time, also from another checkout and after a move", async () => {
    const [home, folder, copy] = [await makeHome(), new Folder().write(ADRS), new Folder()];
    await run(home, folder);
    expect(home.cli("move", "wiki/shop/adrs/glaze", "wiki/shop/adrs/finish", "--yes").code).toBe(0);
    const before = home.snapshot();
    cpSync(folder.root, copy.root, { recursive: true });
    for (const from of [folder, copy]) expect((await run(home, from)).text).toContain("Nothing new");
    expect(home.snapshot()).toEqual(before);
  });

  it("follows a changed original, unless the page was edited too", async () => {
    const [home, folder] = [await makeHome(), new Folder().write(ADRS)];
    await run(home, folder);
    const edited = "wiki/shop/adrs/20230607-tenmoku.md";
    home.write({ [edited]: `${home.read(edited)}Ours.\n` });
    folder.write({
      "0002-fire-with-gas.md": adr("2. Fire with gas", "Superseded by ADR-4"),
      "0004-electric.md": adr("4. Go electric", "Accepted"),
      "20230607-tenmoku.md": "# Tenmoku\n\n- Status: accepted\n",
    });
    expect((await run(home, folder)).text).toContain("Merge them by hand");
    expect(fieldsOf(home, "wiki/shop/adrs/0002-fire-with-gas.md").superseded_by).toBe("shop/adrs/0004-electric");
    expect(home.read(edited)).toContain("Ours.");
    expect(home.json("sync").problems).toEqual([]);
  });

  it("follows its original in a teammate's changed copy, and takes an unrelated folder for another", async () => {
    const home = await makeHome();
    await run(home, new Folder().write(ADRS));
    const copy = new Folder().write({ ...ADRS, "0002-fire-with-gas.md": adr("2. Fire with gas", "Deprecated") });
    expect((await run(home, copy)).data.pages).toMatchObject([
      { path: "wiki/shop/adrs/0002-fire-with-gas.md", status: "retired" },
    ]);
    const { "0001-fire-with-wood.md": wood, ...rest } = copy.snapshot();
    await run(home, new Folder().write({ ...rest, "0001-wood-firing.md": wood }));
    expect(home.has("wiki/shop/adrs/0001-wood-firing.md")).toBe(false);
    const other = new Folder().write({
      "0001-fire-with-wood.md": adr("1. Oak only", "Accepted"),
      "0002-wheel.md": adr("2. Wheel", "Accepted"),
    });
    expect((await run(home, other)).data.pages[0].path).toBe("wiki/shop/adrs/0001-fire-with-wood-2.md");
  });

  it("reads .mdx and .markdown, a TOML header, a start date, and a status in the YAML file beside the page", async () => {
    const folder = new Folder().write({
      "0001-a.mdx": `${adr("A", "Accepted")}\nSee [B](0002-b.markdown).\n`,
      "0002-b.markdown": '+++\ntitle = "B"\nstatus = "rejected"\ndate = 2020-01-02\n+++\nText.\n',
      "0003-c.md": "- Start Date: 2019-02-03\n- Status: accepted\n\n# Summary\n",
      "sig/24-d/README.md": "# D\n",
      "sig/24-d/kep.yaml": "title: D: a plan\nstatus: implementable # or not\ncreation-date: 2018-03-04\n",
    });
    const home = await makeHome();
    await run(home, folder);
    expect(["0002-b", "0003-c", "sig/24-d/README"].map((name) => fieldsOf(home, `wiki/shop/adrs/${name}.md`))).toMatchObject([
      { title: "B", status: "rejected", created: "2020-01-02" },
      { status: "accepted", created: "2019-02-03" },
      { status: "accepted", created: "2018-03-04" },
    ]);
    expect(home.read("wiki/shop/adrs/0001-a.md")).toContain("[B](0002-b.md)");
    home.write({
      "wiki/shop/notes/zeppelin.markdown": page("Zeppelin"),
      "wiki/shop/notes/hangar.md": page("Hangar", "[[zeppelin]]"),
    });
    expect(home.json("links").edges).toContainEqual(expect.objectContaining({ target: "wiki/shop/notes/zeppelin.markdown" }));
    expect(home.json("ask", "zeppelin").hits[0]).toMatchObject({ title: "Zeppelin", kind: "note" });
    folder.write({ "sig/24-d/kep.yaml": "status: withdrawn\n" });
    expect((await run(home, folder)).data.pages).toMatchObject([
      { path: "wiki/shop/adrs/sig/24-d/README.md", status: "retired" },
    ]);
  });

  it("shows where it redacts before it seals, and lets a person keep the text", async () => {
    const [home, asked] = [await makeHome(), []];
    const folder = new Folder().write({ "0001-a.md": `${adr("A", "Accepted")}\npassword: sw0rdfish\n` });
    await run(home, folder, {}, { person: { confirm: async (_, body) => !asked.push(body) } });
    expect(asked[0]).toContain("at 0001-a.md:17");
    await expect(run(home, folder, { keep_secrets: true }, { actor: "agent" })).rejects.toThrow("Only a person");
    await run(home, folder, { keep_secrets: true }, { actor: "person" });
    expect(home.read("wiki/shop/adrs/0001-a.md")).toContain("sw0rdfish");
    expect((await run(home, folder)).text).toContain("Nothing new");
  });

  it("finds every ADR folder of a repository, ties its pages to code, and sees when the originals move on", async () => {
    const first = adr("1. Record decisions", "Accepted");
    const files = {
      "docs/adr/0001-record.md": first,
      ".archgate/adrs/ARCH-001-cli.md": '---\nfiles: "src/*.{ts,js}, bin/**"\n---\n## Decision\n',
      "services/cart/doc/log/0001-record.md": first,
      "docs/guide/001-start.md": "# Start\n",
      "examples/adr/0001-sample.md": first,
    };
    const [home, repository] = [await makeHome(), makeRepository(files)];
    const found = findAdrFolders(repository.root, Object.keys(files));
    expect(found).toEqual([".archgate/adrs", "docs/adr", "services/cart/doc/log"]);
    for (const folder of found) await run(home, { root: repository.path(folder) });
    const entries = () => withCatalog(home, (catalog) => catalog.entries({ kind: "decision" }));
    expect(Object.fromEntries((await entries()).map(({ fields }) => [fields.imported_from, fields.applies_to]))).toEqual({
      ".archgate/adrs/ARCH-001-cli.md": ["src/*.{ts,js}", "bin/**"],
      "docs/adr/0001-record.md": undefined,
      "services/cart/doc/log/0001-record.md": ["services/cart/**"],
    });

    repository.write({ "docs/adr/0001-record.md": first.replaceAll("\n", "\r\n"), "docs/adr/0000-template.md": first });
    expect(await staleOriginals(repository.root, await entries())).toEqual({ changed: [], added: [] });
    repository.write({ "docs/adr/0001-record.md": `${first}More.\n`, "docs/adr/0002-gas.md": adr("2. Gas", "Proposed") });
    expect(await staleOriginals(repository.root, await entries())).toEqual({
      changed: ["docs/adr/0001-record.md"],
      added: ["docs/adr/0002-gas.md"],
    });
  });

  it("is all or nothing when killed, and the next run completes it", async () => {
    const words = ["import", new Folder().write(ADRS).root, "shop", "--yes"];
    const imported = (home) =>
      Object.entries(home.snapshot())
        .filter(([path]) => path.startsWith("wiki/shop/"))
        .map(([path, text]) => [path, text.replace(/^ {2}at: .*/m, "")]);
    const whole = await makeHome();
    for (const point of killPoints(whole, ...words)) {
      const home = await makeHome();
      expect(cliKilledAt(home, point, ...words).code).toBeNull();
      expect(home.json("sync").problems).toEqual([]);
      expect([[], imported(whole)], `killed at ${point}`).toContainEqual(imported(home));
      home.cli(...words);
      expect(imported(home)).toEqual(imported(whole));
      expect(home.read("log/log.md").match(/import:/g)).toHaveLength(1);
    }
  }, 0);

  it("finds the folders that a repository declares, and overwrites no page", async () => {
    const ours = page("Ours");
    const home = await makeHome({ "wiki/shop/adrs/0001-a.md": ours });
    const repository = new Folder().write({
      ".log4brains.yml": "project:\n  adrFolder: ./docs/log\n",
      "docs/log/0001-a.md": "# A\n\nNo status.\n",
      "docs/log/0002-b.md": "# B\n\nSee [A](0001-a.md#a).\n",
      "docs/guide.md": "# Guide\n",
    });
    expect((await run(home, repository)).text).toContain("2 ADRs state no status");
    const { data } = await run(home, repository, { unstated: "accepted" });
    expect(data.pages.map(({ path, status }) => `${path} ${status}`)).toEqual([
      "wiki/shop/adrs/0001-a-2.md accepted",
      "wiki/shop/adrs/0002-b.md accepted",
    ]);
    expect(home.read("wiki/shop/adrs/0001-a.md")).toBe(ours);
    expect(home.read("wiki/shop/adrs/0002-b.md")).toContain("[A](0001-a-2.md#a)");
  });
});

describe("importing a vault", () => {
  const VAULT = {
    ".obsidian/app.json": "{}",
    ".trash/Old.md": "gone",
    ".env": "KILN_PASSWORD=made-up-1",
    "index.md": "The vault's own index.\n",
    "Kiln.md": "---\naliases: [Oven]\ntags: [fire] # keep\nkind: constraint\nstatus: evergreen\n---\n## Heat\n\nHot. ^block\n",
    "Studio/Kiln.md": "Another kiln.\n",
    "Studio/Day one.md":
      "[[Kiln#Heat|the kiln]] [[Oven]] [[index]] ![[cone 6.png|200]] [[Печь#^block]]\r\n[g](Glaze.md) ![c](cone%206.png) `[[code]]`\r\n",
    "Deep/er/Glaze.md": "---\ntitle: Glaze: v2\ncreated: {{date}} at noon\n---\nexport KILN_PASSWORD=made-up-2\n",
    "Печь.md": "---\nJust a rule, then prose.\n---\nText.\n",
    "Latin.md": Buffer.from([0x47, 0x72, 0xf6]),
    "files/cone 6.png": Buffer.from([0x89, 0x50, 0, 0xff]),
    "files/settings.json": '{"api_key": "made-up-3"}',
  };

  it("reads its text and office attachments for secrets", async () => {
    const [home, clean] = [await makeHome(), docx(paragraph("Fire slowly."))];
    const vault = new Folder().write({
      ".obsidian/app.json": "{}",
      "Kiln.md": "![[access.docx]]",
      "access.docx": docx(paragraph("DB_PASSWORD=swordfish")),
      "clean.docx": clean,
      "logins.csv": Buffer.from("\uFEFFuser,password\r\nash,swordfish\r\n", "utf16le"),
    });
    expect((await run(home, vault)).text).toMatch(/access.docx:1, logins.csv:2.*only its text comes/s);
    expect(home.read("wiki/shop/notes/access.docx.txt") + home.read("wiki/shop/notes/logins.csv")).toMatch(
      /=\[REDACTED\].*ash,\[REDACTED\]/s,
    );
    expect(home.has("wiki/shop/notes/access.docx")).toBe(false);
    expect(readFileSync(home.path("wiki/shop/notes/clean.docx"))).toEqual(clean);
    expect(home.json("links").dead_links).toEqual([]);
  });

  it("keeps folders, attachments and headers, and every link leads where it did", async () => {
    const [home, vault] = [await makeHome(), new Folder().write(VAULT)];
    symlinkSync(vault.root, vault.path("loop"));
    const { out } = home.cli("import", vault.root, "shop");
    expect(out).toMatch(
      /Imported 7 notes and 2 attachments from the Obsidian vault.*Redacted 2 secrets.*settings.json:1, Deep\/er\/Glaze.md:5.*Latin.md: It was read as/s,
    );
    const notes = "wiki/shop/notes";
    const targets = home.json("links").edges.flatMap(({ source, target }) => (source.includes("Day one") ? [target] : []));
    expect([...new Set(targets)]).toEqual(
      ["Kiln.md", "index.md", "files/cone 6.png", "Печь.md", "Deep/er/Glaze.md"].map((path) => `${notes}/${path}`),
    );
    expect(home.read(`${notes}/Studio/Day one.md`)).toMatch(/Kiln#Heat\|the kiln\]\] \[\[Oven\]\].*`\[\[code\]\]`\r\n$/s);
    expect(home.read(`${notes}/Kiln.md`)).toContain("tags: [fire] # keep\n");
    expect(fieldsOf(home, `${notes}/Kiln.md`)).toMatchObject({ kind: "note", original_kind: "constraint", title: "Kiln" });
    expect(fieldsOf(home, `${notes}/Deep/er/Glaze.md`)).toMatchObject({ title: "Glaze: v2", created: "{{date}} at noon" });
    expect(home.read(`${notes}/Печь.md`)).toContain(VAULT["Печь.md"]);
    expect(readFileSync(home.path(`${notes}/files/cone 6.png`))).toEqual(VAULT["files/cone 6.png"]);
    expect(home.cli("sync").code).toBe(0);
    expect(home.json("links").dead_links).toEqual([]);

    const before = home.snapshot();
    expect(JSON.stringify(before)).not.toMatch(/made-up|\.obsidian\/app|Old\.md/);
    expect(JSON.stringify(before)).not.toContain(vault.root);
    expect(home.cli("import", vault.root, "shop").out).toContain("Nothing new");
    expect(home.snapshot()).toEqual(before);
  });

  it("points out ADRs among the notes", async () => {
    const folder = new Folder().write({ "a.md": "A.", "b.md": "B.", "adr/0001-gas.md": adr("1. Gas", "Accepted") });
    expect((await run(await makeHome(), folder)).text).toContain("- adr: Its files come as notes");
  });

  it("does not take numbered notes for ADRs", async () => {
    const folder = new Folder().write({ "202101011200 Ash.md": "---\nstatus: active\n---\nAsh.", "2021-01-02.md": "A day." });
    expect((await run(await makeHome(), folder)).data.format).toBe("markdown");
  });
});

describe("importing into the personal brain", () => {
  const woven = (title, source, body) =>
    `---\ntitle: ${title}\ncreated: 2026-01-01\nupdated: 2026-01-02\nsource: ${source}\n---\n${body}\n`;

  it("takes a pi-weave vault with its provenance, and never into the team's home", async () => {
    const [team, user, personal] = [await makeHome(), new Folder(), new Folder()];
    user.write({
      ".okf/notes/kiln-log.md": woven("Kiln log", "human", "[[Cone six]]"),
      ".okf/notes/cone-six.md": woven("Cone six", "agent", "Hot."),
    });
    const before = team.snapshot();
    const env = { HOME: user.root, PI_BRAIN_PERSONAL: personal.root };
    team.cli("import", "~/.okf/notes", "--dry-run", env);
    expect(personal.snapshot()).toEqual({});
    expect(team.cli("import", "~/.okf", "org", env).out).toContain("into your personal brain");
    expect(fieldsOf(personal, "wiki/personal/notes/cone-six.md")).toMatchObject({ source: "agent", created: "2026-01-01" });
    expect(personal.json("links").dead_links).toEqual([]);
    expect(team.snapshot()).toEqual(before);
  });

  it("appends pi-pai-lite's memory once, and later only what is new", () => {
    const [user, personal] = [
      new Folder().write({ ".pi/pai/memory/learnings.md": "# Learnings\n\n- Dry slowly\n" }),
      new Folder(),
    ];
    const take = () => user.cli("import", ".pi/pai", { PI_BRAIN_PERSONAL: personal.root }).out;
    expect(take()).toContain("Imported 1 memory file");
    expect(take()).toContain("Nothing new");
    user.write({ ".pi/pai/learnings.md": "# Learnings\n\n- Dry slowly\n- Wedge twice\n" });
    take();
    expect(personal.read("wiki/personal/memory/learnings.md").match(/^- .*|imported from pi-pai-lite/gm)).toEqual([
      "imported from pi-pai-lite",
      "- Dry slowly",
      "imported from pi-pai-lite",
      "- Wedge twice",
    ]);
  });
});
