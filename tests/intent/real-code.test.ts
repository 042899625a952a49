import { describe, expect, it } from "vitest";
import { draftBlocks } from "../../extensions/pi-brain/core/intent/draft/blocks.ts";
import { TARGETS } from "../../extensions/pi-brain/core/intent/targets.ts";
import { block, checkoutWith, compare, fields, intentOf, model } from "./support.ts";

const CLEAN = { drift: [], unchecked: [] };
const USER = [
  block("data_model", "user", {
    fields: [
      { name: "id", type: "integer" },
      { name: "email", type: "email" },
      { name: "bio", type: "string", optional: true },
      { name: "role", enum: ["reader", "admin"], default: "reader" },
    ],
  }),
];

const FORMS = {
  zod: [
    "src/user.ts",
    `import { z } from "zod";
export const userSchema = z.object({
  id: z.number().int(),
  email: z.string().email(),
  bio: z.string().optional(),
  role: z.enum(["reader", "admin"]).default("reader"),
});`,
    ["z.number().int()", "z.string()"],
    [".optional()", ""],
  ],
  Drizzle: [
    "src/db.ts",
    `import { integer, pgTable, text } from "drizzle-orm/pg-core";
export const users = pgTable("users", {
  id: integer().primaryKey(),
  email: text().notNull(),
  bio: text(),
  role: text({ enum: ["reader", "admin"] }).notNull().default("reader"),
});`,
    ["integer().primaryKey()", "text().primaryKey()"],
    ["bio: text()", "bio: text().notNull()"],
  ],
  TypeBox: [
    "src/user.ts",
    `import { Type } from "typebox";
export const UserSchema = Type.Object({
  id: Type.Integer(),
  email: Type.String({ format: "email" }),
  bio: Type.Optional(Type.String()),
  role: Type.Union([Type.Literal("reader"), Type.Literal("admin")], { default: "reader" }),
});`,
    ["Type.Integer()", "Type.String()"],
    ["Type.Optional(Type.String())", "Type.String()"],
  ],
  Prisma: [
    "prisma/schema.prisma",
    `// The people
model User {
  id    Int     @id @default(autoincrement())
  email String  @unique // not "bio"
  bio   String?
  role  Role    @default(reader)
  posts Post[]
  @@map("users")
}
model Post { id Int @id }
enum Role {
  reader
  admin @map("ADMIN")
}`,
    ["Int     @id", "Float @id"],
    ["String?", "String"],
  ],
};

describe.each(Object.entries(FORMS))("a model in %s", (_, [path, code, retyped, required]) => {
  const run = (text) => compare("types", USER, { node_modules: true, [path]: text });

  it("is found and compared, and never patched", () => {
    expect(run(code)).toMatchObject(CLEAN);
    const changed = code
      .replace(...retyped)
      .replace(...required)
      .replace(/(default\W+)reader/, "$1admin");
    const { findings, drift, patch } = run(changed);
    expect(drift).toEqual(["type_mismatch User.id", "optional_mismatch User.bio", "type_mismatch User.role"]);
    expect(findings.drift.map(({ line }) => line)).toEqual([3, 5, 6]);
    expect(Object.values(patch().files)).toEqual([true, changed]);
  });

  it("is drafted as blocks that it has no drift from", () => {
    const { text, leftOut } = draftBlocks(checkoutWith({ node_modules: true, [path]: code }), [path], []);
    expect(text).toMatch(/intent:data_model:User\n.*name: id, type: integer.*default: reader/s);
    expect(leftOut).toEqual([]);
  });
});

it("says which dependency is not installed, and neither passes nor patches the model", () => {
  const files = { "package.json": '{ "dependencies": { "zod": "4" } }', "src/user.ts": FORMS.zod[1] };
  const { findings, patch } = compare("types", USER, files);
  expect(findings).toMatchObject({
    drift: [],
    unchecked: [{ message: expect.stringContaining("zod not installed") }],
    missingPackages: ["zod"],
  });
  expect(patch().files).toEqual(files);
});

describe("built output", () => {
  const BLOCKS = [
    model("Cart", { items: "Item[]" }),
    model("Item", { sku: "string" }),
    block("api_surface", "api", {
      functions: [{ name: "total", returns: "number" }],
      endpoints: [{ method: "GET", path: "/carts" }],
    }),
  ];
  const built = Object.fromEntries(Object.values(TARGETS).map(({ file, build }) => [`src/${file}`, build(intentOf(BLOCKS))]));

  it("stands in for nothing, and hides no namesake", () => {
    const files = {
      ...built,
      "dist/cart.d.ts": "export interface Cart { items: Item[] }",
      "src/item.ts": "interface Item { code: 1 }\nexport {}",
    };
    const models = ["missing_in_code Cart", "missing_in_code Item.sku", "extra_in_code Item.code"];
    expect(compare("types", BLOCKS, files).drift).toEqual([...models, "missing_in_code total"]);
    expect(compare("schema", BLOCKS, files).drift).toEqual(models);
    expect(compare("openapi", BLOCKS, files).unchecked).toEqual(["GET /carts"]);
  });

  it("is the code's own type once the code imports it", () => {
    const own = 'import type { Cart } from "./generated";\nexport const total = () => ({} as Cart).items.length;';
    expect(compare("types", BLOCKS, { ...built, "src/total.ts": own })).toMatchObject(CLEAN);
  });
});

const ENDPOINT = {
  method: "POST",
  path: "/api/carts/{id}/items",
  query: fields({ "note?": "string" }),
  request: "Item",
  response: "{ item: Item; at: date }",
  status: 201,
  errors: [{ status: 404 }],
};
const API = [model("Item", { sku: "string" }), block("api_surface", "api", { endpoints: [ENDPOINT] })];

const SERVERS = {
  Express: {
    "app.ts": `import express from "express"; import { all } from "./routes";
      const app = express();
      for (const { path, router } of all) app.use("/api" + path, router);`,
    "routes.ts": `import { Router } from "express"; import { z } from "zod";
      const item = z.object({ sku: z.string() });
      const safely = (handler: any) => handler;
      const add = safely(async (req, res) => {
        if (!req.query.note) return res.status(404).json({ error: "None" });
        res.status(201).json({ item: item.parse(req.body), at: new Date() });
      });
      const router = Router();
      router.route("/:cartId/items").get((req, res) => res.end()).post(add);
      export const all = [{ path: "/carts", router }];`,
  },
  Hono: {
    "app.ts": `import { Hono } from "hono"; import { carts } from "./routes";
      export default new Hono().basePath("/api").route("/carts", carts);`,
    "routes.ts": `import { Hono } from "hono"; import { z } from "zod"; import { zValidator } from "@hono/zod-validator";
      const item = z.object({ sku: z.string() });
      export const carts = new Hono().post("/:id{[0-9]+}/items", zValidator("json", item), (c) => {
        if (!c.req.query("note")) return c.notFound();
        return c.json({ item: item.parse({}), at: new Date() }, 201);
      });`,
  },
  Fastify: {
    "app.ts": `import Fastify from "fastify"; import carts from "./routes";
      Fastify().register(carts, { prefix: "/api/carts" });`,
    "routes.ts": `import type { FastifyInstance } from "fastify";
      const body = { type: "object", required: ["sku"], properties: { sku: { type: "string" } } };
      export default async function (server: FastifyInstance) {
        server.post("/:id/items", { schema: { body } }, async (request, reply) => {
          const { note } = request.query;
          if (!note) return reply.code(404).send();
          reply.code(201);
          return { item: { sku: "a" }, at: new Date() };
        });
      }`,
  },
  NestJS: {
    "app.ts": `import { NestFactory } from "@nestjs/core";
      (await NestFactory.create({})).setGlobalPrefix("/api");`,
    "routes.ts": `import { Body, Controller, HttpCode, NotFoundException, Post, Query } from "@nestjs/common";
      class Dto { sku!: string }
      class Carts { find(): void { throw new NotFoundException(); } }
      @Controller("carts")
      export class CartsController {
        constructor(private carts: Carts) {}
        @Post(":id/items") @HttpCode(201)
        async add(@Body() item: Dto, @Query("note") note?: string) { this.carts.find(); return { item, at: new Date() }; }
      }`,
  },
};

describe.each(Object.entries(SERVERS))("a route of %s", (_, files) => {
  const changed = (from, to) => ({
    node_modules: true,
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)])),
  });
  const NAME = "POST /api/carts/{id}/items";

  it("is found under its prefixes, compared, and drafted", () => {
    expect(compare("openapi", API, changed("", ""))).toMatchObject(CLEAN);
    const { text } = draftBlocks(checkoutWith(changed("", "")), ["routes.ts"], []);
    expect(text).toMatch(/method: POST\n +path: "\/api\/carts\/\{\w+\}\/items".*name: note.*request: .*at: date.*status: 201/s);
  });

  it.each([
    ['"/api', '"/v2', [`missing_in_code ${NAME}`]],
    ["201", "200", [`missing_in_code ${NAME}.status`]],
    ["note", "remark", [`missing_in_code ${NAME}.note`, `extra_in_code ${NAME}.remark`]],
    ["at: new Date()", "at: 1", [`type_mismatch ${NAME}.response`]],
    ["sku", "code", [`type_mismatch ${NAME}.request`, `type_mismatch ${NAME}.response`]],
  ])("has drifted when %s becomes %s", (from, to, drift) => {
    expect(compare("openapi", API, changed(from, to))).toMatchObject({ drift, unchecked: [] });
  });
});

it("does not pass a route whose body has no type, whose prefix is computed, or whose router is not mounted", () => {
  const unchecked = (app, path = "/api/carts") =>
    compare("openapi", block("api_surface", "api", { endpoints: [{ method: "POST", path, request: "string" }] }), {
      "app.js": `const express = require("express"); const app = express(); const router = express.Router();
        router.post("/carts", (req, res) => res.json(save(req.body))); ${app}`,
    }).findings.unchecked.map(({ message }) => message);
  expect(unchecked('app.use("/api", router)')).toEqual(["the handler gives the body no type"]);
  expect(unchecked("app.use(process.env.PREFIX, router)")).toEqual([expect.stringContaining("only when the server runs")]);
  expect(unchecked("", "/carts")).toEqual([expect.stringContaining("mounts its router")]);
});

it("follows controllers that are classes, and takes a route's status from what its handler sends", () => {
  const drift = (code) =>
    compare("openapi", block("api_surface", "api", { endpoints: [{ method: "GET", path: "/api/carts", status: 200 }] }), {
      "app.ts": code,
    });
  const classes = `import express, { Router } from "express";
    class Carts { path = "/carts"; router = Router(); constructor() { this.router.get(this.path, this.list); } list = (req, res) => res.json([]); }
    export function serve(all: { router: Router }[]) { const app = express(); all.forEach((each) => app.use("/api", each.router)); }`;
  expect(drift(classes)).toMatchObject(CLEAN);
  expect(drift(classes.replace("res.json([])", "{ let code = 200; res.status(code).json([]) }")).unchecked).toEqual([
    "GET /api/carts.status",
  ]);
  expect(drift(classes.replace('"/carts"', 'this.path + "/carts"')).drift).toEqual([]);
  const schema = `import Fastify from "fastify";
    Fastify().get("/api/carts", { schema: { response: { 200: { type: "string" } } } }, (request, reply) => reply.code(202).send(""));`;
  expect(drift(schema).drift).toEqual(["missing_in_code GET /api/carts.status"]);
});
