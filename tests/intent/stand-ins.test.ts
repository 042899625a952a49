import { describe, expect, it } from "vitest";
import { draftBlocks } from "../../extensions/pi-brain/core/intent/draft/blocks.ts";
import { block, checkoutWith, compare, fields, model } from "./support.ts";

// Code that has the right names and types, and is not what the intent asks for.

const CLEAN = { drift: [], unchecked: [] };
const TAG = model("Tag", { id: "integer", name: "string" });

it.each([
  ["types", "a.ts", "export interface Tag { id: number; name: string; [key: string]: unknown }"],
  ["types", "a.ts", "export interface Tag extends Record<string, unknown> { id: number; name: string }"],
  ["types", "a.ts", 'import { z } from "zod"; export const tagSchema = z.looseObject({ id: z.int(), name: z.string() });'],
  [
    "schema",
    "tag.schema.json",
    JSON.stringify({
      required: ["id", "name"],
      properties: { id: { type: "integer" }, name: { type: "string" } },
      additionalProperties: { type: "string" },
    }),
  ],
])("a model that takes any other key has drifted, and is not patched: %s %s %s", (target, path, code) => {
  const { drift, patch } = compare(target, TAG, { node_modules: true, [path]: code });
  expect(drift).toEqual(["extra_in_code Tag"]);
  expect(patch().files[path]).toBe(code);
});

describe("a namesake that matches", () => {
  const beside = (table, blocks = TAG, type = "{ id: number; name: string }") =>
    compare("types", blocks, { "schema.prisma": `model Tag {\n${table}\n}`, "tag.ts": `export interface Tag ${type}` });

  it("does not hide a renamed column", () => {
    expect(beside("id Int\nname String")).toMatchObject(CLEAN);
    expect(beside("id Int\nlabel String")).toMatchObject({ drift: [], unchecked: ["Tag"] });
    expect(beside("label String", model("Tag", { name: "string" }), "{ name: string }").unchecked).toEqual(["Tag"]);
  });

  it("stands alone if the other shares no field with the model", () => {
    expect(beside("key Int\nlabel String")).toMatchObject(CLEAN);
  });
});

describe("a function with no body", () => {
  const run = (name, files) => compare("types", block("api_surface", "api", { functions: [{ name }] }), files);
  const ABSTRACT = "export abstract class Store { abstract save(): void }";
  const missing = (name) => ({ drift: [`missing_in_code ${name}`], unchecked: [] });

  it.each([
    ["Store.save", { "a.ts": ABSTRACT }],
    ["save", { "a.ts": ABSTRACT }],
    ["Store.save", { "a.ts": ABSTRACT, "b.ts": "export class Other { save(): void {} }" }],
    ["Store.save", { "a.ts": ABSTRACT, "a.test.ts": 'import { Store } from "./a"; class Fake extends Store { save() {} }' }],
    ["Disk.save", { "a.ts": `${ABSTRACT} export abstract class Disk extends Store {}` }],
    ["Store.save", { "a.ts": "export declare class Store { save(): void }" }],
    ["save", { "a.ts": "export function save(): void;" }],
    ["save", { "a.d.ts": "export function save(): void;" }],
    ["save", { "a.d.ts": "export const save: () => void;", "a.js": "exports.load = () => {};" }],
  ])("is drift: %s in %j", (name, files) => {
    expect(run(name, files)).toMatchObject(missing(name));
  });

  it.each([
    ["Store.save", { "a.ts": "export interface Store { save(): void }" }],
    ["Store.save", { "a.ts": 'export interface Store { save(): void } export const labels = { save: "Save" };' }],
    ["save", { "a.d.ts": "export function save(): void;", "a.js": "exports.save = wrap();" }],
  ])("is unchecked where code may be behind it: %s in %j", (name, files) => {
    expect(run(name, files)).toMatchObject({ drift: [], unchecked: [name] });
  });

  it.each([
    [ABSTRACT, "abstract class Base extends Store {} export class Disk extends Base { save() {} }"],
    [ABSTRACT, "export class Disk implements Store { save = () => {} }"],
    [ABSTRACT, "export const disk: Store = { save() {} };"],
    [ABSTRACT, "class Base { save() {} } export class Disk extends Base implements Store {}"],
    [ABSTRACT, "declare function timed<T>(base: T): T & (new () => { at: 1 }); class Disk extends timed(Store) { save() {} }"],
    ["export interface Store { save(): void }", "export class Disk implements Store { constructor(public save: () => void) {} }"],
    ["export interface Store { save(): void }", "export const disk: Store = { save() {} };"],
  ])("counts once something implements it: %s %s", (declared, written) => {
    expect(run("Store.save", { "a.ts": declared, "b.ts": `import { Store } from "./a"; ${written}` })).toMatchObject(CLEAN);
  });
});

it.each([
  ["toId, fromId", ["type_mismatch pay"]],
  ["fromId, toId", []],
  ["payer, payee", []],
])("parameters are in another order also where `Id` is added to their names: %s", (names, drift) => {
  const functions = [{ name: "pay", params: fields({ from: "string", to: "string" }) }];
  const code = `export function pay(${names.replace(/\w+/g, "$&: string")}) {}`;
  expect(compare("types", block("api_surface", "api", { functions }), { "a.ts": code }).drift).toEqual(drift);
});

describe("a test with the right title", () => {
  const run = (code) => compare("tests", block("invariant", "totals", { rules: ["adds"] }), { "a.test.ts": code });

  it.each([
    ['it("adds", () => {})', "nothing that can fail"],
    ['it("adds", async () => { /* later */ const total = 1; console.log(total); })', "nothing that can fail"],
    ['it("adds", () => expect(true).toBe(true))', "nothing that can fail"],
    ['it("adds", (done) => { assert.ok(true); done(); })', "nothing that can fail"],
    ['it("adds", () => { return; expect(add()).toBe(1); })', "nothing that can fail"],
    ['it("adds", function () { this.skip(); add(); })', "skipped"],
    ['it("adds", (t) => { t.skip("later"); add(); })', "skipped"],
    ['it("adds", ({ skip }) => { skip(); add(); })', "skipped"],
    ['it.each(["adds"])("%s", () => {})', "nothing that can fail"],
    ['it.each(["adds"])("never %s", () => add())', "no test has this title"],
    ['const rules = ["adds"]; for (const rule of others) it(rule, () => add())', "no test has this title"],
    ['test("all", (t) => { t.test("adds", () => {}); })', "nothing that can fail"],
    ['it.each([["takes away", "adds"]])("%s", () => add())', "no test has this title"],
    ['it.each([{ name: "other", adds: 1, kind: "adds", steps: ["adds"] }])("$name", () => add())', "no test has this title"],
    ['describe.skip(Cart.name, () => { it("adds", () => add()); })', "skipped"],
    ['it("adds", () => add()); it.only(titleOf(1), () => add())', "`only` at line 1"],
    ['it.skipIf(true)("adds", () => add())', "skipped"],
    ['it.each([])("adds", () => add())', "skipped"],
    ['it.fails("adds", () => add())', "expected to fail"],
    ['it("adds", () => add()); it.only("other", () => add())', "`only` at line 1"],
  ])("is drift: %s", (code, why) => {
    expect(run(code).findings.drift).toMatchObject([{ message: expect.stringContaining(why) }]);
  });

  it.each([
    'it("adds", () => expect(total).toBe(1))',
    'it("adds", () => { add(1, 2); })',
    'it("adds", () => { if (!total) throw total; })',
    'it("adds", () => { total.should.be.ok; })',
    'it("adds", checkTotals)',
    'const TITLES = { sum: "adds" }; it(TITLES.sum, () => add())',
    'describe.only(Cart.name, () => { it("adds", () => add()); })',
    'it("adds", () => { player.skip(); expect(player.track).toBe(2); })',
    'it("adds", () => { todo("milk"); expect(list).toHaveLength(1); })',
    'it("adds", async () => { await migrated; })',
    'it("adds", () => migrated)',
    'it.each([["adds", 1], ["takes away", 2]])("%s", (_, n) => add(n))',
    'const CASES = [{ name: "adds", n: 1 }] as const; describe("sums", () => test.each(CASES)("$name", ({ n }) => add(n)))',
    'const cases = [{ name: "adds" }]; for (const each of cases) it(each.name, () => add(each))',
    "Object.entries({ adds: 1 }).forEach(([title, n]) => { it(title, () => add(n)); })",
    'test("all", async (t) => { await t.test("adds", () => add()); })',
    'test("adds", () => { expect(PATTERN.test("adds")).toBe(true); })',
    'it.skipIf(process.env.CI)("adds", () => add())',
    'describe.only("totals", () => { it("adds", () => add()); })',
  ])("counts: %s", (code) => {
    expect(run(code)).toMatchObject(CLEAN);
  });
});

describe("a package's types", () => {
  const PACKAGE = {
    "node_modules/orm/index.d.ts": `import "./extra";
      export interface Where { and?: Where[]; owner?: { where: Where } }
      export class Money { add(): Money }
      export interface Row { id: number }`,
    "node_modules/orm/extra.d.ts": 'export {};\ndeclare module "./index" { interface Row { name: string } }',
  };

  it("have what another of its files adds to them", () => {
    const code = 'import type { Row } from "orm"; export interface Tag extends Row {}';
    expect(compare("types", TAG, { ...PACKAGE, "a.ts": code })).toMatchObject(CLEAN);
  });

  it("are read where the compiler has an error to word about them", () => {
    const files = {
      "node_modules/orm/index.d.ts":
        'import { key } from "./key"; export declare const row: { [key]: 1; a: typeof import("./key") };',
      "node_modules/orm/key.d.ts": "export declare const key: unique symbol;",
      "a.ts": `import { row } from "orm"; const pick = (text: string) => 1;
        export class Tag { id = pick({ row }); name = ({ ...row } satisfies string).a.nope ? "" : "a" + "" }`,
    };
    expect(compare("types", TAG, files)).toMatchObject(CLEAN);
  });

  it("are drafted by name where they cannot be spelled out", () => {
    const code = `import type { Money } from "orm";
      export interface Prices { byDay: Record<string, Money>; byName: { [name: string]: Money; total: Money } }`;
    const { text, leftOut } = draftBlocks(checkoutWith({ ...PACKAGE, "a.ts": code }), ["a.ts"], []);
    expect(leftOut).toEqual([]);
    expect(text).toContain("Record<string, Money>");
    expect(compare("types", text, { ...PACKAGE, "a.ts": code.replace("string, Money", "string, Date") }).drift).toEqual([
      "type_mismatch Prices.byDay",
    ]);
  });
});

describe("a generic type that no block declares", () => {
  const TYPES = `export interface Page<T, M = number> { items: T[]; meta: M; next?: Page<T, M> }
    export interface Loop<T, U = U> { item: T; other: U }
    export type Paged<T> = Page<T>; export interface Names extends Page<string> {}`;
  const run = (returns, written) =>
    compare("types", block("api_surface", "api", { functions: [{ name: "list", returns }] }), {
      "page.ts": TYPES,
      "a.ts": `import type { Names, Page as Sheet, Page, Paged } from "./page"; export function list(): ${written} { throw 1; }`,
    });

  it("may have a parameter that is its own default", () => {
    expect(run("Loop<string>", "Names").drift).toEqual(["type_mismatch list.returns"]);
  });

  it.each(["Page<string>", "Sheet<string>", "Paged<string>", "Names", "{ items: string[]; meta: number; next?: Names }"])(
    "is compared with its arguments in place: %s",
    (written) => {
      for (const right of ["Page<string>", "Page<string, number>"]) expect(run(right, written)).toMatchObject(CLEAN);
      for (const wrong of ["Page<boolean>", "Page<string, boolean>"])
        expect(run(wrong, written).drift).toEqual(["type_mismatch list.returns"]);
    },
  );
});
