import type { Node, Type } from "typescript6";
import type { Json, JsonObject } from "../../yaml/rewrite.ts";
import { Document } from "../drift/document.ts";
import { type Member, named, objectOf, type Shape, unwrap } from "../shape.ts";
import type { TypeReader } from "./reader.ts";
import { asStated, MAX_DEPTH, outputOf } from "./stated.ts";
import { descendantsOf, nameOf, ts } from "./syntax.ts";
import type { Values } from "./values.ts";

interface Reading {
  reader: TypeReader;
  values: Values;
}

/** The data that a schema or a table describes, if the expression or the variable is one. */
export function schemaShape(reading: Reading, node: Node): Shape | undefined {
  const shape = dataOf(reading, node);
  // Under its variable's name it can be drafted as a model, which has room for its bounds.
  const variable = shape && ts.isIdentifier(node) ? reading.values.declarationOf(node) : undefined;
  const isShared = variable && ts.isVariableDeclaration(variable) && ts.isSourceFile(variable.parent.parent.parent);
  return shape && isShared ? { ...named(nameOf(variable), [], () => shape), declaration: variable } : shape;
}

function dataOf({ reader, values }: Reading, node: Node): Shape | undefined {
  const type = values.checker.getTypeAtLocation(node);
  const output = outputOf(values, type);
  if (output) return withFieldsOf(values, reader.inferred(output), node);
  const keywords = ["type", "anyOf", "allOf", "$ref"].filter((key) => type.getProperty(key));
  const json = keywords.length > 0 ? jsonOf(values, type, 0) : undefined;
  const isSchema = typeof json === "object" && json !== null && keywords.some((key) => key in json);
  return isSchema ? withFieldsOf(values, new Document("", JSON.stringify(json)).shapeOf(json), node) : undefined;
}

/** JSON Schema that is written as an object, or built by TypeBox 1, whose types spell it out. */
function jsonOf(values: Values, type: Type, depth: number): Json | undefined {
  const { checker } = values;
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  if (depth > MAX_DEPTH || !(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return undefined;
  const properties = checker.getPropertiesOfType(type);
  if (checker.isTupleType(type))
    return properties
      .filter(({ name }) => /^\d+$/.test(name))
      .map((item) => jsonOf(values, checker.getTypeOfSymbol(item), depth + 1) ?? {});
  // zod's schemas have a `type` too, and all of zod behind it.
  const isValidator = type.getProperty("~standard") !== undefined;
  if (checker.isArrayType(type) || type.getCallSignatures().length > 0 || type.isClass() || isValidator) return undefined;
  const entries = properties.flatMap((property) => {
    const node = property.valueDeclaration;
    const value = (node && literalJson(values, node, depth)) ?? jsonOf(values, checker.getTypeOfSymbol(property), depth + 1);
    // Unlike TypeScript's, a schema's `number` is one that need not be whole.
    return value === undefined
      ? []
      : [[property.name, property.name === "type" && value === "number" ? "float" : value] as const];
  });
  return Object.fromEntries(entries) satisfies JsonObject;
}

/** Without `as const`, the types of an object's constants and lists no longer say what they hold. */
function literalJson(values: Values, node: Node, depth: number): Json | undefined {
  const value = values.of(node);
  if (!ts.isArrayLiteralExpression(value)) return values.constant(value);
  return values
    .items(value)
    .map((item) => values.constant(item) ?? jsonOf(values, values.checker.getTypeAtLocation(item), depth + 1) ?? null);
}

/** Ties the fields of a schema's data to the lines of the schema, which also say what their types cannot. */
export function withFieldsOf(values: Values, shape: Shape, schema: Node): Shape {
  const object = unwrap(shape);
  if (object.is !== "object") return shape;
  const isTable = values.checker.getTypeAtLocation(schema).getProperty("$inferSelect") !== undefined;
  const lines = descendantsOf(values.of(schema), (node) => !ts.isObjectLiteralElement(node)).filter(ts.isObjectLiteralElement);
  const members = [...object.members.values()].map((member): Member => {
    const node = lines.find((line) => nameOf(line) === member.name) ?? member.node;
    if (!node || !ts.isObjectLiteralElement(node)) return { ...member, isColumn: isTable };
    return asStated(values, { ...member, node, isColumn: isTable }, node);
  });
  return { ...object, ...objectOf(members) };
}
