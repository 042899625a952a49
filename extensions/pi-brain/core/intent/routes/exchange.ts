import type { FunctionLikeDeclaration, Node } from "typescript6";
import { type Member, objectOf, type Shape, unresolved, unwrap } from "../shape.ts";
import { dataShape } from "../typescript/declared.ts";
import type { Program } from "../typescript/program.ts";
import { schemaShape } from "../typescript/schemas.ts";
import { calleeName, isFunction, receiverOf, ts } from "../typescript/syntax.ts";
import { InputReader } from "./inputs.ts";
import { errorsIn, repliesOf } from "./replies.ts";
import { type Exchange, NO_BODY, type Reply } from "./route.ts";
import { parametersOf, type Use, usesOf } from "./uses.ts";

/** What a call says about its route. */
export interface Declaration {
  framework: "express" | "hono" | "fastify";
  method: string;
  /** Its middleware, then its handler. */
  handlers: Node[];
  /** Fastify's options, or those of `createRoute`. */
  options: Map<string, Node>;
}

const RESULTS = { express: "ignored", fastify: "data", hono: "answer" } as const;

type Inputs = Partial<Pick<Exchange, "params" | "query" | "request">>;

/** What the frameworks and their validators call each part of a request. */
const INPUTS: readonly [RegExp, keyof Inputs][] = [
  [/body|^json$|^form$/i, "request"],
  [/query/i, "query"],
  [/param/i, "params"],
];
const inputNamed = (name: string): keyof Inputs | undefined => INPUTS.find(([pattern]) => pattern.test(name))?.[1];

/** A schema that a route declares comes first, since the framework holds requests and answers to it. The handler tells the rest. */
export function exchangeOf(program: Program, { framework, method, handlers, options }: Declaration): Exchange {
  const { values } = program;
  const last = handlers.at(-1);
  const own = last && functionBehind(program, last);
  const taken = own && new InputReader(program);
  const [first, second] = own ? parametersOf(own) : [];
  const isHono = framework === "hono";
  const unknown = unresolved("its handler is not a function that can be found");

  const schema = values.entries(options.get("schema") ?? options.get("request"));
  const middleware = [
    ...handlers.slice(0, -1),
    ...["preHandler", "preValidation", "middleware"].flatMap((key) => values.items(options.get(key))),
  ];
  const inputs: Inputs = Object.assign(
    {},
    ...middleware.map((each) => validatedBy(program, each, method)),
    inputsIn(program, schema),
  );
  const documented = [...values.entries(schema.get("response") ?? options.get("responses"))].map(
    ([status, body]): Reply => ({
      status: /^\d+$/.test(status) ? Number(status) : undefined,
      isFailure: /^[45d]/.test(status),
      get body() {
        return bodyOf(program, body);
      },
    }),
  );
  const sent = own
    ? repliesOf(program, own, isHono ? first : second, RESULTS[framework], 200)
    : [{ status: undefined, body: unknown }];
  const thrown = (own ? errorsIn(program, own) : []).map((status) => ({ status, body: unresolved("it is thrown") }));
  // A schema does not set the status. Where the handler's are all known, a success that it never sends is none.
  const isSent = ({ status }: Reply): boolean =>
    status === undefined || status >= 400 || sent.some((reply) => (reply.status ?? status) === status);
  const declared = documented.filter(isSent);
  const validated = (part: string): Shape | undefined =>
    own && new RegExp(`\\.valid\\(\\s*["'](?:${part})`).test(own.getText())
      ? unresolved("its validator cannot be found")
      : undefined;
  const hasSuccess = declared.some(({ status = 400 }) => status < 400);
  const undeclared = [...sent, ...thrown].filter(
    ({ status }) => !declared.some((reply) => reply.status === status) && !(hasSuccess && status === undefined),
  );
  return {
    params: inputs.params ?? taken?.parameters(first, isHono ? ["req", "param"] : ["params"]) ?? unknown,
    query: inputs.query ?? validated("query") ?? taken?.parameters(first, isHono ? ["req", "query"] : ["query"]) ?? unknown,
    request: inputs.request ?? validated("json|form") ?? taken?.body(first, isHono ? ["req", "json"] : ["body"]) ?? unknown,
    replies: [...declared, ...undeclared],
    furtherErrors: () =>
      [...middleware, ...handlers.slice(-1)].flatMap((each) => errorsIn(program, functionBehind(program, each) ?? each, 1)),
  };
}

/** Whether a route may leave a request to the next one: its handler is middleware, or uses `next` for more than errors. */
export function passesOn(program: Program, { framework, handlers }: Omit<Declaration, "method">): boolean {
  const functions = handlers.map((each) => functionBehind(program, each));
  const own = functions.at(-1);
  // What cannot reach the response is a callback that some middleware takes.
  if (!own || (framework === "express" && parametersOf(own).length < 2)) return true;
  if (functions.some((each) => each && /\bnext\([^;]*["']router?["']/.test(each.getText()))) return true;
  const isForErrors = ({ node }: Use): boolean => {
    const { parent } = node;
    if (!ts.isCallExpression(parent)) return false;
    return parent.expression === node ? parent.arguments.length > 0 : /^(?:catch|on)$/.test(calleeName(parent));
  };
  return !usesOf(program, parametersOf(own)[framework === "hono" ? 1 : 2]).every(isForErrors);
}

/** A handler, through wrappers such as `catchAsync(…)` and `bind`. */
function functionBehind(program: Program, expression: Node, depth = 0): FunctionLikeDeclaration | undefined {
  const node = program.values.of(expression);
  if (isFunction(node)) return node.body && node;
  const inner =
    ts.isCallExpression(node) && depth < 5 && (calleeName(node) === "bind" ? receiverOf(node) : node.arguments.at(-1));
  return inner ? functionBehind(program, inner, depth + 1) : undefined;
}

/** The data that a schema describes, wherever OpenAPI's `content` or a helper has put it. */
function bodyOf(program: Program, node: Node, depth = 0): Shape {
  const { values, checker } = program;
  const entries = values.entries(node);
  const value = values.of(node);
  const inner = entries.get("content") ?? [...entries].find(([key]) => key.includes("/"))?.[1] ?? entries.get("schema");
  const own = entries.has("content") ? undefined : schemaShape(program, node);
  if (own) return own;
  const wrapped =
    inner ??
    (ts.isCallExpression(value) && checker.getTypeAtLocation(value).getProperty("content") ? value.arguments[0] : undefined);
  if (wrapped && depth < 5) return bodyOf(program, wrapped, depth + 1);
  if (entries.size === 1 && program.values.text(entries.get("description")) !== undefined) return NO_BODY;

  // Fastify also takes an object's properties alone.
  const members = [...entries].flatMap(([name, each]): Member[] => {
    const shape = schemaShape(program, each);
    return shape ? [{ name, optional: true, type: () => shape }] : [];
  });
  return members.length > 0 && members.length === entries.size
    ? objectOf(members)
    : unresolved(`its schema cannot be read${program.cause}`);
}

function inputsIn(program: Program, schemas: Map<string, Node>): Inputs {
  return Object.fromEntries(
    [...schemas].flatMap(([key, node]) => (inputNamed(key) ? [[inputNamed(key), bodyOf(program, node)]] : [])),
  );
}

/** What middleware such as `zValidator("json", schema)`, `validateBody(schema)` or `validate({ body })` lets through. */
function validatedBy(program: Program, middleware: Node, method: string): Inputs {
  const { values } = program;
  const call = values.of(middleware);
  if (!ts.isCallExpression(call)) return {};
  const part = call.arguments.map((each) => inputNamed(values.text(each) ?? "")).find(Boolean) ?? inputNamed(calleeName(call));
  const dto = /valid/i.test(calleeName(call))
    ? call.arguments.map((each) => values.of(each)).find(ts.isClassDeclaration)
    : undefined;
  const shape = dto ? dataShape(program, dto) : call.arguments.map((each) => schemaShape(program, each)).find(Boolean);
  if (part && (shape || /valid/i.test(calleeName(call))))
    return { [part]: shape ?? unresolved(`its schema cannot be read${program.cause}`) };
  if (!shape) return inputsIn(program, values.entries(call.arguments[0]));

  const object = unwrap(shape);
  const members = object.is === "object" ? [...object.members.values()] : [];
  const isWhole = members.length > 0 && members.every(({ name }) => /^(?:body|query|params|headers|cookies)$/.test(name));
  if (isWhole)
    return Object.fromEntries(members.flatMap(({ name, type }) => (inputNamed(name) ? [[inputNamed(name), type()]] : [])));
  return /^p/.test(method) ? { request: shape } : {};
}
