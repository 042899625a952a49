import type { CallExpression, Node, PropertyDeclaration, Type } from "typescript6";
import { FACET_NAMES, type FacetName, type Facets, FORMATS, facetNamed, type Stated } from "../facets.ts";
import { alternativesOf, isPlain, lazily, literal, type Member, plain, type Shape, union } from "../shape.ts";
import { moduleOf } from "./module.ts";
import { calleeName, decoratorsOf, receiverOf, ts } from "./syntax.ts";
import type { Values } from "./values.ts";

// What a field's schema or its decorators say beyond its type.

/** Where a schema's type keeps the type of its data: Drizzle, zod, any Standard Schema such as valibot's, and TypeBox 0. */
const OUTPUTS = [["$inferSelect"], ["_output"], ["~standard", "types", "output"], ["static"]];
export const MAX_DEPTH = 12;

export function outputOf({ checker }: Values, schema: Type): Type | undefined {
  const step = (type: Type | undefined, key: string): Type | undefined => {
    const property = type?.getNonNullableType().getProperty(key);
    return property && checker.getTypeOfSymbol(property);
  };
  return OUTPUTS.map((way) => way.reduce(step, schema)).find(Boolean);
}

/** A field as the calls at `node` make it. */
export function asStated(values: Values, member: Member, node: Node): Member {
  const type = lazily(() => {
    const shape = refined(values, member, callsAt(values, node));
    // In `{ total: Number(text) }`, the call is no schema.
    return shape === member.type() || statedAt(values, node) ? shape : member.type();
  });
  return { ...member, type, stated: () => statedAt(values, node) ?? member.stated?.() };
}

const WHOLE = /^(?:(?:small|tiny|medium|big|Is)?(?:int|serial)|integer|u?int32)$/i;
const FRACTIONAL = /^(?:real|float|double(?:Precision)?|(?:Is)?number)$/i;
const MAY_ROUND = /^(?:multipleOf|step|safe|safeInteger|transform|pipe|refine|superRefine|custom|check)$/i;

/** A number may be whole, a text one of a list, and a column empty, though the type does not say so. */
function refined(values: Values, { type, optional }: Member, calls: readonly CallExpression[]): Shape {
  const shape = type();
  if (calls.length === 0) return shape;
  const find = (pattern: RegExp): CallExpression | undefined => calls.find((call) => pattern.test(calleeName(call)));
  const kind = find(WHOLE) ? "integer" : find(FRACTIONAL) && !find(MAY_ROUND) && "float";
  const listed = values.items(find(/^IsIn$/)?.arguments[0]).map((item) => values.text(item));
  const choices = listed.length > 0 && listed.every((each) => each !== undefined) && union(listed.map(literal));
  const before = alternativesOf(shape);
  const after = before.map((part) =>
    kind && isPlain(part, "number") ? plain(kind) : choices && isPlain(part, "string") ? choices : part,
  );
  const narrowed = after.every((part, index) => part === before[index]) ? shape : union(after);
  const isNullable = find(/Column$/)?.arguments.some((each) => values.constant(values.entries(each).get("nullable")) === true);
  const admitsNone = optional || before.some((part) => isPlain(part, "null") || isPlain(part, "undefined"));
  return isNullable && !admitsNone ? union([narrowed, plain("null")]) : narrowed;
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
  [/^(?:default|prefault)$/, "default"],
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

const hasValidator = (node: Node): boolean =>
  decoratorsOf(node).some((call) => /^(?:Is[A-Z]|Min|Max|Length)/.test(calleeName(call)));
const isDerived = ({ parent }: PropertyDeclaration): boolean =>
  parent.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword) === true;

/** To class-validator, `?` means nothing. A base class, a default or a decorator of the repository's own may have a say too. */
function mayBeAbsent(field: PropertyDeclaration, decorators: readonly string[]): boolean | undefined {
  if (field.initializer) return undefined;
  if (decorators.includes("IsOptional")) return true;
  const { imports } = moduleOf(field.getSourceFile());
  const isPlainRule = (name: string): boolean =>
    /^(?:class-validator|@nestjs\/swagger)$/.test(imports.get(name)?.from.text ?? "")
      ? !/^Validate(?:If)?$|^IsEmpty$/.test(name)
      : name === "Type";
  return !isDerived(field) && decorators.every(isPlainRule) ? false : undefined;
}

/** The format, the bounds and the default that a field or a parameter states. A plain interface has no way to state any. */
function statedAt(values: Values, node: Node): Stated | undefined {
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
  const isValidated = isSchema || hasValidator(node);
  // In a class that validates its other fields, one without a validator is held to nothing.
  const isAmongValidated = ts.isPropertyDeclaration(node) && !isDerived(node) && node.parent.members.some(hasValidator);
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
    silentOn:
      isValidated || isAmongValidated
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
