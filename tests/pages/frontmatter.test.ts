import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { parsePage, setFields } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { addToYamlList } from "../../extensions/pi-brain/core/yaml/write.ts";
import { check, soup } from "../support/seeded.ts";

const FOREIGN = [
  "glaze: [ash,  tin] # keep\n",
  "# a comment\n",
  "\n",
  "version: 1.10\n",
  "'quoted key': \"a --- b\"\n",
  "text: |\n  status: not a key\n\n  # nor a comment\n",
  "nested:\n    status: other\n",
  "list:\n- a\n-   b\n",
  "empty:\n",
  "печь: 窑\n",
];
const OWN = ["status: draft\n", 'status:   "draft"\n', "status:\n", "status:\n  - odd\n", "status: >\n  folded\n", ""];

describe("editing a header", () => {
  it("keeps every byte that it does not own", async () => {
    const value = fc.oneof(
      soup(": ", "#", "\n", "'", "true", "- ", "["),
      fc.array(fc.string()),
      fc.record({ by: fc.string() }, { noNullPrototype: true }),
      fc.constant(undefined),
    );
    const file = fc.tuple(
      fc.shuffledSubarray(FOREIGN),
      fc.nat(),
      fc.constantFrom(...OWN),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom("", "\uFEFF"),
      soup("---\n", "status: x\n"),
    );
    await check(
      fc.property(file, value, ([foreign, place, own, lineEnd, bom, body], status) => {
        const at = place % (foreign.length + 1);
        const head = `${bom}---\nkind: note\n${foreign.slice(0, at).join("")}`.replaceAll("\n", lineEnd);
        const tail = `${foreign.slice(at).join("")}last: x\n`.replaceAll("\n", lineEnd);
        const end = `---${lineEnd}${body}`;
        const edited = setFields(head + own.replaceAll("\n", lineEnd) + tail + end, { status });
        expect(parsePage(edited).fields.status).toEqual(status);
        expect(edited.startsWith(own ? head : head + tail)).toBe(true);
        expect(edited.endsWith(own ? tail + end : end)).toBe(true);
      }),
      1000,
    );
  });

  it("refuses a shape that it cannot splice", () => {
    expect(() => setFields("---\nstatus: &s draft\nother: *s\n---\n", { status: "accepted" })).toThrow(/Cannot change `status`/);
  });

  it.each([
    ["repos: [a] # ours\n", "repos: [a, b] # ours\n"],
    ["repos: [] # ours\nx: y\n", "repos: # ours\n  - b\nx: y\n"],
    ["repos:\r\n- a # first\r\n# end\r\n", "repos:\r\n- a # first\r\n- b\r\n# end\r\n"],
    ["x: y", "x: y\nrepos:\n  - b\n"],
  ])("adds to the list in %j", (before, after) => expect(addToYamlList(before, "repos", "b")).toBe(after));
});

describe("placing a header's texts", () => {
  it.each([
    "related: [b, a] # a\n",
    "related: # a\n- b # a, b\n-   'a'\n",
    'title: a\r\nrelated:\r\n  - "\\u0062"\r\n  - a\r\n',
    '  "related": ["b", a]\n',
  ])("finds them in %j", (header) => {
    const { scalars } = parsePage(`---\n${header}---\n`).keys.at(-1);
    expect(scalars.map(({ value }) => value)).toEqual(["b", "a"]);
    const [{ start, end }] = scalars.slice(-1);
    expect(parsePage(`---\n${header.slice(0, start)}z${header.slice(end)}---\n`).fields.related).toEqual(["b", "z"]);
  });
});

describe("reading a page", () => {
  it.each([
    ["\uFEFF\n---  \r\na: b\r\n--- \r\nBody", { a: "b" }],
    ["---\na: b\n...\nBody", { a: "b" }],
    ["---\n---x: b\n---\nBody", { "---x": "b" }],
    ["---\n---\nBody", {}],
  ])("splits %j", (text, fields) => expect(parsePage(text)).toMatchObject({ fields, body: "Body" }));

  const problems = (header) =>
    describePage("wiki/a.md", `---\n${header}\n---\n# A`).problems.map(({ line, severity }) => `${line} ${severity}`);

  it("warns about odd values, and refuses impossible ones", () => {
    expect(problems("kind: banana\nstatus: ripe\nconfidence: 11")).toEqual(["4 error", "2 warning", "3 warning"]);
    expect(problems("kind: note")).toEqual(["1 error", "1 error"]);
    expect(problems("KIND: Note\nStatus: Draft\nconfidence: HIGH")).toEqual([]);
  });

  it("reads a header as YAML does, and never runs one", () => {
    expect(parsePage('---\ntitle: a --- b\nglobs: ["src/**"]\n---\n').fields).toEqual({ title: "a --- b", globs: ["src/**"] });
    expect(parsePage("---js\n{ kind: process.exit() }\n---\n").header).toBeUndefined();
  });

  it("refuses alias bombs and deep nesting by naming the limit", () => {
    const bomb = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`).join(
      "\n",
    );
    expect(() => parsePage(`---\na0: &a0 x\n${bomb}\n---\n`)).toThrow(/limit of 100,000 values/);
    expect(() => parsePage(`---\na: ${"[".repeat(100_000)}\n---\n`)).toThrow(/32/);
  });

  it("reports conflict markers at their line, but not an example of them", () => {
    const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n";
    const found = describePage(
      "wiki/a.md",
      `---\nkind: note\nstatus: draft\nconfidence: low\n---\n# A\n\`\`\`\n${conflict}\`\`\`\n${conflict}`,
    ).problems;
    expect(found).toMatchObject([{ line: 14, message: expect.stringContaining("conflict") }]);
    expect(describePage("wiki/a.md", `---\nkind: note\n${conflict}---\n`).problems).toMatchObject([
      { line: 3, severity: "error" },
    ]);
  });

  it("never throws", async () => {
    const pieces = soup(
      "---\n",
      "kind: constraint\n",
      "status: accepted\n",
      "kind: adr\n",
      "globs: ",
      "forbid: ",
      "approved: ",
      "related: ",
      "&a ",
      "*a",
      "? ",
      "[",
      "{",
      "}",
      "]",
      ": ",
      "\n",
      "\r",
      "## Options\n",
      "- ",
      "!!",
      "__proto__: ",
    );
    await check(
      fc.property(
        pieces,
        pieces,
        (header, body) => describePage("wiki/s/adrs/a.md", `---\n${header}\n---\n${body}`).type === "page",
      ),
      2000,
    );
  });
});
