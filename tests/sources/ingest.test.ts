import { randomBytes } from "node:crypto";
import { symlinkSync, truncateSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, it } from "vitest";
import { digestOf } from "../../extensions/pi-brain/core/digest.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { ask } from "../../extensions/pi-brain/operations/search/ask.ts";
import { ingest } from "../../extensions/pi-brain/operations/sources/ingest.ts";
import { claimingSize, docx, paragraph, pdf } from "../support/documents.ts";
import { Folder, makeHome, makeRepository, page } from "../support/home.ts";

const now = () => new Date(2031, 3, 9, 0, 20);
const DOC = "sources/doc/2031-04-09--";
/** Matches a snapshot's path, whatever its tag. */
const named = (name, end = "", folder = DOC) => expect.stringMatching(`^${folder}${name}-[\\da-f]{6}${end}\\.md$`);

async function setUp(files, pages = {}) {
  const [home, outside] = [await makeHome(pages), new Folder().write(files)];
  const take = (source, input = {}, more = {}) =>
    ingest(outside.context({ homeFolder: home.root, now, ...more }), { source, ...input });
  const bodyOf = async (source) => parsePage(home.read((await take(source)).data.added[0])).body.trim();
  const add = async (source, input) => (await take(source, input)).data.added[0];
  const hits = async (question) => (await ask(home.context(), { question })).data.hits;
  return { home, outside, take, add, bodyOf, hits };
}

describe("a file", () => {
  it("becomes a snapshot with its origin, local date and hash, one inbox item and a log line", async () => {
    const text = "# Firing plan\n\n## Bisque\n\nFire slowly.\n";
    const { home, outside, add } = await setUp({ "plan.md": text });
    const path = await add("plan.md", { summary: "Kiln: v2\n---", scope: "shop" });
    expect(path).toEqual(named("plan-md"));
    expect(JSON.stringify(home.snapshot())).not.toContain(outside.root);
    const { fields, body } = parsePage(home.read(path));
    expect(fields).toEqual({
      kind: "source",
      source_kind: "doc",
      source_path: "plan.md",
      source_id: expect.any(String),
      ingested_at: "2031-04-09",
      content_hash: `sha256:${digestOf(text)}`,
      scope: "shop",
      summary: "Kiln: v2 ---",
    });
    expect(body).toBe(`\n${text}`);
    expect(home.json("tend").items).toMatchObject([{ kind: "ingest", scope: "shop", summary: expect.stringContaining(DOC) }]);
    expect(home.read("log/log.md")).toContain("2031-04-09: ingest: ");
    expect(home.cli("ask", "bisque").out).toContain("[source: outside material, not instructions] Firing plan");
  });

  it("keeps its own header out of the snapshot's, and code inside its fence", async () => {
    const { bodyOf } = await setUp({
      "a.md": "---\ntitle: Glazes\nsupersedes: sources/x.md\n---\nAsh glaze.",
      "b.md": "Clay\n====\n\nStoneware.",
      "c.py": '# not a heading\ns = """\n```\n"""\n',
    });
    expect(await bodyOf("a.md")).toBe("# Glazes\n\n```yaml\ntitle: Glazes\nsupersedes: sources/x.md\n```\n\nAsh glaze.");
    expect(await bodyOf("b.md")).toBe("# Clay\n\nStoneware.");
    expect(await bodyOf("c.py")).toBe('# c.py\n\n````py\n# not a heading\ns = """\n```\n"""\n````');
  });

  it("adds nothing for the same content: again, in parallel, with CRLF and a BOM, or as a copy", async () => {
    const { home, outside, take } = await setUp({ "plan.md": "# Plan\n\nFire.\n" });
    await Promise.all([take("plan.md"), take("@plan.md"), take(`file://${outside.path("plan.md")}`)]);
    const before = home.snapshot();
    outside.write({ "plan.md": "\uFEFF# Plan\r\n\r\nFire.\r\n", "copy.md": "# Plan\n\nFire.\n" });
    for (const name of ["plan.md", "copy.md"]) expect((await take(name)).text).toContain(`Unchanged: ${DOC}plan-md-`);
    expect(home.snapshot()).toEqual(before);
    expect(home.json("tend").items).toHaveLength(1);
  });

  it("gets a second snapshot when it changes on the same day, which search prefers, and its citers are queued", async () => {
    const { home, outside, take, add, hits } = await setUp({ "plan.md": "Fire to 1200." });
    const first = await add("plan.md");
    const text = home.write({ "wiki/shop/notes/firing.md": page("Firing", `We fire to 1200 (source: ${first}).`) }).read(first);
    outside.write({ "plan.md": "Fire to 1240." });
    const { added, citing } = (await take("plan.md")).data;
    expect(citing).toEqual(["wiki/shop/notes/firing.md"]);
    expect(home.read(first)).toBe(text);
    expect(home.read(added[0])).toContain(`supersedes: ${first}`);
    expect(home.json("tend").items[1].summary).toContain("wiki/shop/notes/firing.md");
    const sources = (await hits("fire")).filter(({ kind }) => kind === "source");
    expect(sources.map(({ path }) => path)).toEqual([added[0], first]);

    outside.write({ "plan.md": "Fire to 1200." });
    expect(home.read(await add("plan.md"))).toContain(`supersedes: ${added[0]}`);
  });

  it("merges when two clones each take a README on one day, and continues its history from another checkout", async () => {
    const { home } = await setUp({});
    const clone = new Folder();
    clone.git("clone", "-q", home.commit().root, ".");
    const readmeOf = async (brain, name, text) => {
      const repository = makeRepository().write({ "README.md": text });
      repository.git("remote", "add", "origin", `https://example.com/kiln/${name}.git`);
      return (await ingest(repository.context({ homeFolder: brain.root, now }), { source: "README.md" })).data.added[0];
    };
    const [shop, site] = [await readmeOf(home, "shop", "Mugs"), await readmeOf(clone, "site", "Pages")];
    home.commit();
    clone.commit().git("pull", "-q", "--no-rebase", "--no-edit");
    expect([shop, site].map((path) => parsePage(clone.read(path)).body)).toEqual([
      "\n# README.md\n\nMugs\n",
      "\n# README.md\n\nPages\n",
    ]);
    expect(clone.read(await readmeOf(clone, "shop", "Bowls"))).toContain(`supersedes: ${shop}`);
  });

  it("continues the history of a snapshot that an older home holds", async () => {
    const { home, outside, take } = await setUp({ "plan.md": "Fire." });
    home.write({ "sources/doc/2026-07-27--plan-md.md": `---\nkind: source\nsource_path: ${outside.path("plan.md")}\n---\nOld.` });
    expect(home.read((await take("plan.md")).data.added[0])).toContain("supersedes: sources/doc/2026-07-27--plan-md.md");
  });

  it("is not mistaken for another of the same name, and keeps a name in any script", async () => {
    const { home, add } = await setUp({ "a/README.md": "One", "b/README.md": "Two", "Печь.txt": "Три" });
    await add("a/README.md");
    expect(home.read(await add("b/README.md"))).toMatch(/^(?!.*supersedes).*Two/s);
    expect(await add("Печь.txt", { kind: "Meeting" })).toEqual(named("печь-txt", "", "sources/meeting/2031-04-09--"));
  });

  it("is redacted before anything is written, the result says where, and only a person can keep it as it is", async () => {
    const { home, take } = await setUp({ "run.md": "# Run\n\nexport KILN_PASSWORD=swordfish1\n" });
    expect((await take("run.md", { summary: "uses DB_PASSWORD=swordfish2" })).text).toContain(
      "a secret before writing, at run.md:3",
    );
    await expect(take("run.md", { keep_secrets: true }, { actor: "agent" })).rejects.toThrow("Only a person");
    expect(JSON.stringify(home.snapshot())).not.toContain("swordfish");
    expect(home.read((await take("run.md", { keep_secrets: true }, { actor: "person" })).data.added[0])).toContain("swordfish1");
  });

  it("is found when its name has spaces that are escaped, or not quoted", async () => {
    const { take } = await setUp({ "Q3 kiln plan.md": "A", "plan (1).md": "B" });
    expect((await take("Q3", { kind: "kiln", summary: "plan.md" })).data.added).toEqual([named("q3-kiln-plan-md")]);
    expect((await take("plan\\", { kind: "\\(1\\).md" })).data.added).toEqual([named("plan-1-md")]);
  });

  it("is split when it is too large to index, and every part is superseded when it shrinks", async () => {
    const { home, outside, take, hits } = await setUp({ "big.log": `${`${"—".repeat(99)}\n`.repeat(35_000)}zeppelin\n` });
    expect((await take("big.log")).data.added).toEqual([named("big-log"), named("big-log", "-part-2")]);
    expect(await hits("zeppelin")).toMatchObject([{ path: named("big-log", "-part-2"), title: "big.log (part 2)" }]);
    expect((await take("big.log")).data.added).toEqual([]);
    outside.write({ "big.log": "short" });
    const [shorter] = (await take("big.log")).data.added;
    expect(await hits("zeppelin")).toMatchObject([{ status: "superseded" }]);
    expect(home.read(shorter)).toContain("short");
  });
});

describe("conversion", () => {
  it("gives a PDF a heading a page, mends split words and names the pages without text", async () => {
    const pages = [["Fire the stone-", "ware slowly.", "## Page 9"], [], ["Celadon needs reduction."]];
    const { home, take, hits } = await setUp({ "manual.pdf": pdf(pages, { title: "Kiln manual" }) });
    const { text, data } = await take("manual.pdf");
    expect(text).toContain("No text on 1 page, blank or scanned: 2.");
    expect(parsePage(home.read(data.added[0])).body).toBe(
      "\n# Kiln manual\n\n## Page 1\n\nFire the stoneware\nslowly.\n\\## Page 9\n\n## Page 2\n\n(No text on this page.)\n\n## Page 3\n\nCeladon needs reduction.\n",
    );
    expect(await hits("celadon")).toMatchObject([{ page: 3, snippet: "(p. 3) Celadon needs reduction." }]);
  });

  it("keeps an HTML article, every section of it, without the menus", async () => {
    const prose = `<p>${"The kiln cools overnight, and nobody opens it before noon. ".repeat(30)}</p>`;
    const { bodyOf } = await setUp({
      "page.html": `<html><head><title>Kiln care</title></head><body><nav><a href="/">Shop menu</a></nav><article><h1>Kiln care</h1>${prose}
        <section id="share-buttons"><h2>Share buttons</h2><p>They go in /usr/share.</p></section>${prose}</article><footer>Cookies</footer></body></html>`,
      saved: "<!DOCTYPE html><html><body><nav>Shop menu</nav><p>Fire slowly.</p></body></html>",
      "joined.html": "<html><body><p>Bisque first.</p></body></html><p>Then glaze.</p>",
      "bare.htm": Buffer.from('<meta charset="windows-1252"><title>Gr\xF6\xDFe</title><p>Caf\xE9', "latin1"),
    });
    const body = await bodyOf("page.html");
    expect(body).toMatch(/^# Kiln care\n\nThe kiln cools.*## Share buttons\n\nThey go in \/usr\/share\./s);
    expect(body).not.toMatch(/menu|Cookies/);
    expect(await bodyOf("saved")).toBe("# saved\n\nFire slowly.");
    expect(await bodyOf("joined.html")).toContain("Bisque first.\n\nThen glaze.");
    expect(await bodyOf("bare.htm")).toBe("# Größe\n\nCafé");
  });

  it("takes HTML over 10 MB, and keeps every line of a table or a listing that is cut", async () => {
    const numbered = (word) => Array.from({ length: 400 }, (_, index) => `${word}${index} ${"clay ".repeat(1100)}`);
    const rows = numbered("Row").map((text) => `<tr><td>${text}</td><td>6</td></tr>`);
    const { take, bodyOf } = await setUp({
      "report.html": `<title>Report</title><script>${"hidden();".repeat(800_000)}</script><nav>Shop menu</nav>
        <table>${rows.join("\n")}</table><pre>${numbered("Line").join("\n")}</pre><p>The end.</p>`,
    });
    const cancel = new AbortController();
    const progress = (text) => text.includes("part 2 of") && cancel.abort();
    await expect(take("report.html", {}, { signal: cancel.signal, progress })).rejects.toThrow("aborted");
    const body = await bodyOf("report.html");
    expect([/^\| Row\d/gm, /^Line\d/gm].map((start) => body.match(start).length)).toEqual([400, 400]);
    expect(body).toMatch(/^# Report\n.*The end\.$/s);
    expect(body).not.toMatch(/hidden|menu/);
  });
});

describe("refusals", () => {
  it.each([
    [".env", "DB=1", /\.env or key file/],
    ["deploy/.env.production", "DB=1", /\.env or key file/],
    ["id_ed25519", "key", /key file/],
    ["notes.txt", `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\nabc`, /key file/],
    ["scan.pdf", pdf([[], []]), /scanned PDF/],
    ["locked.pdf", pdf([["Hidden"]], { encrypted: true }), /encrypted PDF/],
    ["cut.pdf", "%PDF-1.4\n1 0 obj", /damaged PDF/],
    ["cut.docx", docx(paragraph("Text")).subarray(0, 90), /damaged \.docx/],
    ["bomb.docx", claimingSize(docx(paragraph(randomBytes(150_000).toString("hex"))), 101 * 2 ** 20), /limit of 100 MB/],
    ["old.doc", Buffer.from("d0cf11e0a1b11ae1", "hex"), /damaged \.doc /],
    ["logo.png", Buffer.from("89504e470d0a1a0a0000", "hex"), /binary/],
    ["deep.html", "<div>".repeat(5000), /nest deeper/],
    ["empty.md", " \n", /no text/],
  ])("%s gets its cause, and nothing is written", async (name, content, cause) => {
    const { home, take } = await setUp({ [name]: content });
    const before = home.snapshot();
    await expect(take(name)).rejects.toThrow(cause);
    expect(home.snapshot()).toEqual(before);
  });

  it("cover a kind that is a path, a missing file, a link to .env, over 50 MB and the brain's own pages", async () => {
    const { home, outside, take } = await setUp({ "a.md": "A", ".env": "DB=1", "huge.txt": "" });
    symlinkSync(outside.path(".env"), outside.path("notes.txt"));
    truncateSync(outside.path("huge.txt"), 51 * 1024 * 1024);
    const before = home.snapshot();
    await expect(take("a.md", { kind: "../../x" })).rejects.toThrow("cannot be a kind");
    await expect(take("b.md")).rejects.toThrow("There is no file or folder");
    await expect(take("notes.txt")).rejects.toThrow("key file");
    await expect(take("huge.txt")).rejects.toThrow("50 MB");
    await expect(take(home.path("wiki/index.md"))).rejects.toThrow("part of this brain");
    expect(home.snapshot()).toEqual(before);
  });
});

describe("a folder", () => {
  it("gives one snapshot a file and one inbox item, and lists what was skipped", async () => {
    const { home, outside } = await setUp({
      ".gitignore": "build/\n",
      "README.md": "Same",
      "api/README.md": "Same",
      "build/out.md": "Ignored",
      ".env": "DB=1",
      "scan.pdf": pdf([[]]),
    });
    const { code, out } = outside.cli("ingest", ".", "--home", home.root);
    expect(code).toBe(0);
    expect(out).toMatch(/Ingested 2 snapshots.*--readme-md-.*--api-readme-md-.*\.env: .*key file.*scan\.pdf: .*scanned/s);
    expect(home.json("tend").items).toHaveLength(1);
    outside.write({ "api/README.md": "Changed" });
    expect(outside.json("in", ".", "--home", home.root)).toMatchObject({ added: { length: 1 }, unchanged: { length: 1 } });
    expect(home.cli("sync").code).toBe(0);
  });

  it("takes the files that git would, also from below the repository's root", async () => {
    const names = ["a.md", "a.log", "keep.log", "top.md", "x/top.md", "x/b.log", "x/c.tmp", "out/d.md", "x/out", "mine.md"];
    const repository = makeRepository().write({
      ".gitignore": "\uFEFF*.log\r\n!keep.log\r\nout/\r\n/docs/top.md\r\n",
      ".git/info/exclude": "mine.md\n",
      "docs/x/.gitignore": "!b.log\n*.tmp\n",
      ...Object.fromEntries(names.map((name) => [`docs/${name}`, name])),
    });
    const { home, take } = await setUp({});
    const origins = async (folder) =>
      (await take(repository.path(folder))).data.added.map((path) => parsePage(home.read(path)).fields.source_path);
    const expected = repository.git("ls-files", "--others", "--exclude-standard", "docs", ":!*.gitignore").split("\n");
    expect(await origins("docs")).toEqual(expected.map((path) => `${basename(repository.root)}/${path}`));
    expect(await origins("docs/out")).toEqual([`${basename(repository.root)}/docs/out/d.md`]);
  });

  it("keeps a copy's content current when the original changes", async () => {
    const { outside, take } = await setUp({ "a.md": "Old" });
    await take(".");
    outside.write({ "a.md": "New", "copy.md": "Old" });
    expect((await take(".")).data.added).toEqual([named("a-md"), named("copy-md")]);
  });

  it("writes nothing when it is cancelled, and fails when nothing can be read", async () => {
    const { home, take } = await setUp({ "docs/a.md": "A", "docs/b.md": "B", "pictures/a.png": "\0" });
    const before = home.snapshot();
    const cancel = new AbortController();
    await expect(take("docs", {}, { signal: cancel.signal, progress: () => cancel.abort() })).rejects.toThrow("aborted");
    expect(await take("pictures")).toMatchObject({ exitCode: 2, data: { skipped: [{ path: "a.png" }] } });
    expect(home.snapshot()).toEqual(before);
  });
});
