import { describe, expect, it } from "vitest";
import { draftBlocks } from "../../extensions/pi-brain/core/intent/draft/blocks.ts";
import { checkoutWith, compare, model } from "./support.ts";

// Blocks are drafted from each of these, and then one thing in the code is changed.

const CASES = {
  "a zod schema that only a route uses": {
    from: ["app.ts"],
    files: {
      "app.ts": `import express from "express"; import { review } from "./schemas";
        express().post("/reviews", (req, res) => { review.parse(req.body); res.end(); });`,
      "schemas.ts": `import { z } from "zod"; export const review = z.object({ text: z.string().max(9), stars: z.number().int() });`,
    },
    changes: [
      ["max(9)", "max(8)", "its max is 9"],
      [".int()", "", "says integer"],
    ],
  },
  "JSON Schema in a route": {
    files: {
      "app.ts": `import Fastify from "fastify";
        Fastify().post("/a", { schema: { body: { type: "object", properties: { n: { type: "integer" } } } } }, () => 1);`,
    },
    changes: [['"integer"', '"number"', "says integer"]],
  },
  columns: {
    files: {
      "schema.prisma": "model Tag {\n  name String @db.VarChar(20)\n}",
      "cat.ts": "@Entity() export class Cat { @Column({ length: 30 }) name: string; @Column({ nullable: true }) note: string }",
    },
    changes: [
      ["VarChar(20)", "VarChar(21)", "its max is 20"],
      ["length: 30", "length: 31", "its max is 30"],
      ["{ nullable: true }", "", "says string | null"],
    ],
  },
  NestJS: {
    files: {
      "cats.ts": `export class Dto { @IsInt() stars: number; @IsUUID() owner: string; @IsIn(["a", "b"]) side: string }
        @Controller("cats") export class Cats {
          @Get(":id") one(@Param("id") id: number, @Query("page", new DefaultValuePipe(1)) page: number) { return 1; }
        }
        @Module({ controllers: [Cats] }) export class CatsModule {}
        @Module({ imports: [CatsModule] }) class App {}
        NestFactory.create(App);`,
    },
    changes: [
      ["IsInt", "IsNumber", "says integer"],
      ["@IsUUID()", "", "its format is uuid"],
      ['"a", "b"', '"a"', 'lacks "b"'],
      ["Pipe(1)", "Pipe(2)", "its default is 1"],
      ['Param("id")', 'Param("key")', "takes key"],
      ["one(", '@Redirect("/") one(', "answers 302"],
      ["[Cats]", "[]", "no module lists Cats"],
      ["[CatsModule]", "[]", "no module imports CatsModule"],
    ],
  },
  "CommonJS with JSDoc": {
    files: {
      "cart.js": `/**
         * @typedef {Object} Item
         * @property {string} sku
         */
        /** @typedef {{ items: Item[] }} Cart */
        /** @param {Item} item */
        function add(item) {}
        /** @param {number} cents */
        exports.pay = function (cents) {};
        module.exports.add = add;`,
    },
    changes: [
      ["{string} sku", "{number} sku", "says string"],
      ["items: Item[]", "items?: Item[]", "required in the intent"],
      ["{number} cents", "{string} cents", "says number"],
      ["module.exports.add = add;", "module.exports.other = 1;", "not exported"],
    ],
  },
  "fields that two types each give a list": {
    files: { "a.ts": "export type Order = { lines: { id: string }[] } & { lines: { amount: number }[] };" },
    changes: [["amount: number", "amount: string", "at [].amount"]],
  },
};

describe.each(Object.entries(CASES))("%s", (_, { files, from = Object.keys(files), changes }) => {
  const { text, leftOut } = draftBlocks(checkoutWith({ node_modules: true, ...files }), from, []);
  function run(change) {
    const changed = Object.fromEntries(Object.entries(files).map(([path, code]) => [path, change(code)]));
    const results = ["types", "openapi"].map((target) => compare(target, text, { node_modules: true, ...changed }));
    const messages = results.flatMap(({ findings }) => [...findings.drift, ...findings.unchecked]).map(({ message }) => message);
    return { messages, changed, patch: results[0].patch };
  }

  it("is drafted whole, and has no drift, also as Windows saves it", () => {
    expect(leftOut).toEqual([]);
    expect(run((code) => `\uFEFF${code.replaceAll("\n", "\r\n")}`).messages).toEqual([]);
  });

  it.each(changes)("does not pass, and is not patched, when %s becomes %s", (before, after, message) => {
    const { messages, changed, patch } = run((code) => code.replace(before, after));
    expect(messages).toContainEqual(expect.stringContaining(message));
    expect(patch().files).toMatchObject(changed);
  });
});

it.each([
  ["Page<User>", "Page<Post>"],
  ["Page<Page<string>>", "Page<Page<number>>"],
  ["(user: User) => void", "(user: Post) => void"],
])("finds that %s became %s, behind a name that no block declares", (before, after) => {
  const code = `export interface User { id: string } export interface Post { title: string }
    class Page<Item> { map(): Item[] { return []; } }
    type Listener = (user: User) => void;
    export function list(users: Page<User>, nested: Page<Page<string>>, listener: Listener): void {}`;
  const { text } = draftBlocks(checkoutWith({ "a.ts": code }), ["a.ts"], []);
  expect(compare("types", text, { "a.ts": code })).toMatchObject({ drift: [], unchecked: [] });
  expect(compare("types", text, { "a.ts": code.replace(before, after) }).drift).toEqual([
    expect.stringMatching(/^type_mismatch list/),
  ]);
});

it("drafts and compares a union of hundreds of patterns", () => {
  const code = (last) =>
    `export function wait(time: \`\${number}\${${Array.from({ length: 399 }, (_, n) => `"u${n}"`).join("|")} | "${last}"}\`): void {}`;
  const { text, leftOut } = draftBlocks(checkoutWith({ "a.ts": code("s") }), ["a.ts"], []);
  expect(leftOut).toEqual([]);
  expect(compare("types", text, { "a.ts": code("ms") }).drift).toEqual(["type_mismatch wait.time"]);
});

it("does not add a copy of a type that was renamed", () => {
  const files = { "a.ts": "export interface Basket { id: string; total: number }\n" };
  const { files: after, remaining } = compare("types", model("Cart", { id: "string", total: "number" }), files, ["a.ts"]).patch();
  expect(after).toEqual(files);
  expect(remaining).toMatchObject([{ fix: expect.stringContaining("a.ts has Basket") }]);
});
