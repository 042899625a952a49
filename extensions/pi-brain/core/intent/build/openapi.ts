import type { JsonObject } from "../../yaml/rewrite.ts";
import { BUILT_MARK } from "../checkout.ts";
import { type Endpoint, type ErrorResponse, type Field, type Intent, pathParameters, routeOf, typesIn } from "../parts.ts";
import { phraseOf } from "../routes/statuses.ts";
import { formatJson, SchemaWriter } from "./json-schema.ts";
import { fromPage } from "./typescript.ts";

export const COMPONENTS = ["components", "schemas"];

export const hasBody = (type: string | undefined): type is string => type !== undefined && type !== "void";

export const statusOf = ({ status, response }: Endpoint): string => status ?? (response === "void" ? "204" : "200");

export const contentOf = (writer: SchemaWriter, type: string): JsonObject => ({
  "application/json": { schema: writer.type(type) },
});

export const requestOf = (writer: SchemaWriter, type: string): JsonObject => ({
  required: true,
  content: contentOf(writer, type),
});

export function responseOf(writer: SchemaWriter, reply: Endpoint | ErrorResponse): JsonObject {
  const { response } = reply;
  const description = "method" in reply ? "Success" : reply.description || (phraseOf(reply.status) ?? "Error");
  return { description, ...(hasBody(response) && { content: contentOf(writer, response) }) };
}

export function parameterOf(writer: SchemaWriter, place: "path" | "query", field: Field): JsonObject {
  const { name, optional, description } = field;
  return {
    name,
    in: place,
    required: !optional,
    ...(description && { description }),
    schema: writer.field({ ...field, description: "" }),
  };
}

/** `path` is the route as the document spells it, which may name its parameters otherwise. */
export function operationOf(writer: SchemaWriter, endpoint: Endpoint, path: string): JsonObject {
  const { description, origin, params, query = [], request } = endpoint;
  const names = pathParameters(path);
  const parameters = [
    ...params.map((param, index) => parameterOf(writer, "path", { ...param, name: names[index] ?? param.name })),
    ...query.map((param) => parameterOf(writer, "query", param)),
  ];
  return {
    "x-intent": fromPage(origin),
    ...(description && { description }),
    ...(parameters.length > 0 && { parameters }),
    ...(hasBody(request) && { requestBody: requestOf(writer, request) }),
    responses: {
      [statusOf(endpoint)]: responseOf(writer, endpoint),
      ...Object.fromEntries(endpoint.errors.map((error) => [error.status, responseOf(writer, error)])),
    },
  };
}

export function buildOpenApi(intent: Intent): string {
  const writer = new SchemaWriter(intent, COMPONENTS);
  const paths = [...Map.groupBy(intent.endpoints, ({ path }) => routeOf(path)).values()].map((endpoints) => {
    const path = endpoints[0]?.path ?? "";
    return [path, Object.fromEntries(endpoints.map((endpoint) => [endpoint.method, operationOf(writer, endpoint, path)]))];
  });
  return formatJson({
    openapi: "3.1.0",
    info: { title: intent.scope, version: "1", description: BUILT_MARK },
    paths: Object.fromEntries(paths),
    components: { schemas: writer.definitions(writer.reachedFrom(intent.endpoints.flatMap(typesIn))) },
  });
}
