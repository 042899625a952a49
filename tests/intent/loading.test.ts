import { describe, expect, it } from "vitest";
import { compare, model } from "./support.ts";

// The checker loads a file only when a type depends on it. It must answer as if it had loaded them all.

const TAG = model("Tag", { id: "integer", name: "string" });
const NAME = "export interface Named { name: string }";
const tag = (base, opening = "") => ({ "src/tag.ts": `${opening}\nexport interface Tag extends ${base} { id: number }` });
const json = JSON.stringify;
const dependsOn = (name) => ({ "package.json": json({ dependencies: { [name]: "1" } }) });
const ROW = { ...tag("Row", 'import type { Row } from "orm";'), "node_modules/orm/index.d.ts": "export interface Row {}" };
const ADDS_NAME = 'import "orm";\ndeclare module "orm" { interface Row { name: string } }';

describe.each(
  Object.entries({
    "a global declaration": { ...tag("Named"), "env.d.ts": "interface Named { name: string }" },
    "a global namespace that exports": {
      ...tag("App.Named"),
      "env.d.ts": `declare namespace App {\n  ${NAME}\n}`,
    },
    "a global namespace with no indents": { ...tag("App.Named"), "env.d.ts": `declare namespace App {\n${NAME}\n}` },
    "a script with an import in a comment": {
      ...tag("Named"),
      "env.d.ts": "/*\nimport nothing here\n*/\ninterface Named { name: string }",
    },
    "`declare global` after another statement": { ...tag("Named"), "env.ts": `export {}; declare global { ${NAME} }` },
    "an ambient module": { ...tag("Named", 'import { Named } from "raw";'), "raw.d.ts": `declare module "raw" { ${NAME} }` },
    "a folder that tsconfig.json includes": {
      ...tag("Named"),
      "src/tsconfig.json": json({ include: [".", "../shared/**/*.d.ts"] }),
      "shared/env.d.ts": "interface Named { name: string }",
      "other/tsconfig.json": "{}",
      "other/env.d.ts": "interface Named { other: number }",
    },
    "a file that tsconfig.json lists": {
      ...tag("Named"),
      "src/tsconfig.json": json({ files: ["tag.ts", "../env.d.ts"] }),
      "env.d.ts": "interface Named { name: string }",
    },
    "a reference to a file": {
      ...tag("Named", '/// <reference path="../lib/env.d.ts" />'),
      "lib/tsconfig.json": "{}",
      "lib/env.d.ts": "interface Named { name: string }",
    },
    "a global that the browser has too": {
      ...tag("Comment"),
      "tsconfig.json": json({ compilerOptions: { lib: ["es2022"] } }),
      "env.d.ts": "interface Comment { name: string }",
    },
    "an addition to a module of its own": {
      ...tag("Row", 'import type { Row } from "./row";'),
      "src/row.ts": "export interface Row {}",
      "src/more.ts": ADDS_NAME.replaceAll("orm", "./row"),
    },
    "an addition to a package": { ...ROW, "src/more.ts": ADDS_NAME },
    "a plugin that another file imports": {
      ...ROW,
      ...dependsOn("orm-plugin"),
      "src/main.ts": 'import "orm-plugin";',
      "node_modules/orm-plugin/index.d.ts": 'export * from "./more";',
      "node_modules/orm-plugin/more.d.ts": ADDS_NAME,
    },
    "a package that is a script": {
      ...tag("Named", 'import "names";'),
      "node_modules/names/index.d.ts": "interface Named { name: string }",
    },
    "types that nothing imports": {
      ...tag("Geo.Named"),
      ...dependsOn("@types/geo"),
      "node_modules/@types/geo/index.d.ts": `export as namespace Geo;\n${NAME}`,
    },
    "barrels in a cycle": {
      ...tag("Named", 'import type { Named } from "./index";'),
      "src/index.ts": 'export * from "./tag"; export * from "./inner";',
      "src/inner.ts": 'export * from "./index"; export type * from "./named";',
      "src/named.ts": NAME,
    },
    "a namespace that is passed on": {
      ...tag("all.Named", 'import { all } from "./index";'),
      "src/index.ts": 'export * as all from "./named";',
      "src/named.ts": NAME,
    },
    "an import type": { ...tag("Named", 'type Named = import("./named.js").Named;'), "src/named.ts": NAME },
    "`import = require`": {
      ...tag("all.Named", 'import all = require("./named");'),
      "src/named.d.ts": `declare namespace all { ${NAME} }\nexport = all;`,
    },
    "a path alias into another project": {
      ...tag("Named", 'import type { Named } from "@lib/named";'),
      "src/tsconfig.json": json({ compilerOptions: { paths: { "@lib/*": ["../lib/*"] } }, references: [{ path: "../lib" }] }),
      "lib/tsconfig.json": json({ compilerOptions: { composite: true, outDir: "dist" } }),
      "lib/named.ts": NAME,
    },
    "`require` in JavaScript": {
      ...tag("Named", 'import { Named } from "./index";'),
      "src/index.js": 'module.exports = require("./named");',
      "src/named.ts": "export declare class Named { name: string }",
    },
  }),
)("a field that comes through %s", (_, files) => {
  it("is found, and so is a change to it", () => {
    expect(compare("types", TAG, files)).toMatchObject({ drift: [], unchecked: [] });
    const changed = Object.entries(files).map(([path, text]) => [path, text.replace("name: string", "name: number")]);
    expect(compare("types", TAG, Object.fromEntries(changed)).drift).toEqual(["type_mismatch Tag.name"]);
  });
});

it.each([
  [
    "a global namespace",
    "App.Tag",
    { "tag.d.ts": "declare namespace App {\n  export interface Tag { id: number; name: number }\n}" },
  ],
  [
    "a global alias",
    "Alias",
    { "tag.ts": "export interface Tag { id: number; name: number }", "env.ts": 'type Alias = import("./tag").Tag;' },
  ],
  [
    "another project's declarations",
    "Tag",
    { "tag.d.ts": "interface Tag { id: number; name: number }", "src/tsconfig.json": json({ include: [".", "../tag.d.ts"] }) },
  ],
])("does not patch a type that code uses through %s", (_, name, files) => {
  const user = { "src/use.ts": `export const twice = (tag: ${name}) => tag.name * 2;` };
  const { remaining } = compare("types", TAG, { ...files, ...user }).patch();
  expect(remaining).toMatchObject([{ fix: expect.stringContaining("type error at src/use.ts:1") }]);
});

it.each([
  ["export class Tag {\n  id = 1;\n}", {}],
  ["export class Tag {\n  id = 1;\n  size = 1;\n}", { "use.ts": 'import { Tag } from "./tag"; new Tag().size;' }],
])("writes no TypeScript into JavaScript, and breaks no TypeScript that imports it: %j", (code, more) => {
  const blocks = model("Tag", { id: "integer", ...(!more["use.ts"] && { "name?": "string" }) });
  const { files, remaining } = compare("types", blocks, { "tag.js": code, ...more }).patch();
  expect(files["tag.js"]).toBe(code);
  expect(remaining).toMatchObject([{ fix: expect.stringContaining("would add a type error") }]);
});
