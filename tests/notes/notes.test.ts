import { beforeEach, describe, expect, it } from "vitest";
import { JOBS } from "../../extensions/pi-brain/operations/jobs/all.ts";
import { approved, Folder, makeHome, page } from "../support/home.ts";

let personal: Folder;
let here: Folder;
beforeEach(() => {
  personal = new Folder(new Folder().path("brain"));
  here = new Folder();
  process.env.PI_BRAIN_PERSONAL = personal.root;
});

const tool =
  (name) =>
  (input, more = {}) =>
    JOBS.find((job) => job.tool?.name === name).run(here.context({ actor: "agent", ...more }), input);
const note = tool("brain_note");
const memory = tool("brain_memory");
const asPerson = { actor: "person" };

describe("notes", () => {
  it("are pages of an ordinary home, joined by wikilinks", async () => {
    await note({ action: "add", title: "Kiln log", text: "Cone 6 cracked.", tags: ["#firing, glaze"] });
    await note({ action: "add", title: "Печь", text: "See [[Kiln log]]." }, asPerson);
    expect((await note({ action: "get", title: "[[kiln LOG]]" })).data).toMatchObject({
      path: "wiki/personal/notes/kiln-log.md",
      source: "agent",
      tags: ["firing", "glaze"],
      backlinks: ["wiki/personal/notes/печь.md"],
    });
    expect((await note({ action: "get", title: "печь" })).data.source).toBe("human");
    expect((await note({ action: "list", tags: ["Glaze"] })).data.notes).toMatchObject([{ title: "Kiln log" }]);
    expect((await note({ action: "search", query: "cracking" })).text).toContain("kiln-log.md");
    expect(personal.json("sync").problems).toEqual([]);
  });

  it("gain tags with an addition, and are searched by them", async () => {
    await note({ action: "add", title: "Kiln", text: "It cracked.", tags: ["Firing"] });
    await note({ action: "add", title: "Mug", text: "It cracked." });
    await note({ action: "append", title: "Kiln", text: "Again.", tags: ["firing", "#glaze"] });
    expect((await note({ action: "search", query: "cracked", tags: ["GLAZE"] })).data.hits).toMatchObject([
      { title: "Kiln", tags: ["Firing", "glaze"] },
    ]);
  });

  it("are listed by their last update, and a long list says what it leaves out", async () => {
    const on = (day) => ({ now: () => new Date(2031, 3, day) });
    await note({ action: "add", title: "Old", text: "Text" }, on(1));
    await note({ action: "add", title: "New", text: "Text" }, on(2));
    await note({ action: "append", title: "Old", text: "More" }, on(3));
    personal.write(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`wiki/personal/notes/${n}.md`, page(`Note ${n}`)])));
    const { text, data } = await note({ action: "list" });
    expect(data.notes.slice(0, 2)).toMatchObject([
      { title: "Old", created: "2031-04-01", updated: "2031-04-03" },
      { title: "New" },
    ]);
    expect(text).toContain("12 older notes");
  });

  it("never overwrite, and a title that two share is refused with both paths", async () => {
    await Promise.all(["One", "Two"].map((text) => note({ action: "add", title: "Kiln log", text })));
    await expect(note({ action: "append", title: "Kiln log", text: "x" })).rejects.toThrow(/kiln-log-2.md.*kiln-log.md/s);
    await note({ action: "append", title: personal.path("wiki/personal/notes/kiln-log-2.md"), text: "Three" });
    expect(personal.read("wiki/personal/notes/kiln-log-2.md")).toContain("Three");
  });

  it("are not mistaken for one whose file name is the same", async () => {
    await note({ action: "add", title: "C++", text: "Templates" });
    await expect(note({ action: "append", title: "C#", text: "Records" })).rejects.toThrow("No note is called");
  });

  it("keep what parallel processes write to a brain that does not exist yet", async () => {
    const runs = await Promise.all([1, 2, 3, 4].map((n) => here.cliAsync("note", "add", "Same", `Text ${n}`)));
    expect(runs.map(({ err }) => err).join("")).toBe("");
    expect(here.json("note list").total).toBe(4);
  });

  it("keep the person's words below each tidy version, and mark the agent's", async () => {
    await note({ action: "add", title: "Call", text: "um so the kiln  is, like, slow" }, asPerson);
    await note({ action: "finalize", title: "Call", text: "# Call\n\nThe kiln is slow." });
    await note({ action: "finalize", title: "Call", text: "Slow kiln." });
    const { data } = await note({ action: "get", title: "Call" });
    expect(data).toMatchObject({ status: "final", source: "human" });
    expect(data.body.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "NOW").split("\n\n")).toEqual([
      "# Call",
      "> [!agent] Tidied by the agent, NOW\n> Slow kiln.",
      "## Earlier version",
      "> [!agent] Tidied by the agent, NOW\n> The kiln is slow.",
      "## Original words",
      "um so the kiln  is, like, slow",
    ]);
  });

  it("go to the team only under a scope that its home has", async () => {
    await expect(note({ action: "add", title: "A", text: "Text", scope: "org" })).rejects.toThrow("no team home");
    here = await makeHome({ "wiki/org/adrs/x.md": approved("Sealed", "Text", { kind: "note" }) });
    await expect(note({ action: "add", title: "A", text: "Text", scope: "../private" })).rejects.toThrow("has no scope");
    await expect(note({ action: "append", title: "Sealed", text: "x", scope: "org" })).rejects.toThrow("under approval");
    await note({ action: "add", title: "A", text: "Text", scope: "Org" });
    expect([here.has("wiki/org/notes/a.md"), personal.has(".")]).toEqual([true, false]);
  });

  it("redact secrets, also from the file's name, and refuse bad input", async () => {
    const { text, data } = await note({ action: "add", title: "DB_PASSWORD=hunter2hunter2", text: "API_KEY=abc123def456" });
    expect(text).toContain("Redacted 2 secrets");
    expect(data.path + JSON.stringify(personal.snapshot())).not.toMatch(/hunter2|abc123/);
    await expect(note({ action: "add", title: "A", text: "x".repeat(100_001) })).rejects.toThrow("limit");
    await expect(note({ action: "finalize", title: "A" })).rejects.toThrow("Missing the text");
    await expect(note({ action: "get", title: "../../../brain.config.yml" })).rejects.toThrow("No note");
  });

  it("take a file that was typed by hand as the person's, and keep its bytes", async () => {
    await note({ action: "add", title: "First", text: "Text" });
    const typed = "\uFEFF---\r\nKind: Note # mine\r\nstatus: draft\r\nconfidence: low\r\n---\r\n# By hand\r\nWords";
    personal.write({ "wiki/personal/notes/By Hand.md": typed });
    await note({ action: "append", title: "by hand", text: "One\nTwo" }, { now: () => new Date(2031, 3, 9, 14, 5) });
    expect(personal.read("wiki/personal/notes/By Hand.md")).toBe(
      `${typed.replace("low\r\n", "low\r\nupdated: 2031-04-09\r\n")}\r\n\r\n> [!agent] Added by the agent, 2031-04-09 14:05\r\n> One\r\n> Two\r\n`,
    );
  });
});

describe("background work", () => {
  it("leaves generated notes in the team's home, and is kept out of the personal brain", async () => {
    here = await makeHome();
    await memory({ action: "append", file: "context", text: "Zircon" });
    const background = { actor: "background" };
    expect((await note({ action: "add", title: "Report", text: "Text", scope: "org" }, background)).data.source).toBe(
      "generated",
    );
    await expect(note({ action: "list" }, background)).rejects.toThrow("closed");
    await expect(memory({ action: "read" }, background)).rejects.toThrow("closed");
    await expect(tool("brain_ask")({ question: "zircon", personal: true }, background)).rejects.toThrow("closed");
    expect((await tool("brain_think")({ question: "Which glaze?" }, background)).text).not.toContain("Zircon");
  });
});

describe("memory", () => {
  it("stamps appends, and a read of a long file gives its end and says so", async () => {
    await memory({ action: "append", file: "learnings", text: "First" }, { now: () => new Date(2031, 3, 9, 14, 5) });
    expect((await memory({ action: "read", file: "learnings" })).text).toBe("learnings:\n## 2031-04-09 14:05 (agent)\n\nFirst");
    await memory({ action: "append", file: "learnings", text: "🔥".repeat(5000) });
    const { text, data } = await memory({ action: "read", file: "learnings" });
    expect(text).toContain("last 4,000 characters");
    expect(data.files[0].text).toBe("🔥".repeat(4000));
    expect(personal.json("sync").problems).toEqual([]);
  });

  it("keeps every replaced text, out of search", async () => {
    await memory({ action: "append", file: "context", text: "Zircon" });
    const first = await memory({ action: "replace", file: "context", text: "Cobalt" });
    const second = await memory({ action: "replace", file: "context", text: "Rutile" });
    expect(personal.read(first.data.earlier)).toContain("Zircon");
    expect(personal.read(second.data.earlier)).toContain("Cobalt");
    expect((await memory({ action: "read" })).text).toMatch(/^preferences: empty\s+learnings: empty\s+context:\n.*\n\nRutile$/);
    expect(here.json("ask", "zircon").hits).toEqual([]);
    await expect(memory({ action: "replace", file: "context" })).rejects.toThrow("Missing the text");
    await expect(memory({ action: "read", file: "../x" })).rejects.toThrow("one of preferences");
  });
});
