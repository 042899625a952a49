import type { CallExpression, Node, PropertyDeclaration, Type } from "typescript6";
import type { Json, JsonObject } from "../../yaml/rewrite.ts";
import { Document } from "../drift/document.ts";
import { FACET_NAMES, type FacetName, type Facets, FORMATS, facetNamed, type Stated } from "../facets.ts";
import { alternativesOf, isPlain, lazily, type Member, objectOf, plain, type Shape, union, unwrap } from "../shape.ts";
import { moduleOf } from "./module.ts";
import type { TypeReader } from "./reader.ts";
import { calleeName, decoratorsOf, descendantsOf, nameOf, receiverOf, ts } from "./syntax.ts";
import type { Values } from "./values.ts";

/** Where a schema's type keeps the type of its data: Drizzle, zod, any Standard Schema such as valibot's, and TypeBox 0. */
const OUTPUTS = [["$inferSelect"], ["_output"], ["~standard", "types", "output"], ["static"]];
const MAX_DEPTH = 12;

interface Reading {
  reader: TypeReader;
  values: Values;
}

function outputOf({ checker }: Values, schema: Type): Type | undefined {
  const step = (type: Type | undefined, key: string): Type | undefined => {
    const property = type?.getNonNullableType().getProperty(key);
    return property && checker.getTypeOfSymbol(property);
  };
  return OUTPUTS.map((way) => way.reduce(step, schema)).find(Boolean);
}

/** The data that a schema or a table describes, if the expression or the variable is one. */
export function schemaShape({ reader, values }: Reading, node: Node): Shape | undefined {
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
    return value === undefined ? [] : [[property.name, value] as const];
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
    const type = lazily(() => withNumberKind(member.type(), callsAt(values, node).map(calleeName)));
    return { ...member, node, type, isColumn: isTable, stated: () => statedAt(values, node) ?? member.stated?.() };
  });
  return { ...object, ...objectOf(members) };
}

function withNumberKind(shape: Shape, calls: readonly string[]): Shape {
  const has = (pattern: RegExp): boolean => calls.some((name) => pattern.test(name));
  const kind = has(/^(?:(?:small|tiny|medium|big)?(?:int|serial)|integer)$/i)
    ? "integer"
    : has(/^(?:real|float|double(?:Precision)?)$/) && "float";
  const parts = alternativesOf(shape);
  return kind && parts.some((part) => isPlain(part, "number"))
    ? union(parts.map((part) => (isPlain(part, "number") ? plain(kind) : part)))
    : shape;
}

/** Calls whose arguments are the same field's schema and its checks, as in `optional(pipe(string(), email()))`. */
const WRAPPERS = /^(?:optional|exactOptional|nullable|nullish|pipe|check|array)$/i;

/** The calls that make up a field, the outermost first: its decorators, or the chain of its schema. */
function callsAt(values: Values, node: Node, depth = 0): CallExpression[] {
  if (ts.isPropertyDeclaration(node) || ts.isParameter(node)) return decoratorsOf(node);
  const call = values.of(node);
  if (!ts.isCallExpression(call) || depth > MAX_DEPTH) return [];
  const inner = [receiverOf(call), ...(WRAPPERS.test(calleeName(call)) ? call.arguments : [])];
  return [call, ...inner.flatMap((each) => (each ? callsAt(values, each, depth + 1) : []))];
}

/** By the name of a call in zod, valibot, Drizzle or class-validator, the facet that each of its arguments states. */
const ARGUMENTS: readonly [RegExp, ...(FacetName | undefined)[]][] = [
  [/^(?:min|gte|minLength|minValue|ArrayMinSize)$/i, "min"],
  [/^(?:max|lte|maxLength|maxValue|ArrayMaxSize)$/i, "max"],
  [/^Length$/, "min", "max"],
  [/^(?:default|prefault|DefaultValuePipe)$/, "default"],
  [/^(?:optional|nullish)$/, undefined, "default"],
];
const IMPLIED: Readonly<Record<string, Facets>> = {
  nonempty: { min: "1" },
  nonEmpty: { min: "1" },
  ArrayNotEmpty: { min: "1" },
  nonnegative: { min: "0" },
  datetime: { format: "date-time" },
};
const CUSTOM_CHECK =
  /^(?:refine|superRefine|custom|regex|Matches|Validate|positive|negative|gt|lt|IsPositive|IsNotEmpty|\$default(?:Fn)?)$/;

function facetsOfCall(values: Values, call: CallExpression): Facets {
  const name = calleeName(call);
  const text = (node: Node | undefined): string | undefined => values.constant(node)?.toString();
  const format = FORMATS.get(name.replace(/^Is|v\d$/g, "").toLowerCase());
  const [, ...positions] = ARGUMENTS.find(([pattern]) => pattern.test(name)) ?? [];
  // The options of TypeBox's builders, of a column, and of NestJS's `@ApiProperty`.
  const options = /^object$/i.test(name) ? [] : call.arguments.flatMap((argument) => [...values.entries(argument)]);
  const entries = [
    ...Object.entries(Object.hasOwn(IMPLIED, name) ? (IMPLIED[name] ?? {}) : {}),
    ["format", format],
    ...(name === "length" ? ["min", "max"].map((facet) => [facet, text(call.arguments[0])]) : []),
    ...positions.map((facet, index) => [facet, text(call.arguments[index])]),
    ...options.map(([key, value]) => [key === "length" ? "max" : facetNamed(key), text(value)]),
  ];
  return Object.fromEntries(entries.filter(([facet, value]) => facet && value !== undefined));
}

/** To class-validator, `?` means nothing. A base class, a default or a decorator of the repository's own may have a say too. */
function mayBeAbsent(field: PropertyDeclaration, decorators: readonly string[]): boolean | undefined {
  if (field.initializer) return undefined;
  if (decorators.includes("IsOptional")) return true;
  const { imports } = moduleOf(field.getSourceFile());
  const isPlainRule = (name: string): boolean =>
    /^(?:class-validator|@nestjs\/swagger)$/.test(imports.get(name)?.from.text ?? "")
      ? !/^Validate(?:If)?$|^IsEmpty$/.test(name)
      : name === "Type";
  const isDerived = field.parent.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  return !isDerived && decorators.every(isPlainRule) ? false : undefined;
}

/** The format, the bounds and the default that a field or a parameter states. A plain interface has no way to state any. */
export function statedAt(values: Values, node: Node): Stated | undefined {
  const calls = callsAt(values, node);
  const names = calls.map(calleeName);
  const isDeclared = ts.isPropertyDeclaration(node) || ts.isParameter(node);
  const builder = isDeclared || !calls[0] ? undefined : values.checker.getTypeAtLocation(calls[0]);
  const isSchema =
    builder !== undefined &&
    (outputOf(values, builder) !== undefined || calls.some((call) => receiverOf(call)?.getText() === "Type"));
  const isColumn = builder?.getProperty("$defaultFn") !== undefined;
  if (!isDeclared && !isSchema && !isColumn) return undefined;

  // Within a list, bounds are those of its items.
  const list = names.findIndex((name) => /^array$/i.test(name));
  const facets = calls.map((call, index) => {
    const { format, ...others } = facetsOfCall(values, call);
    return { ...(format && { format }), ...((list === -1 || index <= list) && others) };
  });
  const initial = isDeclared ? values.constant(node.initializer) : undefined;
  const isValidated = isSchema || names.some((name) => /^(?:Is[A-Z]|Min|Max|Length)/.test(name));
  const custom = names.find((name) => CUSTOM_CHECK.test(name));
  const isComputed =
    (isDeclared && node.initializer) ||
    names.some(
      (name, index) =>
        ARGUMENTS.some(([pattern, facet]) => facet && pattern.test(name)) && Object.keys(facets[index] ?? {}).length === 0,
    );
  return {
    values: Object.assign({}, ...facets.reverse(), initial !== undefined && { default: String(initial) }),
    mayBeAbsent: isValidated && ts.isPropertyDeclaration(node) ? mayBeAbsent(node, names) : undefined,
    silentOn: isValidated
      ? []
      : FACET_NAMES.filter(
          (name) => name !== "default" || (isDeclared && !("body" in node.parent || ts.isClassLike(node.parent))),
        ),
    doubt: custom
      ? `\`${custom}\` may enforce it`
      : isComputed && initial === undefined
        ? "a value in its place is computed"
        : undefined,
  };
}
