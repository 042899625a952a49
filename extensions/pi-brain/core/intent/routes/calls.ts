import type { CallExpression, Node, SourceFile } from "typescript6";
import { escapeRegExp } from "../../text.ts";
import { isTest } from "../checkout.ts";
import type { Program } from "../typescript/program.ts";
import {
  bare,
  calleeName,
  descendantsOf,
  dottedName,
  isFunction,
  loopAround,
  nameOf,
  receiverOf,
  ts,
} from "../typescript/syntax.ts";
import { type Declaration, exchangeOf, passesOn } from "./exchange.ts";
import { joinUrl, type Route, type Step, UNKNOWN } from "./route.ts";
import { METHODS, packageBehind, type Router, Routers } from "./routers.ts";

export type Framework = "express" | "hono" | "fastify";

export const frameworkIn = (text: string): Framework | undefined =>
  (["hono", "fastify", "express"] as const).find((name) => new RegExp(`(?:from|require\\()\\s*["']@?${name}["'/]`).test(text));

interface Declared extends Omit<Declaration, "method"> {
  router: Router;
  methods: string[];
  paths: string[];
  call: CallExpression;
  step: Step;
}

const callsIn = (source: SourceFile): CallExpression[] => descendantsOf(source).filter(ts.isCallExpression);

/** The routes that Express, Hono and Fastify declare by calls such as `app.get("/users/:id", handler)`. */
export function routesByCall(program: Program, sources: readonly SourceFile[], usual: Framework): Route[] {
  const routers = new Routers(program);
  const calls = sources.flatMap(callsIn);
  const declared = calls.flatMap((call) =>
    /^(?:use|route|register|openapi|on)$/.test(calleeName(call)) || METHODS.test(calleeName(call))
      ? inEachTurn(program, call, () => {
          routers.read(call);
          return declaredBy(program, routers, call, frameworkIn(call.getSourceFile().text) ?? usual);
        })
      : [],
  );
  // A function may pass the router that it was given on to another.
  const passed = new Set<Node>();
  for (let fresh = true; fresh; ) {
    const parameters = new Set(
      [...declared.map(({ router }) => router.node), ...routers.parents].filter(
        (node) => ts.isParameter(node) && !passed.has(node),
      ),
    );
    const names = new Set([...parameters].map(({ parent }) => nameOf(parent) || nameOf(parent.parent)).filter(Boolean));
    // A file that only hands its router on need not name the framework.
    const callers = program
      .sources(
        names.size > 0
          ? program.project
              .pathsMatching(new RegExp(`\\b(?:${[...names].map(escapeRegExp).join("|")})\\(`))
              .filter((path) => !isTest(path))
          : [],
      )
      .filter((source) => !sources.includes(source))
      .flatMap(callsIn)
      .filter((call) => names.has(calleeName(call)));
    for (const call of parameters.size > 0 ? [...calls, ...callers] : [])
      if (call.arguments.length > 0 && (!receiverOf(call) || names.has(calleeName(call))))
        routers.readArguments(call, (node) => parameters.has(node));
    for (const node of parameters) passed.add(node);
    fresh = parameters.size > 0;
  }

  const hasApp = calls.some(
    (call) =>
      !receiverOf(call) &&
      calleeName(call) !== "Router" &&
      packageBehind(call.expression) === "express" &&
      call.arguments.length === 0,
  );
  return declared.flatMap(({ router, methods, paths, call, step, ...declaration }) =>
    routers.ways(router).flatMap(({ root, prefix, steps }) => {
      const isLoose = (ts.isCallExpression(root) || ts.isNewExpression(root)) && calleeName(root) === "Router";
      const isWhole = (ts.isCallExpression(root) || ts.isNewExpression(root)) && !isLoose;
      const place = program.project.placeOf(call.expression) ?? { path: "", line: 1 };
      const doubt = isLoose && hasApp ? "no `use` that can be followed mounts its router" : undefined;
      return methods.flatMap((method) =>
        paths.map((path) => ({
          ...place,
          node: call,
          method,
          url: joinUrl(isWhole ? "" : UNKNOWN, prefix, path),
          doubt,
          turn:
            declaration.framework === "fastify"
              ? undefined
              : {
                  server: root,
                  steps: [...steps, step],
                  pattern: `${prefix}/${path}`,
                  mayWildcardBeEmpty: declaration.framework === "hono",
                  passesOn: () => passesOn(program, declaration),
                },
          read: () => exchangeOf(program, { ...declaration, method }),
        })),
      );
    }),
  );
}

/** Reads a call once for each item of the list that a loop around it goes through, if that list is written out. */
function inEachTurn<Item>({ values }: Program, call: CallExpression, read: () => Item[]): Item[] {
  const { variable, list } = loopAround(call) ?? {};
  if (!variable || !list || !ts.isArrayLiteralExpression(values.of(list))) return read();
  const found = values.items(list).flatMap((item) => {
    values.bound.set(variable, item);
    return read();
  });
  values.bound.delete(variable);
  return found;
}

function declaredBy(program: Program, routers: Routers, call: CallExpression, framework: Framework): Declared[] {
  const { values } = program;
  const [receiver, name] = [receiverOf(call), calleeName(call)];
  if (!receiver || name === "use" || name === "register") return [];
  const texts = (node: Node | undefined): string[] => values.items(node).map((each) => values.text(each) ?? UNKNOWN);
  const common = (): Pick<Declared, "router" | "call" | "step" | "framework"> => ({
    router: routers.of(receiver),
    call,
    step: routers.step(call),
    framework,
  });

  // Fastify's `route({ method, url })`, and `openapi(createRoute({ method, path }))` of @hono/zod-openapi.
  if (name === "route" || name === "openapi") {
    const given = call.arguments[0] && values.of(call.arguments[0]);
    const options = values.entries(given && ts.isCallExpression(given) ? given.arguments[0] : given);
    if (!options.has("method")) return [];
    const methods = texts(options.get("method")).map((method) => method.toLowerCase());
    const handlers = name === "route" ? values.items(options.get("handler")) : call.arguments.slice(1, 2);
    return [{ ...common(), methods, paths: texts(options.get("url") ?? options.get("path")), handlers, options }];
  }
  if (name === "on" && (framework !== "hono" || !texts(call.arguments[1])[0]?.startsWith("/"))) return [];
  const methods = name === "on" ? texts(call.arguments[0]).map((method) => method.toLowerCase()) : [name];
  const [first, ...rest] = call.arguments.slice(name === "on" ? 1 : 0);
  // Most calls of `get` and `delete` are a map's or a query's, and asking the checker about those would load all that they use.
  if (!first || (rest.length === 0 && !isChained(receiver))) return [];

  const paths = texts(first);
  const hasPath = paths[0] !== UNKNOWN || (rest.length > 0 && !isFunction(values.of(first)) && !isChained(receiver));
  const handlers = (hasPath ? rest : [first, ...rest]).flatMap((each) =>
    values.items(ts.isSpreadElement(each) ? each.expression : each),
  );
  const options = new Map(framework === "fastify" ? values.entries(handlers[0]) : []);
  const handler = options.get("handler") ?? handlers.at(-1);
  if (!handler || (!hasPath && !isChained(receiver))) return [];

  // `cache.get("/key", fallback)` and `client.post("/users", body)` look much the same.
  const found = common();
  const origin = packageBehind(found.router.node);
  const isRouter = origin !== undefined && /^@?(?:express|hono|fastify)(?:\/|$)/.test(origin);
  const isOwn = !program.project.dependencies().has(origin ?? "") && paths.every((path) => path.startsWith("/") || !hasPath);
  const isNamedSo = /(?:app|router|server|fastify)$/i.test(dottedName(receiver).join("."));
  const mayHandle = (value: Node): boolean =>
    isFunction(value) || (ts.isCallExpression(value) && (isNamedSo || frameworkIn(call.getSourceFile().text) !== undefined));
  const isServer =
    found.router.node.kind !== ts.SyntaxKind.Parameter || !/^(?:req|res|reply|c\b|ctx|context)/.test(nameOf(found.router.node));
  if (!isServer || !(isRouter || (isOwn && mayHandle(values.of(handler))))) return [];
  return [
    {
      ...found,
      methods,
      paths: hasPath ? paths : inheritedPaths(program, receiver),
      handlers: options.has("handler") ? [handler] : handlers,
      options,
    },
  ];
}

/** Whether a call goes on from another that gave a path, as in `router.route("/a").get(…).post(…)`. */
function isChained(receiver: Node): boolean {
  const call = bare(receiver);
  return (
    ts.isCallExpression(call) && (METHODS.test(calleeName(call)) || (calleeName(call) === "route" && call.arguments.length === 1))
  );
}

function inheritedPaths(program: Program, receiver: Node | undefined): string[] {
  const call = receiver && bare(receiver);
  if (!call || !ts.isCallExpression(call) || !METHODS.test(calleeName(call))) return [""];
  const path = program.values.text(call.arguments[0]);
  return path === undefined ? inheritedPaths(program, receiverOf(call)) : [path];
}
