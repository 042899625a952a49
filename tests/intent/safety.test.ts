import { expect, it } from "vitest";
import { block, compare, fields, model } from "./support.ts";

const signature = (name, params) => block("api_surface", "api", { functions: [{ name, params: fields(params) }] });
const endpoints = (...list) => block("api_surface", "api", { endpoints: list.map((each) => ({ method: "GET", ...each })) });
const server = (routes) => ({ "app.ts": `import express from "express"; const app = express(); ${routes}` });
const USER = model("User", { id: "string" });

it.each([
  "export const remove = (commentId: string, user_id: string) => {};",
  "type Remove = (userId: string, id: string) => void; export const remove: Remove = (id, userId) => {};",
  "export function remove(userId: string, id: string): void; export function remove(id: string, userId: string) {}",
])("sees that the parameters have changed places in %s", (code) => {
  const found = compare("types", signature("remove", { userId: "string", id: "string" }), { "a.ts": code });
  expect([found.drift, found.patch().files]).toEqual([["type_mismatch remove"], { "a.ts": code }]);
});

it.each([
  [
    "may not be",
    signature("f", { userId: "number", data: "any" }),
    "export function f(body: any, id: number) { void [body, id]; }",
  ],
  ["may not be", signature("f", { tenant: "string", userId: "string" }), "export function f(id: string) { void id; }"],
  ["arguments", signature("f", { a: "string" }), "export function f(a: string, b: string) { void arguments[1]; }"],
  ["decorators", signature("C.f", { a: "string" }), "declare const D: any; export class C { f(a: string, @D() b: string) {} }"],
  ["decorators", USER, "declare const Entity: any; @Entity() export class User { id!: string; password!: string }"],
  ["only declares", USER, "export class User { declare id: string; declare password: string }"],
  ["would be lost", USER, "export class User { id = ''; token = Math.random() }"],
  [
    "b.vue",
    USER,
    "export interface User { id: string; name: string }",
    { "b.vue": '<script lang="ts">\nimport type { User } from "./a";\n</script>' },
  ],
])("makes no patch whose harm the checker cannot see: %s", (reason, blocks, code, others = {}) => {
  const files = { "a.ts": code, ...others };
  const patch = compare("types", blocks, files).patch();
  expect(patch.files).toEqual(files);
  expect(patch.remaining[0].fix).toContain(reason);
});

it.each([
  'import { pgTable, text } from "drizzle-orm/pg-core"; export const accounts = pgTable("users", { id: text() });',
  'import { model, Schema } from "mongoose"; export default model("User", new Schema({ id: String }));',
  'import { z } from "zod"; export const zUser = z.object({ id: z.string() });',
])("adds no interface beside %s", (code) => {
  const found = compare("types", USER, { "a.ts": code }, ["a.ts"]);
  expect([found.unchecked, found.patch().files]).toEqual([["User"], { "a.ts": code }]);
});

it("lets an OpenAPI file vouch for absent routes only where the server makes its routes from it", () => {
  const files = {
    ...server('app.get("/v2/a", (req, res) => res.json(1));'),
    "openapi.json": JSON.stringify({ openapi: "3.1.0", paths: { "/a": { get: {} }, "/b": { get: {} } } }),
  };
  const drift = (others) => compare("openapi", endpoints({ path: "/a" }, { path: "/b" }), { ...files, ...others }).drift;
  expect(drift({})).toEqual(["missing_in_code GET /a", "missing_in_code GET /b"]);
  expect(drift({ "package.json": '{ "dependencies": { "openapi-backend": "5" } }' })).toEqual([]);
});

it.each([
  [{ path: "/a", status: 200 }, 'app.get("/a", (req, res) => { res.statusCode = 202; res.json(1); });', "status"],
  [{ path: "/{userId}/{id}" }, 'app.get("/:id/:userId", (req, res) => res.json(1));', "path"],
])("sees that %j is not what the route does", (endpoint, route, field) => {
  expect(compare("openapi", endpoints(endpoint), server(route)).findings.drift).toMatchObject([{ field }]);
});

it.each([
  "declare const wrap: <F>(f: F) => F; export class Comments { remove = wrap(() => {}) }",
  "export const make = () => ({ remove() {} });",
  "export default new (class { remove() {} })();",
])("adds no stub beside %s", (code) => {
  const found = compare("types", signature("remove", {}), { "a.ts": code }, ["a.ts"]);
  expect([found.unchecked, found.patch().files]).toEqual([["remove"], { "a.ts": code }]);
});

it("adds no type error to JavaScript that the repository checks", () => {
  const { remaining } = compare("types", signature("f", { a: "string" }), {
    "tsconfig.json": '{ "compilerOptions": { "checkJs": true } }',
    "a.ts": "export function f() {}",
    "b.js": 'import { f } from "./a"; f();',
  }).patch();
  expect(remaining[0].fix).toContain("type error at b.js:1");
});
