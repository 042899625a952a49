import { isJsonObject, type JsonObject } from "../../yaml/rewrite.ts";
import { COMPONENTS, contentOf, hasBody, operationOf, parameterOf, requestOf, responseOf, statusOf } from "../build/openapi.ts";
import { isBuilt } from "../checkout.ts";
import type { Mismatch } from "../compare.ts";
import { type Endpoint, type Field, pathParameters, routeOf, typesIn } from "../parts.ts";
import { lazily, type Member, objectOf, type Shape } from "../shape.ts";
import { listAt, objectAt, openMap, put, readDocuments } from "./document.ts";
import { Findings, type Fix, type Notes, preferring, type Subject } from "./findings.ts";
import { routesDrift } from "./routes.ts";
import { SchemaJudge } from "./schemas.ts";

/** Packages that make a server's routes from its OpenAPI file, so that the code declares none of them. */
const ROUTES_FROM_FILE =
  /"(?:express-openapi(?:-validator)?|openapi-backend|fastify-openapi-glue|exegesis(?:-express)?|oas3-tools|@oas-tools\/core)"/;

/** An endpoint, and the operation that a document has for it. */
interface Match {
  judge: SchemaJudge;
  endpoint: Endpoint;
  path: string;
  item: JsonObject;
  operation: JsonObject;
  notes: Notes;
}

/** Holds the code's routes and the repository's OpenAPI files to the endpoints. Drift in either counts. */
export function openApiDrift(subject: Subject): Findings {
  const { endpoints } = subject.intent;
  if (endpoints.length === 0) return new Findings();
  const served = subject.onlyFile ? undefined : routesDrift(subject);
  const unserved = new Set(
    [...(served?.drift ?? []), ...(served?.unchecked ?? [])].flatMap(({ name, field }) => (field === null ? name : [])),
  );
  const documented = documentDrift(subject, ({ name }) => served !== undefined && !unserved.has(name));
  const isRoutedByFile = (): boolean =>
    unserved.size === endpoints.length &&
    subject.checkout.paths.some(
      (path) => /(?:^|\/)package\.json$/.test(path) && ROUTES_FROM_FILE.test(subject.checkout.read(path) ?? ""),
    );
  if (documented && served && !isRoutedByFile()) documented.add(served);
  const findings = documented ?? served ?? new Findings();
  for (const endpoint of documented || served ? [] : endpoints)
    findings
      .about(endpoint)
      .unchecked(null, "the repository has no OpenAPI 3 file of its own, and no routes of Express, Hono, Fastify or NestJS");
  return findings;
}

/** Holds the OpenAPI 3 files that people wrote to the endpoints, and to the models that those name. `undefined` if there is none. */
function documentDrift(
  { intent, checkout, areaOf, onlyFile }: Subject,
  isServed: (endpoint: Endpoint) => boolean,
): Findings | undefined {
  const findings = new Findings();
  const { documents, faults } = readDocuments(
    checkout,
    (_path, text) =>
      /(?:^|[\s{,\uFEFF])["']?openapi["']?\s*:\s*["']?3\./.test(text) && (onlyFile !== undefined || !isBuilt(text)),
  );
  const all = documents.filter(({ root }) => root.openapi).map((document) => new SchemaJudge(intent, document, COMPONENTS));
  const judges = preferring(all, ({ document }) => !/(?:^|\/)(?:tests?|__tests__|fixtures|examples?)\//.test(document.path));
  const routes = new Map(
    judges.map((judge) => [
      judge,
      new Map(Object.keys(objectAt(judge.document.root, "paths") ?? {}).map((path) => [routeOf(path), path])),
    ]),
  );
  const typesUsed = new Map(judges.map((judge): [SchemaJudge, string[]] => [judge, []]));
  const [unreadable] = faults;
  if (judges.length === 0 && !unreadable) return undefined;

  for (const endpoint of intent.endpoints) {
    findings.compared++;
    const pathIn = (judge: SchemaJudge): string => {
      const known = routes.get(judge) ?? new Map<string, string>();
      const own = withoutBase(endpoint.path, judge.document.root, known, isServed(endpoint));
      return known.get(routeOf(own)) ?? intent.endpoints.find((other) => routeOf(other.path) === routeOf(own))?.path ?? own;
    };
    const itemIn = (judge: SchemaJudge): JsonObject | undefined =>
      objectAt(objectAt(judge.document.root, "paths"), pathIn(judge));
    const [judge] = preferring(
      judges,
      ({ document }) => areaOf(endpoint.origin.path)?.covers(document.path) ?? true,
      (each) => objectAt(each.document.follow(itemIn(each)), endpoint.method) !== undefined,
      (each) => itemIn(each) !== undefined,
    );
    const item = judge?.document.follow(itemIn(judge));
    const operation = judge?.document.follow(objectAt(item, endpoint.method));
    const path = judge ? pathIn(judge) : "";
    if (judge && item && operation) {
      const match = {
        judge,
        endpoint,
        path,
        item,
        operation,
        notes: findings.about(endpoint, judge.document.placeOf(operation)),
      };
      for (const compare of [compareParameters, compareRequest, compareResponse, compareErrors]) compare(match);
      typesUsed.get(judge)?.push(...typesIn(endpoint));
    } else if (judge && itemIn(judge) && (!item || item[endpoint.method])) {
      findings.about(endpoint, judge.document.placeOf(itemIn(judge) ?? {})).unchecked(null, "it is defined in another file");
    } else if (unreadable) {
      findings.about(endpoint, { path: unreadable.path, line: unreadable.line }).unchecked(null, unreadable.why);
    } else if (judge) {
      const { document, writer } = judge;
      const add = (): void =>
        void put(item ?? openMap(openMap(document.root, "paths"), path), endpoint.method, operationOf(writer, endpoint, path));
      findings
        .about(endpoint, document.placeOf(item ?? document.root, "paths"))
        .drift("missing_in_code", null, `${document.path} has no such operation`, judge.fix(typesIn(endpoint), add));
    }
  }
  for (const [judge, types] of typesUsed) compareModels(judge, types, findings);
  return findings;
}

/**
 * An endpoint's path as a document spells it: less the base that its `servers` give all paths.
 * Where the code serves the whole path, a document that names no base may be that of a router which is mounted under one.
 */
function withoutBase(path: string, root: JsonObject, known: ReadonlyMap<string, string>, isServed: boolean): string {
  const stated = listAt(root, "servers").map((server) =>
    isJsonObject(server) ? String(server.url).replace(/^(?:[^/]*\/\/)?[^/]*|\/$/g, "") : "",
  );
  const prefixes = Array.from(path.matchAll(/(?<=.)\//g), ({ index }) => path.slice(0, index));
  const isUnused = (prefix: string): boolean => ![...known.keys()].some((each) => `${each}/`.startsWith(`${prefix}/`));
  const mounts = isServed && !stated.some(Boolean) ? prefixes.filter((prefix) => !prefix.includes("{") && isUnused(prefix)) : [];
  const within = (bases: readonly string[]): string[] =>
    bases.filter((base) => base && `${path}/`.startsWith(`${base}/`)).map((base) => path.slice(base.length) || "/");
  return [path, ...within([...stated, ...mounts])].find((each) => known.has(routeOf(each))) ?? within(stated)[0] ?? path;
}

/** A model that the document spells out in place, under no name, was compared where it is used. */
function compareModels(judge: SchemaJudge, types: readonly string[], findings: Findings): void {
  for (const model of judge.writer.reachedFrom(types)) {
    const schema = judge.find(model);
    if (schema) judge.judge(model, schema, findings);
    else if (judge.refersTo(model))
      findings.about(model).drift(
        "missing_in_code",
        null,
        `${judge.document.path} refers to it, and does not define it`,
        judge.fix([model.name], () => {}),
      );
  }
}

function compareParameters({ judge, endpoint, path, item, operation, notes }: Match): void {
  const { document, writer } = judge;
  const listed = [item, operation].flatMap((holder) =>
    listAt(holder, "parameters").map((entry) => ({ holder, entry, parameter: document.follow(entry) })),
  );
  const names = pathParameters(path);
  const stated: Record<"path" | "query", Field[] | undefined> = {
    path: endpoint.params.map((param, index) => ({ ...param, name: names[index] ?? param.name })),
    query: endpoint.query,
  };
  for (const place of ["path", "query"] as const) {
    const fields = stated[place];
    if (!fields) continue;
    const present = new Map(
      listed.flatMap(({ parameter, ...rest }) =>
        parameter?.in === place ? [[String(parameter.name), { ...rest, parameter }] as const] : [],
      ),
    );
    const members = [...present].map(([name, { parameter }]) => ({
      name,
      optional: place === "query" && parameter.required !== true,
      type: (): Shape => document.shapeOf(parameter.schema),
      stated: () => document.statedIn(parameter.schema),
    }));
    const have = {
      ...objectOf(members),
      gap: listed.some(({ parameter }) => !parameter) ? "a parameter is defined in another file" : undefined,
    };
    const want = objectOf(
      fields.map((field) => ({
        name: field.name,
        optional: field.optional,
        type: lazily(() =>
          field.type ? judge.shapeOf(field.type, field) : (have.members.get(field.name)?.type() ?? judge.shapeOf("string")),
        ),
        stated: () => ({ values: field.facets }),
      })),
    );

    const fixOf = ({ kind, want: wanted, have: had }: Mismatch): Fix => {
      const field = fields.find(({ name }) => name === wanted?.name);
      const found = had && present.get(had.name);
      return judge.fix(field?.type ? [field.type] : [], () => {
        if (!found)
          operation.parameters = [...listAt(operation, "parameters"), ...(field ? [parameterOf(writer, place, field)] : [])];
        else if (!field) found.holder.parameters = listAt(found.holder, "parameters").filter((entry) => entry !== found.entry);
        else if (kind === "type_mismatch") judge.retype(found.parameter, "schema", writer.field({ ...field, description: "" }));
        else found.parameter.required = !field.optional;
      });
    };
    for (const difference of judge.comparer.fields(want, have)) {
      const found = present.get(difference.have?.name ?? "");
      notes.difference(difference, fixOf, found && document.placeOf(found.parameter));
    }
  }
}

function compareRequest(match: Match): void {
  const { judge, endpoint, operation } = match;
  const { request } = endpoint;
  if (request === undefined) return;
  compareBody(match, "request", request, operation.requestBody, () => {
    if (hasBody(request)) operation.requestBody = requestOf(judge.writer, request);
    else delete operation.requestBody;
  });
}

function compareResponse(match: Match): void {
  const { judge, endpoint, operation, notes } = match;
  if (endpoint.response === undefined && endpoint.status === undefined) return;
  const responses = objectAt(operation, "responses") ?? {};
  const success = Object.keys(responses).find((code) => code.startsWith("2"));
  const status = endpoint.status ?? success ?? statusOf(endpoint);
  const write = (): void => void put(openMap(operation, "responses"), status, responseOf(judge.writer, endpoint));
  const types = endpoint.response ? [endpoint.response] : [];
  if (!responses[status])
    notes.drift(
      "missing_in_code",
      "status",
      `the intent says ${status}, and the operation has ${Object.keys(responses).join(", ") || "no response"}`,
      judge.fix(types, write),
    );
  else if (endpoint.response !== undefined) compareBody(match, "response", endpoint.response, responses[status], write);
}

function compareErrors(match: Match): void {
  const { judge, endpoint, operation, notes } = match;
  for (const error of endpoint.errors) {
    const { status, response } = error;
    const found = objectAt(operation, "responses")?.[status];
    const write = (): void => void put(openMap(operation, "responses"), status, responseOf(judge.writer, error));
    if (!found)
      notes.drift(
        "missing_in_code",
        `error ${status}`,
        "the operation has no such response",
        judge.fix(response ? [response] : [], write),
      );
    else if (response) compareBody(match, `error ${status}`, response, found, write);
  }
}

/** `write` puts the intended body in the place of one that is absent or unwanted. */
function compareBody(
  { judge, notes }: Match,
  name: string,
  type: string,
  value: JsonObject[string] | undefined,
  write: () => void,
): void {
  const { document, writer, comparer } = judge;
  const body = document.follow(value);
  if (isJsonObject(value) && !body) return void notes.unchecked(name, "it is defined in another file");
  const content = objectAt(body, "content") ?? {};
  const media = objectAt(content, preferring(Object.keys(content), (key) => /json/i.test(key))[0] ?? "");
  const members = (shape: Shape | undefined): Member[] => (shape ? [{ name, optional: false, type: () => shape }] : []);
  const want = objectOf(members(hasBody(type) ? judge.shapeOf(type) : undefined));
  const mend = ({ kind }: Mismatch): Fix =>
    judge.fix([type], () => {
      if (media && kind === "type_mismatch") judge.retype(media, "schema", writer.type(type));
      else if (body && kind === "missing_in_code") body.content = contentOf(writer, type);
      else write();
    });
  for (const difference of comparer.fields(want, objectOf(members(media && document.shapeOf(media.schema)))))
    notes.difference(difference, mend, media && document.placeOf(media, "schema"));
}
