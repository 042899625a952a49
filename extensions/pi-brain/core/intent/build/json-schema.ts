import type { JsonObject } from "../../yaml/rewrite.ts";
import { BUILT_MARK } from "../checkout.ts";
import { referencesIn } from "../declared-type.ts";
import { NO_SCHEMA } from "../drift/document.ts";
import { withFacets } from "../facets.ts";
import { type DataModel, type Field, type Intent, modelFinder, typesIn } from "../parts.ts";
import { alternativesOf, isPlain, type Member, type ObjectShape, type Shape, spell, unwrap } from "../shape.ts";
import { IntentTypes } from "../typescript/intent-types.ts";
import { fromPage } from "./typescript.ts";

const PLAIN: ReadonlyMap<string, JsonObject> = new Map<string, JsonObject>([
  ...["string", "number", "integer", "boolean", "null", "object"].map((type): [string, JsonObject] => [type, { type }]),
  ...["unknown", "any"].map((name): [string, JsonObject] => [name, {}]),
  ["Date", { type: "string", format: "date-time" }],
]);

/** A model's key among the definitions. OpenAPI allows only ASCII there. */
export const schemaKey = (name: string): string =>
  name.replace(/[^\w]/gu, (character) => `-${character.codePointAt(0)?.toString(16)}`);

export const formatJson = (document: JsonObject): string => `${JSON.stringify(document, null, 2)}\n`;

/** Writes models and types as JSON Schema 2020-12, which is also the dialect of OpenAPI 3.1. */
export class SchemaWriter {
  readonly findModel: (name: string) => DataModel | undefined;
  readonly #types: IntentTypes;
  readonly #pointer: string;

  /** `holder` is the way to the definitions in the document, such as `["$defs"]`. */
  constructor(intent: Intent, holder: readonly string[]) {
    this.findModel = modelFinder(intent.models);
    this.#types = new IntentTypes(intent);
    this.#pointer = ["#", ...holder, ""].join("/");
  }

  type(type: string): JsonObject {
    return this.#shape(this.#types.shapeOf(type || "string"));
  }

  field(field: Field): JsonObject {
    return this.#member(this.#types.memberOf(field));
  }

  model({ name, description, origin, fields, values }: DataModel): JsonObject {
    return {
      $comment: fromPage(origin),
      title: name,
      ...(description && { description }),
      ...(values ? this.type(values) : objectSchema(fields.map((field) => ({ ...field, schema: this.field(field) })))),
    };
  }

  definitions(models: readonly DataModel[]): JsonObject {
    return Object.fromEntries(models.map((model) => [schemaKey(model.name), this.model(model)]));
  }

  /** The models that these types refer to, and those that they refer to in turn. */
  reachedFrom(types: readonly string[]): DataModel[] {
    const modelsIn = (type: string): DataModel[] => referencesIn(type).flatMap(({ name }) => this.findModel(name) ?? []);
    const reached = new Set(types.flatMap(modelsIn));
    for (const holder of reached) for (const model of typesIn(holder).flatMap(modelsIn)) reached.add(model);
    return [...reached];
  }

  #member({ type, stated, description }: Member): JsonObject {
    return { ...withFacets(this.#shape(type()), stated?.()?.values ?? {}), ...(description && { description }) };
  }

  #shape(shape: Shape): JsonObject {
    switch (shape.is) {
      case "named":
        if (shape.model) return { $ref: this.#pointer + schemaKey(shape.model) };
        return unwrap(shape).is === "unresolved" ? { $comment: `${NO_SCHEMA} ${spell(shape)}` } : this.#shape(shape.target());
      case "literal":
        return { type: typeof shape.value, enum: [shape.value] };
      case "list":
        return { type: "array", items: this.#shape(shape.item) };
      case "tuple": {
        const prefixItems = shape.items.map((item) => this.#shape(item));
        return {
          type: "array",
          ...(prefixItems.length > 0 && { prefixItems }),
          minItems: prefixItems.length,
          maxItems: prefixItems.length,
        };
      }
      case "union":
        return this.#union(
          shape.of
            .flatMap((part) => (part.is === "named" && part.model ? part : alternativesOf(part)))
            .filter((part) => !isPlain(part, "undefined")),
        );
      case "object":
        return this.#object(shape);
      default:
        return (shape.is === "plain" && PLAIN.get(shape.name)) || { $comment: `${NO_SCHEMA} ${spell(shape)}` };
    }
  }

  #union(parts: readonly Shape[]): JsonObject {
    const literals = Map.groupBy(
      parts.flatMap((part) => (part.is === "literal" ? [part.value] : [])),
      (value) => typeof value,
    );
    const options = [
      ...[...literals].map(([type, values]) => ({
        type,
        ...((type !== "boolean" || new Set(values).size === 1) && { enum: [...new Set(values)] }),
      })),
      ...parts.filter((part) => part.is !== "literal").map((part) => this.#shape(part)),
    ];
    return options.length > 1 ? { anyOf: options } : (options[0] ?? { not: {} });
  }

  #object({ members, index, gap }: ObjectShape): JsonObject {
    if (gap) return { $comment: `${NO_SCHEMA} a type that builds on another` };
    const properties = [...members.values()].map((member) => ({ ...member, schema: this.#member(member) }));
    return { ...objectSchema(properties), ...(index && { additionalProperties: this.#shape(index) }) };
  }
}

function objectSchema(properties: readonly { name: string; optional: boolean; schema: JsonObject }[]): JsonObject {
  const required = properties.filter(({ optional }) => !optional).map(({ name }) => name);
  return {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export function buildSchema(intent: Intent): string {
  return formatJson({
    $schema: "https://json-schema.org/draft/2020-12/schema",
    $comment: BUILT_MARK,
    $defs: new SchemaWriter(intent, ["$defs"]).definitions(intent.models),
  });
}
