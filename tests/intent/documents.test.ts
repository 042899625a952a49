import { describe, expect, it } from "vitest";
import { block, compare, fields, model } from "./support.ts";

describe("openapi", () => {
  const BLOCKS = [
    model("Cart", { id: "string", "note?": "string | null", total: "integer" }),
    block("api_surface", "carts", {
      endpoints: [
        { method: "GET", path: "/carts/{id}", query: fields({ "full?": "boolean" }), response: "Cart" },
        { method: "PUT", path: "/carts/{id}", request: "Cart", status: 204 },
      ],
    }),
  ];
  const FILE = `# Our API
openapi: 3.0.3
paths:
  /health:
    get: { responses: { 200: { description: Up } } }
  /carts/{cartId}:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      parameters:
        - in: query # keep
          name: full
          schema: { type: boolean }
      responses:
        '200':
          description: |
            The cart.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
    put:
      requestBody:
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Cart' }
      responses:
        204:
          description: Saved
components:
  parameters:
    id: { in: path, name: cartId, required: true, schema: { type: integer } }
  schemas:
    Cart:
      required: [id, total]
      properties:
        id:
          type: string # a UUID
          format: uuid
        note: { type: string, nullable: true }
        total:
          description: In cents
          type: integer
`;

  it("finds no drift in a file that says the same in its own way", () => {
    expect(compare("openapi", BLOCKS, { "api/spec.yaml": FILE })).toMatchObject({ drift: [], unchecked: [] });
  });

  it.each([
    ["          type: integer\n", "          type: number\n", "type_mismatch Cart.total", 41],
    ["[id, total]", "[id]", "optional_mismatch Cart.total", 41],
    ["        total:\n", "        old: { type: string }\n        total:\n", "extra_in_code Cart.old", 41],
    ["          name: full\n", "          name: full\n          required: true\n", "optional_mismatch GET /carts/{id}.full", 11],
    ["        204:", "        200:", "missing_in_code PUT /carts/{id}.status", 22],
    ["    put:", "    patch:", "missing_in_code PUT /carts/{id}", 6],
    [
      "                $ref: '#/components/schemas/Cart'\n",
      "                type: string\n",
      "type_mismatch GET /carts/{id}.response",
      20,
    ],
  ])("finds and mends %j → %j", (from, to, drift, line) => {
    for (const end of ["\n", "\r\n"]) {
      const result = compare("openapi", BLOCKS, { "api/spec.yaml": FILE.replace(from, to).replaceAll("\n", end) });
      expect(result).toMatchObject({ drift: [drift], findings: { drift: [{ path: "api/spec.yaml", line }] } });
      const { files, remaining } = result.patch();
      expect(remaining).toEqual([]);
      const lines = files["api/spec.yaml"].split(end);
      expect(FILE.split("\n").filter((kept) => !lines.includes(kept) && !from.includes(kept) && !kept.includes(from))).toEqual(
        [],
      );
    }
  });

  it("compares and mends error responses, formats and bounds", () => {
    const blocks = [
      block("data_model", "cart", {
        fields: [
          { name: "id", type: "email" },
          { name: "note", type: "string | null", optional: true },
          { name: "total", type: "integer", min: 0 },
        ],
      }),
      block("api_surface", "carts", {
        endpoints: [
          { method: "GET", path: "/carts/{id}", response: "Cart", errors: [{ status: 404, response: "{ message: string }" }] },
        ],
      }),
    ];
    const result = compare("openapi", blocks, { "a.yml": FILE });
    expect(result.drift).toEqual([
      "missing_in_code GET /carts/{id}.error 404",
      "type_mismatch Cart.id",
      "type_mismatch Cart.total",
    ]);
    expect(result.patch()).toMatchObject({
      files: { "a.yml": expect.stringMatching(/Not Found.*format: email.*minimum: 0/s) },
      remaining: [],
    });
  });

  it("calls a missing file, and what it cannot read, unchecked", () => {
    const missing = compare("openapi", BLOCKS, {});
    expect(missing).toMatchObject({ drift: [], unchecked: { length: 2 } });
    expect(missing.patch().files).toEqual({});
    expect(compare("openapi", BLOCKS, { "a.yml": `${FILE}  : [` })).toMatchObject({ drift: [], unchecked: { length: 2 } });
    expect(
      compare("openapi", BLOCKS, { "a.yml": FILE.replace("$ref: '#/components/schemas/Cart'", "$ref: other.yml#/Basket") })
        .unchecked,
    ).toEqual(["GET /carts/{id}.response"]);
  });
});

describe("schema", () => {
  const CART = model("Cart", { id: "string", "at?": "date" });

  it("holds a schema file to the model, and patches it in its own layout", () => {
    const file = (properties) =>
      `{\n    "type": "object",\n    "properties": {\n        ${properties}\n    },\n    "required": ["id"]\n}\n`;
    const result = compare("schema", CART, {
      "cart.schema.json": file('"id": { "type": "number", "title": "Id" },\n        "old": {}'),
    });
    expect(result.drift).toEqual(["type_mismatch Cart.id", "missing_in_code Cart.at", "extra_in_code Cart.old"]);
    expect(result.patch().files["cart.schema.json"]).toBe(
      file(
        '"id": { "type": "string", "title": "Id" },\n        "at": {\n            "type": "string",\n            "format": "date-time"\n        }',
      ),
    );
  });

  it("holds the TypeScript where there is no schema file", () => {
    expect(compare("schema", CART, { "a.ts": "export interface Cart { id: string; at: Date }" }).drift).toEqual([
      "optional_mismatch Cart.at",
    ]);
  });
});

describe("tests", () => {
  const RULE = block("invariant", "totals", { rules: ["It isn't negative"] });

  it.each([
    ["it('It isn\\'t negative', () => { check(); })", undefined],
    ["describe('cart', () => { test.each([1])(`it isn't negative.`, check) })", undefined],
    ['it.todo("It isn\'t negative")', "still `todo`"],
    ['test("It isn\'t negative", { todo: true }, () => {})', "still `todo`"],
    ['describe.skip("all", () => { it("It isn\'t negative", check) })', "skipped"],
    ['// it("It isn\'t negative", check)', "no test has this title"],
  ])("%s", (code, message) => {
    const { drift } = compare("tests", RULE, { "src/a.test.js": code }).findings;
    expect(drift).toMatchObject(
      message ? [{ kind: "missing_in_code", name: "totals", message: expect.stringContaining(message) }] : [],
    );
  });

  it("knows a behavior's test by its description or its name", () => {
    const behavior = block("behavior", "pay_now", { description: "Pays at once", steps: ["Click"] });
    for (const title of ["Pays at once", "pay now"])
      expect(compare("tests", behavior, { "tests/a.ts": `it("${title}", run)` }).drift).toEqual([]);
  });

  it.each([
    [{ jest: "29", "@types/jest": "29" }, /^\/\*\*.*it\.todo/s],
    [{ jest: "29" }, /^import \{ describe, it \} from "@jest\/globals"/],
    [{ mocha: "10" }, /^\/\*\*.*it\("It isn't negative"\);/s],
  ])("writes for the repository's own runner: %j", (devDependencies, text) => {
    const { files } = compare("tests", RULE, { "package.json": JSON.stringify({ devDependencies }) }).patch();
    expect(files["tests/intent.test.ts"]).toMatch(text);
  });

  it("adds missing cases as todo, which are drift until they are written", () => {
    const blocks = [RULE, block("behavior", "pay", { description: "Pays" })];
    const { files, remaining } = compare("tests", blocks, {
      "a.test.ts": 'describe("totals", () => {\n    it("adds", add);\n});\n',
    }).patch();
    expect(files["a.test.ts"]).toBe(
      'describe("totals", () => {\n    it("adds", add);\n    it.todo("It isn\'t negative");\n});\n',
    );
    expect(files["tests/intent.test.ts"]).toMatch(/^import .*"vitest".*it\.todo\("Pays"\)/s);
    expect(remaining.map(({ message }) => message)).toEqual(["the test is still `todo`", "the test is still `todo`"]);
  });
});
