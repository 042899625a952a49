import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readBlocks } from "../../extensions/pi-brain/core/intent/blocks.ts";
import { selectIntent } from "../../extensions/pi-brain/core/intent/select.ts";
import { TARGETS } from "../../extensions/pi-brain/core/intent/targets.ts";
import { parse, syntaxFault } from "../../extensions/pi-brain/core/intent/typescript/compiler.ts";
import { makeHome, page } from "../support/home.ts";
import { check } from "../support/seeded.ts";
import { adr, block, intentOf, model, PAGE } from "./support.ts";

const faultsOf = (type, yaml) =>
  readBlocks(PAGE, block(type, "x", yaml))[0].faults.map(({ line, message }) => `${line}: ${message}`);

describe("the schemas", () => {
  it.each([
    ["data_model", "name: A\n", /^1: .*needs `fields`/],
    ["data_model", "fields:\n  - name: a\n    type: string\n  - name: b\n", /^5: .*needs a `type`/],
    ["data_model", "fields:\n  - name: a\n    type: string\n    optional: maybe\n", /^5: .*true or false/],
    ["data_model", "fields:\n  - {name: a, type: string}\n  - {name: a, type: date}\n", /^4: .*twice/],
    ["data_model", "fields:\n  - name: a\n    type: string; run()\n", /^4: .*not a type/],
    ["data_model", "fields:\n  - name: a\n    type: string?\n", /^4: .*not a type/],
    ["data_model", "fields:\n  - name: a\n    enum: []\n", /^4: .*needs values/],
    ["data_model", "fields:\n  - name: a\n   type: string\n", /^4: Invalid YAML/],
    ["data_model", "fields: none\n", /^2: .*must be a list/],
    ["api_surface", "description: x\n", /^1: .*`functions` or `endpoints`/],
    ["api_surface", "endpoints:\n  - method: FETCH\n    path: /a\n", /^3: .*not an HTTP method/],
    ["api_surface", "endpoints:\n  - method: GET\n    path: a?b\n", /^4: A path starts/],
    [
      "api_surface",
      "functions:\n  - name: f\n    params:\n      - {name: a, type: date, optional: true}\n      - {name: b, type: date}\n",
      /^4: .*optional/,
    ],
    ["behavior", "steps:\n  - one\n  - [two]\n", /^4: .*one sentence/],
    ["invariant", "description: x\n", /^1: .*needs `rules`/],
    ["banana", "a: b\n", /^1: Unknown intent block type/],
  ])("name the line in a %s: %j", (type, yaml, fault) => {
    expect(faultsOf(type, yaml)).toEqual([expect.stringMatching(fault)]);
  });

  it("take what older homes wrote: no name, and values that are not strict YAML", () => {
    const yaml =
      'fields:\n  - name: state\n    type: "a" | "b"\n    description: Note: in cents\n  - name: at\n    type: { x: number }\n';
    expect(intentOf(block("data_model", "task", yaml)).models).toMatchObject([
      { name: "Task", fields: [{ type: '"a" | "b"', description: "Note: in cents" }, { type: "{ x: number }" }] },
    ]);
  });

  it("take steps and names as people type them, and name the line that is really wrong", () => {
    const steps = ['"Pay" is pressed', "`POST /pay` answers", "Then: it says: thanks", "*All* is well"];
    const yaml = `description: Paying: by card\nsteps:\n${steps.map((step) => `  - ${step}\n`).join("")}`;
    expect(intentOf(block("behavior", "pay", yaml)).suites).toMatchObject([{ cases: [{ notes: steps }] }]);
    const fields = "fields:\n  - name: @id\n    type: string # opaque\n    description: Note: long\n";
    expect(intentOf(block("data_model", "a", fields)).models).toMatchObject([{ fields: [{ name: "@id", type: "string" }] }]);
    expect(faultsOf("data_model", `${fields}  - name: b\n`)).toEqual([expect.stringMatching(/^6: .*needs a `type`/)]);
  });

  it("read CRLF, a BOM and other letter case alike", () => {
    const text = model("Cart", { id: "string", "note?": "string" });
    const saved = `\uFEFF${text.replace("fields", "Fields").replace("data_model", "Data_Model").replace("true", "Yes").replaceAll("\n", "\r\n")}`;
    expect(intentOf(saved)).toEqual(intentOf(text));
  });

  it("treat a block in another fence, a quote or indented code as an example", () => {
    const text = model("Cart", { id: "string" });
    const examples = [
      `\`\`\`markdown\n${text}\`\`\`\n`,
      `~~~\n${text}~~~\n`,
      text.replace(/^/gm, "> "),
      text.replace(/^/gm, "    "),
    ];
    expect(examples.flatMap((example) => readBlocks(PAGE, example))).toEqual([]);
  });
});

it("sync calls a block's problem an error under a seal, and a warning elsewhere", async () => {
  const bad = block("data_model", "cart", "fields:\n  - name: id\n    optinal: true\n");
  const home = await makeHome({ [PAGE]: adr(bad), "wiki/shop/adrs/draft.md": page("Draft", bad, { kind: "decision" }) });
  const lineOf = (path) => home.read(path).split("\n").indexOf("  - name: id") + 1;
  expect(home.json("sync").problems).toMatchObject([
    { path: PAGE, line: lineOf(PAGE), severity: "error" },
    { path: PAGE, line: lineOf(PAGE) + 1, severity: "warning", message: expect.stringContaining("Unknown key `optinal`") },
    { line: lineOf("wiki/shop/adrs/draft.md"), severity: "warning" },
    { severity: "warning" },
  ]);
});

describe("generated bad input", () => {
  const keys =
    "name fields type optional enum list description functions endpoints params returns method path query request response status steps rules __proto__".split(
      " ",
    );
  const words = [
    "string",
    "a[]",
    "'x' | 1",
    "{",
    "}",
    "[",
    "]",
    "<",
    "(",
    "*/",
    "&a",
    "*a",
    "|",
    ">",
    "GET",
    "/a/{b}",
    "true",
    "~",
    "#",
    '"',
    "\\",
    "\u2028",
    "\0",
    "печь",
    "```",
    "A<",
    "=>",
  ];
  const value = fc
    .array(fc.oneof(fc.constantFrom(...words), fc.string({ maxLength: 4 })), { maxLength: 3 })
    .map((parts) => parts.join(" "));
  const line = fc
    .tuple(fc.constantFrom("", "  ", "  - ", "    ", "      - ", "\t"), fc.constantFrom(...keys), value)
    .map(([lead, key, rest]) => `${lead}${key}: ${rest}\n`);
  const { tree } = fc.letrec((tie) => ({
    tree: fc.dictionary(
      fc.constantFrom(...keys),
      fc.oneof({ maxDepth: 3 }, value, fc.boolean(), fc.array(tie("tree"), { maxLength: 2 })),
      { maxKeys: 5 },
    ),
  }));
  const nearlyRight = fc.tuple(value, value, value).map(([name, type, description]) => ({
    name,
    description,
    fields: [{ name, type, description }],
    functions: [{ name, description, returns: type }],
    steps: [name],
    rules: [name],
  }));
  const content = fc.oneof(
    fc.array(line).map((lines) => lines.join("")),
    fc.oneof(tree, nearlyRight).map((data) => `${JSON.stringify(data)}\n`),
  );

  it("gives faults within the block or code that parses, and never a crash", async () => {
    const holds = (type, yaml) => {
      const text = block(type, "x", yaml);
      const blocks = readBlocks(PAGE, text);
      for (const { line: at } of blocks.flatMap(({ faults, doubts }) => [...faults, ...doubts])) {
        expect(at).toBeGreaterThan(0);
        expect(at).toBeLessThanOrEqual(text.split("\n").length);
      }
      const { intent } = selectIntent("shop", [{ path: PAGE, blocks, outranks: new Set() }]);
      for (const { file, build } of Object.values(TARGETS)) {
        if (file.endsWith(".json")) JSON.parse(build(intent));
        else expect(syntaxFault(parse(file, build(intent)))).toBeUndefined();
      }
    };
    await check(fc.property(fc.constantFrom("data_model", "api_surface", "behavior", "invariant"), content, holds), 1500);
  });

  it.each([
    ["nested brackets", `fields:\n  - name: a\n    type: "${"(".repeat(100_000)}"\n`, /within 10,000 characters and 12 levels/],
    ["nested generics", `fields:\n  - name: a\n    type: "${"A<(".repeat(300)}"\n`, /12 levels/],
    ["nested YAML", `fields: ${"[".repeat(100_000)}\n`, /Invalid YAML/],
    [
      "an alias bomb",
      `a0: &a0 [x, x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("")}`,
      /limit/,
    ],
    ["a huge block", `description: ${"x ".repeat(600_000)}\n`, /limit of 1,000,000/],
    ["thousands of faults", `fields:\n${"  - name: a\n".repeat(50_000)}`, /needs a `type`/],
  ])("refuses %s, and names the cause", (_, yaml, message) => {
    expect(faultsOf("data_model", yaml)[0]).toMatch(message);
  });
});
