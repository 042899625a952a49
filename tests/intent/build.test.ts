import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, describe, expect, it } from "vitest";
import { readBlocks } from "../../extensions/pi-brain/core/intent/blocks.ts";
import { selectIntent } from "../../extensions/pi-brain/core/intent/select.ts";
import { TARGETS } from "../../extensions/pi-brain/core/intent/targets.ts";
import { approved, constraint, Folder, makeHome, makeProject, PACKAGE, page } from "../support/home.ts";
import { adr, block, compile, fields, intentOf, model, PAGE } from "./support.ts";

const BUILT = "wiki/shop/ai-suggestions/build";
const NASTY = '*/ throw new Error("ran"); /* ` $x "\\ $&\n// @ts-nocheck\u2028</script>';

describe("each target", () => {
  let home: Folder;
  beforeAll(async () => {
    home = await makeHome({
      [PAGE]: adr([
        block("data_model", "cart", {
          name: "Cart",
          description: NASTY,
          fields: [
            ...fields({
              id: "string",
              "count?": "integer",
              at: "date",
              extra: "json",
              "next?": "Cart | null",
              price: "Money<string>",
            }),
            { name: "state", enum: ["open", NASTY], description: NASTY },
            { name: "items", type: "line_item", list: true },
            { name: NASTY, type: "boolean", optional: true },
          ],
        }),
        block("data_model", "line_item", {
          name: "Позиция",
          fields: fields({ password: "string", "sizes?": "Record<string, number[]>" }),
        }),
        block("data_model", "odd", { name: NASTY, fields: [] }),
        block("api_surface", "carts", {
          functions: [
            {
              name: "add-item",
              description: NASTY,
              async: true,
              params: fields({ class: "Cart", "n?": "integer" }),
              returns: "Cart",
            },
          ],
          endpoints: [
            { method: "POST", path: "/carts/:id/items", description: NASTY, request: "line_item", response: "Cart", status: 201 },
            { method: "get", path: "/carts", query: fields({ "limit?": "integer" }), response: "Cart[]" },
            { method: "DELETE", path: "/carts/{cartId}/items", response: "void" },
          ],
        }),
        block("behavior", "checkout", { description: NASTY, steps: ["Add an item", { when: "paying" }, NASTY] }),
        block("invariant", "totals", { rules: ["A total is never negative", { name: "Whole cents", description: NASTY }] }),
      ]),
    });
    for (const target of ["types", "schema", "openapi", "tests"])
      expect(home.cli("build", "shop", target)).toMatchObject({ code: 0 });
  });

  it("types and tests compile, and mean what the blocks say", () => {
    const use = `import { addItem, type Cart } from "./generated";
      declare const cart: Cart;
      const checked: [Date, number | undefined, string, Promise<Cart>] = [cart.at, cart.count, cart.items[0].password, addItem(cart)];
      // @ts-expect-error
      cart.state = "closed";`;
    const built = {
      "generated.ts": home.read(`${BUILT}/types/generated.ts`),
      "a.test.ts": home.read(`${BUILT}/tests/generated.test.ts`),
    };
    expect(compile({ ...built, "use.ts": use })).toBe("");
  });

  it("tests run in vitest, as todo cases", () => {
    const folder = new Folder().write({ "a.test.ts": home.read(`${BUILT}/tests/generated.test.ts`) });
    const { out } = folder.run(process.execPath, [
      join(PACKAGE, "node_modules/vitest/vitest.mjs"),
      "run",
      "--reporter=json",
      "--outputFile=result.json",
    ]);
    expect(JSON.parse(folder.read("result.json")), out).toMatchObject({
      numTodoTests: 3,
      numTotalTests: 3,
      numFailedTestSuites: 0,
    });
  });

  it("the schema passes ajv, and tells good data from bad", () => {
    const ajv = addFormats(new Ajv2020({ strict: true })).addSchema(
      JSON.parse(home.read(`${BUILT}/schema/schema.json`)),
      "built",
    );
    const isCart = ajv.compile({ $ref: "built#/$defs/Cart" });
    const cart = {
      id: "c",
      at: "2031-04-09T10:00:00Z",
      extra: 1,
      price: 2,
      state: "open",
      items: [{ password: "x" }],
      next: null,
    };
    expect(isCart(cart)).toBe(true);
    for (const change of [{ id: undefined }, { count: 1.5 }, { at: "soon" }, { state: "x" }, { items: [{}] }, { other: 1 }])
      expect(isCart({ ...cart, ...change })).toBe(false);
  });

  it("the OpenAPI file is valid 3.1", async () => {
    const document = JSON.parse(home.read(`${BUILT}/openapi/openapi.json`));
    const validator = new Validator();
    expect(await validator.validate(document)).toEqual({ valid: true });
    expect(validator.version).toBe("3.1");
    expect(Object.keys(document.paths)).toEqual(["/carts/{cartId}/items", "/carts"]);
  });

  it("names its page, is the same each time, has no drift, and never breaks sync", () => {
    const before = home.snapshot();
    for (const [path, text] of Object.entries(before)) if (path.startsWith(BUILT)) expect(text).toContain(PAGE);
    home.cli("build", "shop", "types");
    expect(home.snapshot()).toEqual(before);
    for (const target of ["types", "schema", "openapi"])
      expect(home.json("diff", "shop", target)).toMatchObject({ drift: [], unchecked: [] });
    expect(home.json("sync-code", "shop", "tests").proposals).toHaveLength(3);
    expect(home.json("sync").problems).toEqual([]);
  });
});

describe("what builds", () => {
  it("only approved pages, and the result says why not the others", async () => {
    const of = (name) => model(name, { id: "string" });
    const home = await makeHome({
      [PAGE]: adr(of("Live")),
      "wiki/shop/prds/done.md": adr(of("Done"), { kind: "initiative", status: "delivered" }),
      "wiki/shop/adrs/draft.md": page("Draft", of("Draft"), { kind: "decision" }),
      "wiki/shop/_archive/adrs/old.md": adr(of("Old"), { status: "archived" }),
      "wiki/shop/ai-suggestions/adrs/idea.md": adr(of("Idea")),
      "wiki/shop/adrs/forged.md": adr(of("Forged")).replace("It is so", "It is not so"),
      "wiki/shop/adrs/broken.md": adr(block("data_model", "broken", "name: Broken\n")),
      "wiki/other/adrs/else.md": adr(of("Else")),
    });
    const { out } = home.cli("build", "shop", "types");
    expect(home.read(`${BUILT}/types/generated.ts`).match(/(?<=interface )\w+/g)).toEqual(["Done", "Live"]);
    for (const reason of [
      /draft.md.*draft/,
      /old.md.*archived/,
      /idea.md.*AI suggestion/,
      /forged.md.*seal broken/,
      /broken.md.*needs `fields`/,
    ])
      expect(out).toMatch(reason);
    expect(home.json("diff", "shop", "types").unchecked).toMatchObject([
      { name: "data_model:broken" },
      { name: "data_model:forged" },
    ]);
  });

  it("a record wins over its commitment, and any other disagreement stops build and diff", async () => {
    const home = await makeHome({
      [PAGE]: adr(model("Cart", { ids: "string[]" })),
      "wiki/shop/bets/cart.md": approved("Bet", "We bet.", { kind: "bet", adr: PAGE }),
      "wiki/shop/records/cart.md": adr(model("Cart", { ids: "integer[]", at: "date" }), {
        kind: "record",
        status: "current",
        decided_by: "shop/bets/cart",
      }),
      "wiki/shop/prds/same.md": adr(model("Cart", { at: "date", ids: "Array<integer>" }), {
        kind: "initiative",
        status: "living",
      }),
    });
    expect(home.cli("build", "shop", "types").out).toContain("the record wiki/shop/records/cart.md replaces it");
    expect(home.read(`${BUILT}/types/generated.ts`)).toContain("at: Date");

    home.write({
      "wiki/shop/prds/same.md": adr(block("data_model", "basket", { name: "Cart", fields: [] }), {
        kind: "initiative",
        status: "living",
      }),
    });
    for (const verb of ["build", "diff"])
      expect(home.cli(verb, "shop", "types")).toMatchObject({
        code: 2,
        err: expect.stringMatching(/records\/cart.md:\d+ and wiki\/shop\/prds\/same.md:\d+/),
      });
  });
});

it("--out writes into the repository only on a yes, within it, and under its constraints", async () => {
  const { repository } = await makeProject({
    [PAGE]: adr(model("Cart", { id: "string" })),
    "wiki/shop/constraints/api.md": constraint("No interfaces in api", { globs: ["api/**"], forbid: ["interface"] }),
  });
  const before = repository.snapshot();
  const run = (out, ...more) => repository.cli("build", "shop", "types", "--out", out, ...more);
  expect(run("src/gen")).toMatchObject({ code: 2, err: expect.stringContaining("needs a person's yes") });
  expect(run("../away.ts", "--yes")).toMatchObject({ code: 2, err: expect.stringContaining("outside the code") });
  expect(run(".git/hooks/x.ts", "--yes").code).toBe(2);
  expect(run("api/cart.ts", "--yes")).toMatchObject({ code: 2, err: expect.stringContaining("No interfaces in api") });
  expect(repository.snapshot()).toEqual(before);

  expect(run("src/gen", "--yes").code).toBe(0);
  expect(repository.read("src/gen/generated.ts")).toContain("export interface Cart");
  expect(run("src/gen").out).toContain("up to date");
  repository.write({ "src/own.ts": "export const mine = 1;\n" });
  expect(run("src/own.ts", "--yes")).toMatchObject({ code: 2, err: expect.stringContaining("would erase it") });
});

it("--out keeps the tests that people wrote, and adds the cases that are new", async () => {
  const rules = (...titles) => ({ [PAGE]: adr(block("invariant", "totals", { rules: titles })) });
  const { home, repository } = await makeProject(rules("Never negative"));
  const build = () => repository.cli("build", "shop", "tests", "--out", "tests", "--yes");
  build();
  const written = repository
    .read("tests/generated.test.ts")
    .replace('it.todo("Never negative")', 'it("Never negative", () => check())');
  repository.write({ "tests/generated.test.ts": written });
  home.write(rules("Never negative", "Whole cents"));
  expect(build().code).toBe(0);
  expect(repository.read("tests/generated.test.ts")).toBe(written.replace(/\}\);\n$/, '  it.todo("Whole cents");\n});\n'));
});

describe("what is built", () => {
  const USER = block("data_model", "user", {
    fields: [
      { name: "id", type: "uuid" },
      { name: "password", type: "string", min: 8 },
      { name: "role", type: "role", default: "reader", optional: true },
      { name: "tags", type: "string[]", max: 3 },
    ],
  });
  const ROLE = block("enum", "role", { values: ["reader", "admin"] });
  const responseTo = (response) => {
    const api = block("api_surface", "api", { endpoints: [{ method: "GET", path: "/me", response, errors: [{ status: 401 }] }] });
    const { responses } = JSON.parse(TARGETS.openapi.build(intentOf([USER, ROLE, api]))).paths["/me"].get;
    expect(responses[401]).toEqual({ description: "Unauthorized" });
    return responses[200].content["application/json"].schema;
  };

  it("has the fields that Omit, Pick and Partial leave, with their formats, bounds and defaults", () => {
    const id = { type: "string", format: "uuid" };
    const role = { $ref: "#/components/schemas/Role", default: "reader" };
    const tags = { type: "array", items: { type: "string" }, maxItems: 3 };
    const object = { type: "object", additionalProperties: false };
    expect(responseTo("Omit<User, 'password'>")).toEqual({ ...object, properties: { id, role, tags }, required: ["id", "tags"] });
    expect(responseTo("Pick<user, 'id'>[]").items).toEqual({ ...object, properties: { id }, required: ["id"] });
    expect(responseTo("Partial<User>")).toEqual({
      ...object,
      properties: { id, role, tags, password: { type: "string", minLength: 8 } },
    });
  });

  it("compiles, also where models have the names of the language's own types", () => {
    const text = TARGETS.types.build(
      intentOf([
        ROLE,
        block("data_model", "article", {
          fields: fields({ at: "date", by: "Record<string, record>", cost: "Pick<Money, 'cents'>" }),
        }),
        ...["record", "date_", "promise"].map((name) => block("data_model", name, { fields: fields({ role: "role" }) })),
        block("api_surface", "api", {
          functions: [
            {
              name: "Articles.delete",
              async: true,
              params: fields({ request: "Request<article>", other: "Articles" }),
              returns: "promise",
            },
          ],
        }),
      ]),
    );
    const use = `import type { Article, Articles } from "./built";
      export const use = (all: Articles, { at, by }: Article) => [at.getTime(), by.a.role, all.delete(1, all).then(({ role }) => role)];`;
    expect(compile({ "built.ts": text, "use.ts": use })).toBe("");
  });

  it("leaves out a type that would not compile, and says why", () => {
    const blocks = readBlocks(PAGE, [USER, model("Name", { of: "Pick<User, 'nme'>" })].join("\n"));
    expect(selectIntent("shop", [{ path: PAGE, blocks, outranks: new Set() }]).leftOut).toMatchObject([
      { name: "Name", isBroken: true, reason: expect.stringContaining("nme") },
    ]);
  });
});
