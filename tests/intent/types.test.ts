import { describe, expect, it } from "vitest";
import { block, compare, compile, fields, model } from "./support.ts";

const ITEM = model("Item", { sku: "string" });
const field = (intended, written, more = "") =>
  compare("types", [model("Cart", { a: intended }), ITEM], {
    "a.ts": `export interface Cart { a: ${written} }\nexport interface Item { sku: string }\n${more}`,
  });
const api = (signature) =>
  block("api_surface", "api", {
    functions: [{ name: "add", params: fields({ id: "string", "n?": "integer" }), returns: "boolean", ...signature }],
  });

describe("a field's type", () => {
  it.each([
    ["string[]", "Array<string>"],
    ["Item[]", "ReadonlyArray<(Item)>"],
    ["'a' | 'b' | null", 'null | "b" | "a"'],
    ["boolean", "false | true"],
    ["integer", "Id", "type Id = Count; type Count = number"],
    ["'a' | 'b'", "State", "enum State { A = 'a', B = 'b' }"],
    ["'a' | 'b'", "(typeof ALL)[number]", "const ALL = ['a', 'b'] as const"],
    ["'a' | 'b'", "(typeof ALL)[keyof typeof ALL]", "const ALL = { x: 'a', y: 'b' } as const"],
    ["Item | null", "Maybe<Item>", "type Maybe<T> = T | null"],
    ["Item", "{ sku: string }"],
    ["string", "Item['sku']"],
    ["string", "Item extends object ? string : never"],
    ["uuid", "string"],
    ["{ sku?: string }", "{ [Key in keyof Item]?: Item[Key] }"],
    ["Item", "Awaited<ReturnType<typeof load>>", "const load = async () => ({ sku: 'a' })"],
    ["Decimal | null", "Decimal | null", "import { Decimal } from 'decimal.js'"],
    ["string", "'a' | (string & {})"],
    ["Record<string, date>", "{ [key: string]: Date }"],
    ["(x: string) => void", "(other: string) => void"],
    ["Decimal", "Decimal", "import { Decimal } from 'decimal.js'"],
    ["Money", "number", "export type Money = number"],
    ["Kind.A", "'a'", "enum Kind { A = 'a', B = 'b' }"],
    ["{ a: string }", "{ [Kind.A]: string }", "enum Kind { A = 'a' }"],
    ["{ run: () => void }", "Pick<Job, 'run'>", "class Job { id = 1; run(): void {} }"],
  ])("%s is the same as %s", (...types) => {
    expect(field(...types)).toMatchObject({ drift: [], unchecked: [] });
  });

  it.each([
    ["string", "number"],
    ["string", "string | null"],
    ["string", "string | undefined"],
    ["json", "any"],
    ["date", "string"],
    ["'a' | 'b'", "'a'"],
    ["(string | number)[]", "string | number[]"],
    ["Item", "Cart"],
    ["Item", "{ sku: number }"],
    ["Item", "Loop", "interface Loop { sku: Loop }"],
    ["Map<string, Item>", "Map<string, string>"],
  ])("%s differs from %s", (...types) => {
    expect(field(...types).drift).toEqual(["type_mismatch Cart.a"]);
  });

  it.each([
    ["string", "Uuid", "import type { Uuid } from 'ids'"],
    ["string", "Gone", "import { Gone } from './gone'"],
    ["string", "z.infer<typeof schema>"],
    ["string", "A", "type A = B; type B = A"],
    ["string", "G<string>", "type G<T> = G<T[]> | G<[T]>"],
    ["Money", "string"],
    ["string", "keyof Gone"],
  ])("%s against %s is unchecked", (...types) => {
    expect(field(...types)).toMatchObject({ drift: [], unchecked: ["Cart.a"] });
  });
});

describe("a model", () => {
  const CART = model("Cart", { id: "string", at: "date", "note?": "string" });

  it("follows extends, intersections, aliases and re-exports across files", () => {
    const files = {
      "src/cart.ts":
        'import type { Base as B } from "./lib/index.js";\nimport * as lib from "./lib";\ninterface Own extends B {}\nexport type Cart = Own & Partial<Pick<lib.Notes, "note">>;',
      "src/lib/index.ts": 'export * from "./base";\nexport { Remarks as Notes } from "./notes";',
      "src/lib/base.ts": "export interface Base extends Stamped<Date> {\n  id: number;\n}\ninterface Stamped<T> { at: T }",
      "src/lib/notes.ts": "export class Remarks { note = ''; other = 1; private hidden = 2; say() {} }",
      "src/unrelated.ts": "export interface Other { x: 1 }",
    };
    expect(compare("types", CART, files).findings).toMatchObject({
      drift: [{ kind: "type_mismatch", field: "id", path: "src/lib/base.ts", line: 2 }],
      unchecked: [],
    });
  });

  it("is unchecked where its base is out of reach, or its file does not parse", () => {
    const outside = 'import { Row } from "orm"; export interface Cart extends Row { at: string; note?: string | undefined }';
    expect(compare("types", CART, { "a.ts": outside })).toMatchObject({
      drift: ["type_mismatch Cart.at"],
      unchecked: ["Cart.id", "Cart"],
    });
    expect(compare("types", CART, { "a.ts": "export interface Cart { id: " })).toMatchObject({ drift: [], unchecked: ["Cart"] });
  });

  it.each([
    "export interface Cart { size: number; color: string }",
    "export interface Cart { color: string; size: number }",
    "export enum Cart { Full }",
    "export class Cart { render() {} }",
  ])("is told from an unrelated namesake: %s", (stranger) => {
    const withCode = (text) => compare("types", CART, { "icon.ts": stranger, "src/cart.ts": text });
    expect(withCode("export interface Cart { id: string; at: Date; note?: string }")).toMatchObject({ drift: [], unchecked: [] });
    const drifted = withCode("export interface Cart { id: number; at: string }");
    expect(drifted.drift).toEqual(["type_mismatch Cart.id", "type_mismatch Cart.at", "missing_in_code Cart.note"]);
    expect(drifted.patch()).toMatchObject({ files: { "icon.ts": stranger }, remaining: [] });
  });

  it("is not what a field holds, where the field's module imports a namesake", () => {
    const from = (module) =>
      compare("types", [model("Line", { item: "Item" }), ITEM], {
        "line.ts": `import type { Item } from "${module}"; export interface Line { item: Item }`,
        "item.ts": "export interface Item { sku: string }",
        "menu.ts": "export interface Item { label: string; icon: string }",
      });
    expect(from("./item")).toMatchObject({ drift: [], unchecked: [] });
    expect(from("./menu")).toMatchObject({ drift: ["type_mismatch Line.item"], unchecked: [] });
    expect(from("some-package")).toMatchObject({ drift: [], unchecked: ["Line.item"] });
  });

  it("is not matched by a test's own stand-in", () => {
    const files = { "cart.test.ts": "interface Cart { id: string; at: Date; note?: string }" };
    expect(compare("types", CART, files).drift).toEqual(["missing_in_code Cart"]);
  });

  it("gives the same lines and patch in a long file, whatever its script", () => {
    const before = `\uFEFF${"// Корзина 🛒\r\n".repeat(500)}export interface Cart { id: 1; at: Date; note?: string }\r\n`;
    const { findings, patch } = compare("types", CART, { "a.ts": before });
    expect(findings.drift).toMatchObject([{ line: 501 }]);
    expect(patch().files["a.ts"]).toBe(before.replace("id: 1", "id: string"));
  });

  it("is never called a match on the strength of a namesake, and implemented_in settles which is meant", () => {
    const right = "export interface Cart { id: string; at: Date; note?: string }";
    const files = {
      "a/cart.ts": right,
      "b/cart.ts": right.replace("Date", "string"),
      "b/index.ts": 'export * from "./cart";',
      "a/cart.test.ts": "export type Cart = {}",
    };
    expect(compare("types", CART, files)).toMatchObject({ drift: [], unchecked: ["Cart"] });
    expect(compare("types", CART, files, ["a"])).toMatchObject({ drift: [], unchecked: [] });
    expect(compare("types", CART, files, ["b/index.ts"]).drift).toEqual(["type_mismatch Cart.at"]);
    expect(compare("types", CART, files, ["c/**"]).drift).toEqual(["missing_in_code Cart"]);
  });
});

describe("a function", () => {
  it.each([
    ["export function add(key: string, n = 1): boolean {}", []],
    ["export const add = (id: string, n?: number): boolean => true", []],
    ["type F = (id: string, n?: number) => boolean; const f: F = g; export { f as add }", []],
    [
      "export function add(id: number): boolean; export function add(id: string, n?: number): boolean; export function add(id) {}",
      [],
    ],
    ["function add(id: string, n?: number): boolean {}", ["missing_in_code add"]],
    ["export function add(id: string): boolean {}", ["missing_in_code add.n"]],
    ["export function add(id: string, n?: number, force?: true): boolean {}", ["extra_in_code add.force"]],
    [
      "export function add(id: number, n: number): string { throw id }",
      ["type_mismatch add.id", "optional_mismatch add.n", "type_mismatch add.returns"],
    ],
  ])("%s", (code, drift) => {
    const result = compare("types", api(), { "a.ts": code });
    expect(result).toMatchObject({ drift, unchecked: [] });
    expect(result.patch().remaining).toEqual([]);
  });

  it("is unchecked where it has no types, is in another language, or is passed on from a package", () => {
    const script = compare("types", api(), { "a.js": "export function add(id, n = 1) { return true }" });
    expect(script).toMatchObject({ drift: [], unchecked: ["add.id"] });
    for (const files of [{ "a.py": "def add(id): pass" }, { "a.ts": 'export { sum as add } from "maths"' }])
      expect(compare("types", api(), files)).toMatchObject({ drift: [], unchecked: ["add"] });
  });

  it("is compared by its inferred result", () => {
    const returning = (value) =>
      compare("types", api(), { "a.ts": `export function add(id: string, n?: number) { return ${value} }` });
    expect(returning("id === 'a'")).toMatchObject({ drift: [], unchecked: [] });
    expect(returning("id").drift).toEqual(["type_mismatch add.returns"]);
    expect(returning("JSON.parse(id)")).toMatchObject({ drift: [], unchecked: ["add.returns"] });
  });

  it.each([
    ["add", "export class Carts { add(id: string, n?: number) { return true } }"],
    [
      "Carts.add",
      "class Base { add = (id: string, n = 1) => true }\nexport class Carts extends Base {}\nexport class Other { add() {} }",
    ],
    ["carts.add", "export const carts = { add(id: string, n?: number): boolean { return true } }"],
  ])("is found as the method %s", (name, code) => {
    expect(compare("types", api({ name }), { "a.ts": code })).toMatchObject({ drift: [], unchecked: [] });
    expect(compare("types", api({ name }), { "a.ts": code.replace("id: string", "id: number") }).drift).toEqual([
      `type_mismatch ${name}.id`,
    ]);
  });

  it("has drifted when its parameters change places, whatever their types", () => {
    const remove = api({ name: "remove", params: fields({ userId: "integer", id: "integer" }), returns: "void" });
    const files = { "a.ts": "export function remove(id: number, userId: number) {}" };
    const { findings, patch } = compare("types", remove, files);
    expect(findings.drift).toMatchObject([{ kind: "type_mismatch", message: expect.stringContaining("another order") }]);
    expect(patch().files).toEqual(files);
  });
});

describe("a patch", () => {
  it.each(["\n", "\r\n"])("keeps comments, quotes, indentation and %j", (end) => {
    const code = (lines) => `\uFEFF${lines.join(end)}${end}`;
    const opening = ["// Печь 😀", "import { x } from './x'"];
    const before = code([
      ...opening,
      "",
      "export type Cart = {",
      "\t/** The id. */",
      "\treadonly id:   number, // keep",
      "\t/** Unwanted. */",
      "\told: string,",
      "\tnote: string,",
      "\t// the end",
      "}",
    ]);
    const blocks = [model("Cart", { id: "string", "note?": "string", state: '"a" | "b"', items: "Item[]" }), ITEM];
    const { files } = compare("types", blocks, {
      "src/cart.ts": before,
      "src/m/item.ts": "export interface Item { sku: string }",
    }).patch();
    expect(files["src/cart.ts"]).toBe(
      code([
        ...opening,
        "import type { Item } from './m/item';",
        "",
        "export type Cart = {",
        "\t/** The id. */",
        "\treadonly id:   string, // keep",
        "\tnote?: string,",
        "\t// the end",
        "\tstate: 'a' | 'b',",
        "\titems: Item[],",
        "}",
      ]),
    );
  });

  it.each([
    ["interface Cart { a?: string | undefined }", "interface Cart { a: string }"],
    ["interface /* v2 */ Cart { a: 1 /* one */ | 2 }", "interface /* v2 */ Cart { a: /* one */ string }"],
    ["interface Cart {\n  a: 1 // it's one\n    | 2;\n}", "interface Cart {\n  a: // it's one\n    string;\n}"],
    ["type Cart = Readonly<{}>", "type Cart = Readonly<{ a: string;}>"],
    ["class Cart { a = ''; old = 1; save = () => {} }", "class Cart { a = ''; save = () => {} }"],
    ["interface Cart { a: number; save(): void }", "interface Cart { a: string; save(): void }"],
  ])("mends %j in one go, and loses no comment or method", (before, after) => {
    expect(compare("types", model("Cart", { a: "string" }), { "a.ts": before }).patch()).toEqual({
      files: { "a.ts": after },
      remaining: [],
    });
  });

  it("does not gut a type that has only its name in common with the model", () => {
    const cart = model("Cart", { id: "string", total: "number" });
    const files = { "icon.ts": "export interface Cart { size: number; color: string }" };
    expect(compare("types", cart, files).patch().files).toEqual(files);
    expect(compare("types", cart, files, ["icon.ts"]).patch().remaining).toEqual([]);
  });

  it("adds what is missing as code that compiles", () => {
    const blocks = [model("Cart", { items: "Item[]", a: "string", b: "date" }), ITEM, api({ returns: "Cart" })];
    const { files, remaining } = compare("types", blocks, {
      "src/cart.ts": "export interface Cart { a: string, old: 1 }",
    }).patch();
    expect(remaining).toMatchObject([{ name: "add", message: expect.stringContaining("not implemented") }]);
    const elsewhere = compare("types", blocks, { "other/x.ts": "" }, ["other"]).patch().files;
    expect(elsewhere["other/intent.ts"]).toContain("export interface Item");
    expect(compile({ ...files, ...elsewhere })).toBe("");
  });

  it("leaves a shared base alone where mending one model would break another", () => {
    const files = {
      "a.ts": "interface Base { id: string }\nexport interface A extends Base { n: string }\nexport interface B extends Base {}",
    };
    const patch = compare("types", [model("A", { id: "number", n: "number" }), model("B", { id: "string" })], files).patch();
    expect(patch.files).toEqual(files);
    expect(patch.remaining).toMatchObject([{ name: "A", field: "id", fix: expect.stringContaining("B") }, { field: "n" }]);
  });

  const USER = model("User", { id: "number", passwordHash: "string" });
  const STATE = [model("Cart", { state: '"open" | "paid"' })];
  it.each([
    [
      api({ params: fields({ id: "number", payload: "any" }) }),
      "export function add(payload: any, id: number): boolean { return true }",
      "by position",
    ],
    [
      api({ params: fields({ id: "string" }) }),
      "export function add(id: string, name?: string): boolean { return id === name }",
      "uses name",
    ],
    [api({ async: true }), "export function add(id: string, n?: number): boolean { return JSON.parse(id) }", "async"],
    [api(), "export function other() {}", "where it belongs"],
    [USER, "export class User { id = 1; password = '' }", /new field|together with/],
    [
      USER,
      "declare const Column: any;\nexport class User { @Column() id!: number; @Column() passwordHash!: string; @Column() old!: 1 }",
      "decorators",
    ],
    [
      USER,
      "export interface User { id: number; password: string }\nexport const f = (user: User) => user.password",
      /type error at a.ts:2/,
    ],
    [STATE, "enum State { Open = 'open' }\nexport interface Cart { state: State }", "when the code runs"],
  ])("is left as a proposal, whole, where it is not safe: %#", (blocks, code, reason) => {
    const { files, remaining } = compare("types", blocks, { "a.ts": code }).patch();
    expect(files).toEqual({ "a.ts": code });
    expect(remaining.length).toBeGreaterThan(0);
    for (const { fix } of remaining) expect(fix).toMatch(reason);
  });

  it("is refused for an error in a file that only imports it, and does not hold back the others", () => {
    const files = {
      "user.ts": "export interface User { id: string; passwordHash: string }\nexport interface Item { sku: number }",
      "index.ts": 'export * from "./user";',
      "use.ts":
        'import type { User } from "./index";\nconst wrong: number = "";\nexport const size = (user: User) => user.id.length;',
    };
    const patch = compare("types", [USER, ITEM], files).patch();
    expect(patch.files).toEqual({ ...files, "user.ts": files["user.ts"].replace("sku: number", "sku: string") });
    expect(patch.remaining).toMatchObject([{ name: "User", fix: expect.stringContaining("use.ts:3") }]);
  });

  it("is checked in a repository whose settings add imports to its files", () => {
    const files = {
      "tsconfig.json": '{ "compilerOptions": { "importHelpers": true, "target": "es2015" } }',
      "a.ts": "export async function add(id: number, n?: number): Promise<boolean> { return true }",
    };
    expect(compare("types", api({ async: true }), files).patch().files["a.ts"]).toContain("id: string");
  });

  it.each([[STATE], [[block("enum", "state", { values: ["open", "paid"] }), model("Cart", { state: "state" })]]])(
    "names an enum's values, and mends its alias",
    (blocks) => {
      const code = (values) => `export type State = ${values};\nexport interface Cart { state: State }`;
      const { findings, patch } = compare("types", blocks, { "a.ts": code('"open" | "lost"') });
      expect(findings.drift).toMatchObject([{ message: 'the code lacks "paid", and also has "lost"' }]);
      expect(patch()).toEqual({ files: { "a.ts": code('"open" | "paid"') }, remaining: [] });
    },
  );
});
