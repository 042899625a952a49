import { cpSync, readdirSync, renameSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { embed } from "../../extensions/pi-brain/operations/embedding/embed.ts";
import { SeenPages } from "../../extensions/pi-brain/operations/gates/seen.ts";
import { precedentWarnings } from "../../extensions/pi-brain/operations/precedents/warnings.ts";
import { remind } from "../../extensions/pi-brain/operations/reminders/remind.ts";
import { ask } from "../../extensions/pi-brain/operations/search/ask.ts";
import { embedBacklog, readProgress } from "../../extensions/pi-brain/store/embedding/backlog.ts";
import { sharedEncoder } from "../../extensions/pi-brain/store/embedding/encoder.ts";
import { useRealModel } from "../support/embedding.ts";
import { approved, Folder, page } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const PAGES = {
  "sources/holidays.md": "# Holidays\n\nStaff get thirty days of paid vacation a year.",
  "wiki/shop/adrs/money.md": approved("Amounts are integers", "Prices are stored in cents, never as floating point numbers."),
  "wiki/shop/adrs/photos.md": approved("Thumbnails", "Uploaded photos are resized once, when they arrive."),
};
const notes = (amount) =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => [`sources/n${index}.md`, `# Glaze ${index}`]));
const homeOf = (files) => new Folder().write({ "brain.config.yml": "", "wiki/index.md": "", ...files });
const answerOf = async (home, question) => (await ask(home.context(), { question })).data;

/** The texts that the model is given while a home's backlog is worked off. */
async function encoded(home, work = {}) {
  const [encode, texts] = [await sharedEncoder(), []];
  await embedBacklog(home, { ...work, encode: (text) => texts.push(text) && encode(text) });
  return texts;
}

describe.skipIf(await useRealModel())("search by meaning, on the real model", () => {
  it("finds a page that shares no word with the question, and still says when none answers", async () => {
    const home = homeOf(PAGES);
    expect(home.cli("embed").out).toContain("Search by meaning is on: 3 files embedded");
    expect(home.json("ask", "how much time off do employees have").hits[0].path).toBe("sources/holidays.md");
    expect((await answerOf(home, "shrinking pictures")).hits[0]).toMatchObject({
      title: "Thumbnails",
      snippet: expect.stringContaining("resized"),
    });
    expect(await answerOf(home, "which Kafka topics exist")).toMatchObject({ confident: false });
    expect(home.json("status").search).toEqual({ meaning: "on", embedded: 3, total: 3 });
    expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
  });

  it("is sure of a name that only code has, and puts a short page on the subject above a long one that touches it", async () => {
    const chapters = ["billing", "login", "search", "email", "reports", "exports"].flatMap((part) =>
      ["logs", "tests", "alerts", "backups", "limits"].map(
        (what) => `## ${what}\n\n${`The ${part} service has ${what}. `.repeat(20)}`,
      ),
    );
    const home = homeOf({
      ...PAGES,
      "sources/handbook.md": `# Handbook\n\n${chapters.join("\n\n")}\n\n## Images\n\nWe shrink images.\n\n\`\`\`\nexit(EQZ_417)\n\`\`\``,
    });
    await embed(home.context());
    expect(await answerOf(home, "EQZ")).toMatchObject({ confident: true, hits: [{ title: "Handbook" }] });
    expect((await answerOf(home, "making pictures smaller")).hits[0].title).toBe("Thumbnails");
  });

  it.each([{ until: "2001-01-01" }, { by: "Nobody" }])("keeps to the filter %o", async (filter) => {
    const { data } = await ask(homeOf(PAGES).context(), { question: "shrinking pictures", ...filter });
    expect(data.hits.map(({ title }) => title)).not.toContain("Thumbnails");
  });

  it("reminds of a decision, and warns of a rejected page, in other words", async () => {
    const rejected = "## Decision\n\nCustomers may combine several discount coupons in one order.";
    const home = homeOf({
      ...PAGES,
      "wiki/shop/adrs/coupons.md": approved("Stackable promotions", rejected, { status: "rejected" }),
    });
    const pathsFor = async (prompt) => (await remind(home.context(), home, new SeenPages(), prompt))?.paths;
    expect([await pathsFor("shrink each picture on every upload"), await pathsFor("how do I exit vim")]).toEqual([
      ["wiki/shop/adrs/photos.md"],
      undefined,
    ]);
    const warningsFor = (decision) => {
      const text = page("Proposal", `## Decision\n\n${decision}`, { kind: "decision" });
      return precedentWarnings(home, describePage("wiki/shop/adrs/new.md", text), text);
    };
    expect(await warningsFor("An order can have several coupons.")).toEqual([expect.stringContaining("coupons.md")]);
    expect(await warningsFor("Expired coupons are purged every night.")).toEqual([]);
  });

  it("works in pi, where a reminder by meaning comes with the first prompt of each conversation", async () => {
    const pi = await startPi(homeOf(PAGES));
    expect(await pi.command("/brain:embed")).toContain("Search by meaning is on");
    for (const _ of ["first", "after /new"]) {
      await pi.send({ type: "new_session" });
      await pi.prompt("let us keep the total cost as a decimal fraction of euros");
      expect(JSON.stringify(pi.model.requests.at(-1).messages)).toContain("- Amounts are integers");
    }
  });

  it("embeds the wiki first, resumes, and does only what an edit or a move changed", async () => {
    const sections = ["Clay", "Glaze", "Fire"].map((name) => `## ${name}\n\n${`${name} takes time. `.repeat(40)}`).join("\n\n");
    const home = homeOf({ "sources/a.md": "# Source", "wiki/a.md": page("Pots", sections) });
    expect(await encoded(home, { maxChunks: 3 })).toEqual(Array(3).fill(expect.stringMatching(/^Pots: /)));
    expect(await encoded(home)).toEqual(["Source"]);
    renameSync(home.path("sources/a.md"), home.path("sources/b.md"));
    home.write({ "wiki/a.md": page("Pots", sections.replace("Glaze takes", "Slip takes")) });
    expect(await encoded(home)).toEqual([expect.stringContaining("Slip takes")]);
  });

  it("shows a bar, and says where it was stopped", async () => {
    const [home, stop, lines] = [homeOf(notes(5)), new AbortController(), []];
    const progress = (line) => lines.push(line) && stop.abort();
    expect(await embed(home.context({ signal: stop.signal, progress }))).toMatchObject({
      exitCode: 2,
      text: expect.stringContaining("Stopped at 0 of 5"),
    });
    expect(lines).toEqual([`Embedding [${"░".repeat(20)}] 0 of 5 files`]);
  });

  it("embeds a new page on the spot, and leaves a backlog to the background while words find it", async () => {
    const home = homeOf(PAGES);
    expect((await answerOf(home, "shrinking pictures")).hits[0].title).toBe("Thumbnails");
    home.write(notes(40));
    expect((await answerOf(home, "the glaze 7")).hits[0].title).toBe("Glaze 7");
    await expect.poll(() => readProgress(home), { timeout: 90_000, interval: 500 }).toEqual({ embedded: 43, total: 43 });
  });

  it("rebuilds damaged vectors, and goes by words with a damaged download", async () => {
    const home = homeOf(PAGES);
    home.cli("embed");
    const vectors = readdirSync(home.path(".brain/cache")).find((name) => name.startsWith("vectors"));
    home.write({ [`.brain/cache/${vectors}/vectors.db`]: "rubbish".repeat(999) });
    expect(home.json("ask", "shrinking pictures").hits[0].title).toBe("Thumbnails");

    const copy = new Folder();
    cpSync(process.env.XDG_CACHE_HOME, copy.root, { recursive: true });
    const env = { XDG_CACHE_HOME: copy.root };
    expect(home.json("status", env).search.meaning).toBe("on");
    const library = readdirSync(copy.root, { recursive: true }).find((path) => path.endsWith(".node"));
    truncateSync(copy.path(library), 5000);
    expect(home.json("ask", "photos", env).hits).toMatchObject([{ title: "Thumbnails" }]);
    expect(home.cli("status", env).out).toMatch(/by words only, because the download is damaged .*\.node.*pi-brain embed/);
  });
});
