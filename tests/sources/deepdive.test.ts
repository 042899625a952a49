import * as fc from "fast-check";
import { expect, it } from "vitest";
import { bodiesOf, cutText } from "../../extensions/pi-brain/core/sources/document.ts";
import { deepdive } from "../../extensions/pi-brain/operations/sources/deepdive.ts";
import { pdf } from "../support/documents.ts";
import { Folder, makeHome } from "../support/home.ts";
import { check } from "../support/seeded.ts";

const FILLER = "Nothing of note happens on this line.\n".repeat(2000);
const dive = (folder, input) => deepdive(folder.context(), { target: ".", ...input });

it("finds the part deep in a long file, at its line, and stores no source", async () => {
  const home = await makeHome({
    "code/a.ts": FILLER,
    "code/z.ts": `${FILLER}\nconst retries = 5; // payment gateway\n${FILLER}`,
  });
  const before = home.snapshot();
  const { parts } = home.json("deepdive", "code", "how often is a payment retried?");
  expect(parts).toMatchObject([{ path: "code/z.ts", text: expect.stringContaining("const retries = 5") }]);
  expect(parts[0].line + parts[0].text.split("\n").findIndex((line) => line.includes("retries"))).toBe(2002);
  expect(home.snapshot()).toEqual(before);
});

it("leaves out lockfiles and built output, unless one is named", async () => {
  const made = ["package-lock.json", "api/yarn.lock", "pnpm-lock.yaml", "go.sum", "dist/a.js", "build/a.js", "web/a.min.js"];
  const own = ["src/build/a.ts", "src/file-lock.ts"];
  const folder = new Folder().write(Object.fromEntries([...made, ...own].map((path) => [path, "the password is hashed"])));
  const pathsOf = async (target) =>
    (await dive(folder, { target, question: "hashed" })).data.parts.map(({ path }) => path).sort();
  expect(await pathsOf(".")).toEqual(own);
  expect(await pathsOf("go.sum")).toEqual(["go.sum"]);
});

it("notes the question in the checkout's history, unless told not to", async () => {
  const home = await makeHome({ "code/a.ts": "kiln" });
  await dive(home, { target: "code", question: "kiln" });
  await dive(home, { target: "code", question: "glaze", store: false });
  expect(JSON.parse(home.read(".brain/local/deepdives.json"))).toMatchObject([{ question: "kiln", files: ["code/a.ts"] }]);
});

it("is capped in length and in files, with or without a question", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}.txt`, FILLER]));
  const folder = new Folder().write({ ...files, "README.md": "# Shop" });
  for (const question of ["nothing of note", ""]) {
    expect((await dive(folder, { question })).text.length).toBeLessThan(13_000);
    const { parts } = (await dive(folder, { question, max_files: 2 })).data;
    expect(new Set(parts.map(({ path }) => path)).size).toBeLessThanOrEqual(2);
  }
  expect((await dive(folder, {})).data.parts[0]).toEqual({ path: "README.md", line: 1, text: "# Shop" });
  expect((await dive(folder, { question: "zeppelin" })).text).toContain("Nothing in . matches");
});

it("gives a PDF's page", async () => {
  const folder = new Folder().write({ "manual.pdf": pdf([["Load the kiln."], ["Celadon needs reduction."]]) });
  expect((await dive(folder, { question: "celadon" })).text).toContain("manual.pdf, page 2\n");
});

it("never returns a secret, a key file or an ignored file", async () => {
  const folder = new Folder().write({
    ".gitignore": "local.md",
    "local.md": "database swordfish",
    ".env": "DATABASE=swordfish",
    "database.pem": "database swordfish",
    "start.sh": "# database\nexport DB_PASSWORD=swordfish",
  });
  for (const question of ["database", ""]) {
    const outcome = await dive(folder, { question });
    expect(outcome.text).toContain("DB_PASSWORD=[REDACTED]");
    expect(JSON.stringify(outcome)).not.toContain("swordfish");
  }
  await expect(dive(folder, { target: ".env" })).rejects.toThrow("key file");
});

it("cuts any text into whole characters that join up again, and titles it", async () => {
  const texts = fc.string({ unit: fc.constantFrom("\n", "# ", "---\n", "===", " ", "a", "窑", "🔥", "```"), maxLength: 80 });
  const property = fc.property(texts, fc.integer({ min: 2, max: 30 }), (text, limit) => {
    const pieces = cutText(text, limit);
    expect(pieces.join("")).toBe(text);
    expect(pieces.every((piece) => piece.length <= limit && piece.isWellFormed())).toBe(true);
    expect(bodiesOf({ title: "Notes", text })[0]).toMatch(/^# /);
  });
  await check(property, 500);
});
