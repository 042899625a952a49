import { escapeRegExp } from "../../text.ts";
import { isTest } from "../checkout.ts";
import { Comparer, type Difference } from "../compare.ts";
import { areReordered } from "../names.ts";
import { type Endpoint, type Field, pathParameters, routeOf } from "../parts.ts";
import { findServer, type Server } from "../routes/find.ts";
import { precedes, shadowOver } from "../routes/order.ts";
import { doubtfulIn, type Exchange, knownUrl, type Reply, type Route, successesOf, UNKNOWN } from "../routes/route.ts";
import { isPlain, type Member, objectOf, type Shape, spell, union, unwrap, without } from "../shape.ts";
import { IntentTypes } from "../typescript/intent-types.ts";
import type { Program } from "../typescript/program.ts";
import { ALIKE_IN_CODE } from "./finder.ts";
import { Findings, type Notes, preferring, type Subject } from "./findings.ts";

const BY_HAND = "a route changes together with its handler";

/** JSON has no dates, so a date and its text are the same on the wire. */
const ON_THE_WIRE = { ...ALIKE_IN_CODE, string: ["date", "Date"], Date: ["date", "string"] };

/** Whether a route could be an endpoint, if its unknown parts came to the right text. */
function mayServe({ url }: Route, { path }: Endpoint): boolean {
  const pattern = escapeRegExp(routeOf(url)).replaceAll(`/${UNKNOWN}`, "(?:/.*)?").replaceAll(UNKNOWN, ".*");
  return url.includes(UNKNOWN) && new RegExp(`^${pattern}$`).test(routeOf(path));
}

/** Holds the routes that the code declares to the endpoints. `undefined` if it has no framework whose routes can be read. */
export function routesDrift(subject: Subject): Findings | undefined {
  const server = findServer(subject.checkout);
  if (!server) return undefined;
  const findings = new Findings();
  const judge = new RouteJudge(subject, server.program);
  for (const endpoint of subject.intent.endpoints) {
    findings.compared++;
    const candidates = server.routes.filter(({ method }) => method === endpoint.method || method === "all" || method === UNKNOWN);
    const exact = candidates.filter(({ url }) => routeOf(knownUrl(url)) === routeOf(knownUrl(endpoint.path)));
    const [route] = preferring(
      exact.length > 0
        ? exact
        : candidates.filter((each) => mayServe(each, endpoint)).sort((a, b) => b.url.length - a.url.length),
      ({ path }) => subject.areaOf(endpoint.origin.path)?.covers(path) ?? true,
      ({ doubt }) => !doubt,
      // Of two routes for one URL, the server answers with the first that does not pass the request on.
      (each) => !exact.some((other) => (other.turn?.passesOn() ? false : precedes(other, each))),
      (each) => exact.length < 2 || !each.turn?.passesOn(),
      ({ method }) => method === endpoint.method,
    );
    const shadow = route && exact.length > 0 ? shadowOver(route, server.routes) : undefined;
    const notes = findings.about(endpoint, route);
    const doubt = server.fault ?? route?.doubt;
    if (doubt) notes.unchecked(null, doubt);
    else if (!route && server.routes.length === 0) notes.unchecked(null, "the code declares no route in a form that can be read");
    else if (!route) notes.drift("missing_in_code", null, `the code has no such route${nearMiss(server, endpoint)}`, BY_HAND);
    else if (shadow?.isCertain)
      notes.drift("missing_in_code", "path", `the earlier route ${shadow.text} answers in its place`, BY_HAND);
    else if (shadow) notes.unchecked("path", `${shadow.text} may answer in its place`);
    else if (exact.length > 0) judge.compare(endpoint, route, notes);
    else
      notes.unchecked(
        "path",
        `the route is ${route.url.replaceAll(UNKNOWN, "…")}, where … is known only when the server runs. Leave that part out of the block's path`,
      );
  }
  findings.missingPackages = server.program.missing;
  return findings;
}

function doubtAbout({ body }: Reply): string | undefined {
  const shape = unwrap(body);
  return shape.is === "unresolved" ? shape.why : undefined;
}

function nearMiss({ routes }: Server, { method, path }: Endpoint): string {
  const ours = routeOf(path);
  const near = routes.find((route) => {
    const theirs = routeOf(knownUrl(route.url));
    return route.method === method && theirs.length > 1 && ours.length > 1 && (theirs.endsWith(ours) || ours.endsWith(theirs));
  });
  return near ? `, though it has ${knownUrl(near.url)} at ${near.path}:${near.line}` : "";
}

class RouteJudge {
  readonly #types: IntentTypes;
  /** What goes over the wire is compared field by field, whatever its types are called. */
  readonly #requests: Comparer;
  readonly #responses = new Comparer({ modelOf: () => undefined, alike: ON_THE_WIRE, ignoresFacets: true });

  constructor(subject: Subject, { project }: Program) {
    this.#types = new IntentTypes(subject.intent);
    const isValidated = project.pathsMatching(/\bskip(?:Missing|Undefined)Properties\s*:\s*true/).every(isTest);
    this.#requests = new Comparer({ modelOf: () => undefined, alike: ON_THE_WIRE, isValidated });
  }

  compare(endpoint: Endpoint, route: Route, notes: Notes): void {
    const exchange = route.read();
    const report = (differences: Difference[]): void => {
      for (const difference of differences) notes.difference(difference, () => BY_HAND);
    };
    if (areReordered(pathParameters(endpoint.path), pathParameters(route.url)))
      notes.drift("type_mismatch", "path", `its parameters are in another order: the route is ${knownUrl(route.url)}`, BY_HAND);
    report(this.#params(endpoint, route, exchange));
    if (endpoint.query) report(this.#query(endpoint.query, exchange));
    if (endpoint.request) report(this.#body(this.#requests, "request", endpoint.request, exchange.request));

    this.#success(endpoint, exchange, notes);
    for (const { status, response } of endpoint.errors) {
      const replies = exchange.replies.filter((reply) => String(reply.status) === status);
      if (replies.length === 0 && !exchange.furtherErrors().includes(Number(status)))
        notes.unchecked(`error ${status}`, "neither the handler nor what it calls is seen to answer with it");
      else if (response && replies.length === 0) notes.unchecked(`error ${status}`, "its body is made outside the handler");
      else if (response) report(this.#body(this.#responses, `error ${status}`, response, union(replies.map(({ body }) => body))));
    }
  }

  #success({ status, response }: Endpoint, exchange: Exchange, notes: Notes): void {
    const successes = successesOf(exchange);
    const doubtful = doubtfulIn(exchange.replies);
    const stated = exchange.replies.filter((reply) => String(reply.status) === status);
    const others = [...new Set(successes.map((reply) => reply.status))].filter((each) => each && String(each) !== status);
    const answers = `the intent says ${status}, and the route`;
    if (status && stated.length === 0 && (doubtful.length === 0 || others.length > 0))
      notes.drift("missing_in_code", "status", `${answers} answers ${others.join(", ") || "only with errors"}`, BY_HAND);
    else if (status && stated.length === 0)
      notes.unchecked("status", doubtful.map(doubtAbout).find(Boolean) ?? "the code computes it");
    else if (status?.startsWith("2") && others.length > 0)
      notes.drift("extra_in_code", "status", `${answers} also answers ${others.join(", ")}`, BY_HAND);
    if (!response) return;

    const meant = stated.length > 0 ? stated : successes;
    const differences = this.#body(this.#responses, "response", response, union(meant.map(({ body }) => body)));
    for (const difference of differences) notes.difference(difference, () => BY_HAND);
    // An answer whose status is computed may be an error, so a body of its own is no drift, and no match either.
    const further = doubtful.find(
      (reply) => !meant.includes(reply) && this.#body(this.#responses, "response", response, reply.body).length > 0,
    );
    if (further && differences.length === 0)
      notes.unchecked("response", doubtAbout(further) ?? `it also answers ${spell(further.body)}, with a computed status`);
  }

  /** A path's parameters are text until the code says more, so one without a type there is not compared. */
  #params({ params }: Endpoint, { url }: Route, exchange: Exchange): Difference[] {
    const names = pathParameters(url);
    const typed = params.some(({ type }) => type) ? unwrap(exchange.params) : undefined;
    return params.flatMap((param, index): Difference[] => {
      const have = param.type && typed?.is === "object" ? typed.members.get(names[index] ?? "") : undefined;
      const other =
        have || !param.type || typed?.is !== "object"
          ? undefined
          : [...typed.members.values()].find(({ name }) => !names.includes(name));
      if (other)
        return [
          {
            kind: "missing_in_code",
            want: this.#types.memberOf(param),
            describe: () => `the handler takes ${other.name}, which the route's path lacks`,
          },
        ];
      return have
        ? this.#requests.member(this.#types.memberOf(param), {
            ...have,
            optional: false,
            type: () => without(have.type(), "undefined"),
          })
        : [];
    });
  }

  #query(fields: readonly Field[], exchange: Exchange): Difference[] {
    const have = unwrap(exchange.query);
    const want = objectOf(fields.map((field) => this.#types.memberOf(field)));
    if (have.is === "object")
      return this.#requests.fields(
        want,
        have.index && have.members.size === 0 ? { ...have, gap: "its type takes any name" } : have,
      );
    return [
      {
        kind: "unchecked",
        want: { name: "query", optional: false, type: () => want },
        why: have.is === "unresolved" ? have.why : "its type is no list of names",
      },
    ];
  }

  #body(comparer: Comparer, name: string, type: string, have: Shape): Difference[] {
    const member = (shape: Shape): Member[] =>
      isPlain(unwrap(shape), "void") ? [] : [{ name, optional: false, type: () => shape }];
    const want = member(this.#types.shapeOf(type));
    const unknown = unwrap(have);
    if (unknown.is === "unresolved" && want.length === 0) return [{ kind: "unchecked", have: member(have)[0], why: unknown.why }];
    return comparer.fields(objectOf(want), objectOf(member(withoutRepeats(have))));
  }
}

/** A handler that ends in two places with no body has no body. */
const withoutRepeats = (shape: Shape): Shape => (shape.is === "union" ? union([...new Set(shape.of)]) : shape);
