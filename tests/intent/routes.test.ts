import { describe, expect, it } from "vitest";
import { draftBlocks } from "../../extensions/pi-brain/core/intent/draft/blocks.ts";
import { block, checkoutWith, compare } from "./support.ts";

const CLEAN = { drift: [], unchecked: [] };
const ME = { method: "GET", path: "/users/me", response: "{ name: string }", status: 200 };
const NAME = "GET /users/me";
const drifted = (kind, field) => ({ drift: [`${kind} ${NAME}.${field}`], unchecked: [] });
const unchecked = (field) => ({ drift: [], unchecked: [`${NAME}.${field}`] });

const run = (files, endpoint = ME) => compare("openapi", block("api_surface", "api", { endpoints: [endpoint] }), files);
const express = (code) => ({ "app.ts": `import express, { Router } from "express"; const app = express();\n${code}` });
const hono = (code) => ({ "app.ts": `import { Hono } from "hono"; const app = new Hono();\n${code}` });
const fastify = (code) => ({ "app.ts": `import Fastify from "fastify"; const app = Fastify();\n${code}` });
const nest = (code) => ({ "app.ts": `import { Controller, Get, Res } from "@nestjs/common";\n${code}` });

describe("an earlier route that catches the same URL", () => {
  const me = 'app.get("/users/me", (req, res) => res.json({ name: "" }));';
  const byId = 'app.get("/users/:id", (req, res) => res.json(1));';
  const routers = `const ids = Router(); const mine = Router();
    mine.get("/me", (req, res) => res.json({ name: "" })); ids.get("/:id", (req, res) => res.json(1));`;
  const controller = (...methods) => nest(`@Controller("users") class Users { ${methods.join("\n")} }`);
  const [nestMe, nestById] = ['@Get("me") me() { return { name: "" }; }', '@Get(":id") one() { return 1; }'];
  const SHADOWED = drifted("missing_in_code", "path");

  it.each([
    ["stands before it", express(byId + me), SHADOWED],
    ["stands after it", express(me + byId), CLEAN],
    ["is a wildcard", express(`app.get("*", (req, res) => res.end()); ${me}`), SHADOWED],
    ["is middleware", express(`app.all("*", (req, res, next) => next()); ${me}`), CLEAN],
    ["hands `next` on", express(`app.all("*", (req, res, next) => guard(req, res, next)); ${me}`), CLEAN],
    ["is middleware with a callback", express(`app.all("*", guard((req) => req.user)); ${me}`), CLEAN],
    ["hands only its errors on", express(byId.replace("res) => res.json(1)", "res, next) => f(res).catch(next)") + me), SHADOWED],
    ["is a wildcard below it", express(`app.get("/users/me/*", (req, res) => res.end()); ${me}`), CLEAN],
    [
      "is Hono's wildcard, which may be empty",
      hono('app.get("/users/me/*", (c) => c.json(1)).get("/users/me", (c) => c.json({ name: "" }));'),
      SHADOWED,
    ],
    ["is declared only at times", express(`if (isDown) app.all("*", (req, res) => res.sendStatus(503)); ${me}`), CLEAN],
    ["is in another branch", express(`if (isOld) { ${byId} } else { ${me} }`), unchecked("path")],
    ["is in the same branch", express(`if (isOn) { ${byId} ${me} }`), SHADOWED],
    [
      "has middleware that may skip it",
      express(`const digits = (req, res, next) => next(/\\d/.test(req.params.id) ? undefined : "route");
        ${byId.replace(", (req", ", digits, (req")} ${me}`),
      unchecked("path"),
    ],
    ["takes another method", express(byId.replace("get", "put") + me), CLEAN],
    ["takes only digits", express(byId.replace(":id", ":id(\\\\d+)") + me), CLEAN],
    ["has another pattern", express(byId.replace(":id", ":id([a-m]+)") + me), unchecked("path")],
    ["may pass the request on", express(`app.get("/users/:id", (req, res, next) => next("route")); ${me}`), unchecked("path")],
    ["is mounted first", express(`${routers} app.use("/users", ids); app.use("/users", mine);`), SHADOWED],
    ["is mounted last", express(`${routers} app.use("/users", mine, ids);`), CLEAN],
    ["is mounted first by a loop", express(`${routers} for (const each of [ids, mine]) app.use("/users", each);`), SHADOWED],
    ["is Hono's", hono('app.get("/users/:id", (c) => c.json(1)).get("/users/me", (c) => c.json({ name: "" }));'), SHADOWED],
    ["is Fastify's, which takes the most exact", fastify((byId + me).replaceAll(".json", ".send")), CLEAN],
    ["is an earlier method of a controller", controller(nestById, nestMe), SHADOWED],
    ["is a later method of a controller", controller(nestMe, nestById), CLEAN],
    [
      "is another controller's",
      nest(`@Controller("users") class A { ${nestById} } @Controller("users") class B { ${nestMe} }`),
      unchecked("path"),
    ],
  ])("%s", (_, files, expected) => {
    expect(run(files)).toMatchObject(expected);
  });

  it("is named with its place", () => {
    expect(run(express(`${byId}\n${me}`)).findings.drift[0].message).toBe(
      "the earlier route GET /users/{id} at app.ts:2 answers in its place",
    );
  });
});

describe("a further answer", () => {
  const HELPERS = `import { other } from "other";
    function send(res, data: unknown, status = 200) { res.status(status).json(data); }
    const named = <T>(res, name: T) => send(res, { name });
    function accept(res) { res.status(202); }
    function remember(res) { res.cookie("a", "b"); }`;
  const handler = (first) => express(`${HELPERS} app.get("/users/me", (req, res) => { ${first}; res.json({ name: "" }); });`);

  it.each([
    ['if (req.query.a) return named(res, "b")', CLEAN],
    ['if (req.query.a) return send(res, { error: "" }, 404)', CLEAN],
    ['if (req.query.a) return res.redirect("/")', CLEAN],
    ["remember(res)", CLEAN],
    ['switch (req.query.a) { case "b": res.status(404); res.json({ error: "" }); return; }', CLEAN],
    ["if (req.query.a) { res.writeHead(304); return res.end(); }", CLEAN],
    ['if (req.query.a) { if (req.query.b) res.status(400); else res.status(409); return res.json({ error: "" }); }', CLEAN],
    ["if (req.query.a) { res.status(404); throw new Error(); }", CLEAN],
    ["if (req.query.a) res.status(201)", drifted("extra_in_code", "status")],
    ["try {} catch (error) { return res.status(error.status).json({ error }); }", CLEAN],
    ["if (req.query.a) return named(res, 1)", drifted("type_mismatch", "response")],
    ['if (req.query.a) return send(res, { name: "" }, 202)', drifted("extra_in_code", "status")],
    ["if (req.query.a) return res.sendStatus(204)", drifted("extra_in_code", "status")],
    ["accept(res)", drifted("missing_in_code", "status")],
    ["if (req.query.a) return other(res)", unchecked("response")],
    ["if (req.query.a) return other({ res })", unchecked("response")],
    ["if (req.query.a) return res.status(req.code).json(1)", unchecked("response")],
  ])("in Express: %s", (first, expected) => {
    expect(run(handler(first))).toMatchObject(expected);
  });

  it.each([
    ["other(c)", CLEAN],
    ['if (c.env.a) return send(c, { name: "" })', CLEAN],
    ["if (c.env.a) return send(c, 1)", drifted("type_mismatch", "response")],
    ["if (c.env.a) return other(c)", unchecked("response")],
    ['if (c.env.a) return fetch("/")', unchecked("response")],
  ])("in Hono: %s", (first, expected) => {
    const code = `import { other } from "other"; const send = (c, data) => c.json(data);
      app.get("/users/me", (c) => { ${first}; return c.json({ name: "" }); });`;
    expect(run(hono(code))).toMatchObject(expected);
  });

  it("is followed in Fastify, and where a controller sets its own status", () => {
    const code = `const send = (reply, data) => reply.send(data); app.get("/users/me", (request, reply) => send(reply, { name: "" }));`;
    expect(run(fastify(code))).toMatchObject(CLEAN);
    const method = '@Get("me") me(@Res({ passthrough: true }) res) { res.status(202); return { name: "" }; }';
    expect(run(nest(`@Controller("users") class Users { ${method} }`))).toMatchObject(drifted("missing_in_code", "status"));
  });

  it("is drafted as one of the route's responses, with no status", () => {
    const { text, leftOut } = draftBlocks(checkoutWith(handler("if (req.query.a) return send(res, 1, 202)")), ["app.ts"], []);
    expect(leftOut).toEqual([]);
    expect(text).toContain('response: "{ name: string } | number"');
    expect(text).not.toContain("status:");
  });
});

it("follows a router into a function that another file hands it to", () => {
  const files = {
    ...hono('import { users } from "./users"; app.route("/users", users);'),
    "router.ts": 'import { Hono } from "hono"; export const users = new Hono();',
    "users.ts": 'import { users } from "./router"; import { addMe } from "./me"; addMe(users); export { users };',
    "me.ts": 'export function addMe(api) { return api.get("/me", (c) => c.json({ name: "" })); }',
  };
  expect(run(files)).toMatchObject(CLEAN);
  expect(run({ ...files, "users.ts": files["users.ts"].replace("addMe(users);", "") })).toMatchObject(unchecked("path"));
  expect(draftBlocks(checkoutWith(files), ["me.ts"], []).drafted.map(({ name }) => name)).toEqual([NAME]);
});

describe("an OpenAPI file beside the routes", () => {
  const schema = { type: "object", required: ["name"], properties: { name: { type: "string" } } };
  const get = { responses: { 200: { content: { "application/json": { schema } } } } };
  const file = (path, more = {}) => ({
    "openapi.json": JSON.stringify({ openapi: "3.1.0", paths: { [path]: { get } }, ...more }),
  });
  const served = (body) => express(`app.get("/users/me", (req, res) => res.json(${body}));`);

  it("does not vouch for what cannot be read from a route", () => {
    expect(run({ ...file("/users/me"), ...served('{ name: "" }') })).toMatchObject(CLEAN);
    expect(run({ ...file("/users/me"), ...served("req.user") })).toMatchObject(unchecked("response"));
  });

  it("is all there is to a server that makes its routes from it", () => {
    const manifest = { "package.json": '{ "dependencies": { "openapi-backend": "5" } }' };
    expect(run({ ...file("/users/me"), ...express(""), ...manifest })).toMatchObject(CLEAN);
    expect(run({ ...file("/users/me"), ...express("") }).unchecked).toEqual([NAME]);
  });

  it("has its paths under the base of its servers, or under the mount that the code shows", () => {
    expect(run(file("/me", { servers: [{ url: "https://example.test/users/" }] }))).toMatchObject(CLEAN);
    expect(run({ ...file("/me"), ...served('{ name: "" }') })).toMatchObject(CLEAN);
    expect(run(file("/me")).drift).toEqual([`missing_in_code ${NAME}`]);
    const elsewhere = file("/me", { servers: [{ url: "/people" }] });
    expect(run({ ...elsewhere, ...served('{ name: "" }') }).drift).toEqual([`missing_in_code ${NAME}`]);
  });

  it("keeps what it contradicts out of a draft", () => {
    const { drafted, leftOut } = draftBlocks(checkoutWith({ ...file("/users/me"), ...served("1") }), ["app.ts"], []);
    expect(drafted).toMatchObject([{ name: NAME, entry: { status: 200, response: undefined } }]);
    expect(leftOut).toMatchObject([{ name: `${NAME}: response` }]);
  });
});

it("reads a query in the functions that a handler gives its request to", () => {
  const endpoint = { ...ME, query: [{ name: "page", type: "string", optional: true }] };
  const reading = (name) =>
    run(
      express(
        `const pageOf = (request) => request.query.${name}; app.get("/users/me", (req, res) => res.json({ name: String(pageOf(req)) }));`,
      ),
      endpoint,
    );
  expect(reading("page")).toMatchObject(CLEAN);
  expect(reading("offset").drift).toEqual([`missing_in_code ${NAME}.page`, `extra_in_code ${NAME}.offset`]);
});

it.each([
  ['import { Users as V1 } from "./app"; @Module({ controllers: [V1] }) class App {}', CLEAN],
  ["@Module({ controllers: [Users] })\n/** This class has it all. */ class App {}", CLEAN],
  ["@Module({}) class App { static forRoot() { return { module: App, controllers: [Users] }; } } class Other {}", CLEAN],
  ["@Module({ controllers: [...found()] }) class App {}", CLEAN],
  ["@Module({ controllers: [/* Users */] }) class App {}", { unchecked: [NAME] }],
  ['import { Users } from "./app"; /** No controllers yet. */ @Module({}) class App {}', { unchecked: [NAME] }],
  ["@Module({ controllers: [Users] }) class Unused {} @Module({}) class App {}", { unchecked: [NAME] }],
])("a controller is served only through a module that is used: %s", (modules, expected) => {
  const controller = nest('@Controller("users") export class Users { @Get("me") me() { return { name: "" }; } }');
  expect(run({ ...controller, "main.ts": `${modules}\nNestFactory.create(App);` })).toMatchObject(expected);
});

describe("a request that class-validator checks", () => {
  const run = (field, type) => {
    const code = `import { IsOptional, IsString } from "class-validator"; import { Own } from "./own";
      class Dto { ${field} } @Controller("users") class Users { @Post() add(@Body() body: Dto) {} }`;
    const endpoints = [{ method: "POST", path: "/users", request: type }];
    return compare("openapi", block("api_surface", "api", { endpoints }), nest(code)).findings.drift.map(
      ({ message }) => message,
    );
  };

  it("is optional only where its validators and its type both say so", () => {
    expect(run("@IsOptional() @IsString() a?: string", "{ a?: string }")).toEqual([]);
    expect(run("@IsString() a: string", "{ a: string }")).toEqual([]);
    expect(run("@Own() @IsString() a?: string", "{ a?: string }")).toEqual([]);
    const lenient = "} new ValidationPipe({ skipMissingProperties: true }); {";
    expect(run(`@IsString() a?: string ${lenient}`, "{ a?: string }")).toEqual([]);
    expect(run("@IsString() a?: string", "{ a?: string }")).toEqual([
      "at a, it is optional in the intent, and its validators require it",
    ]);
    expect(run("@IsOptional() @IsString() a: string", "{ a: string }")).toEqual([expect.stringContaining("let it be absent")]);
  });
});
