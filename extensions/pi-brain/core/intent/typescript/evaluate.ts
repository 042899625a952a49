import type { Node, ParamPattern, TSType, TSTypeAnnotation, TSTypeParameterInstantiation } from "oxc-parser";
import { clip, oneLine } from "../../text.ts";
import {
  type FunctionShape,
  lazily,
  literal,
  type Member,
  type ObjectShape,
  objectOf,
  plain,
  type Shape,
  union,
  unresolved,
  unwrap,
} from "../shape.ts";
import { builtIn, indexInto, intersect, keysOf } from "./operators.ts";
import { dottedName, isPublic, keyName, literalValue, type Source, textOf } from "./syntax.ts";

/** Where a type is written, and what names mean there. */
export interface Scope {
  source: Source;
  /** `undefined` for a name that is neither declared nor imported. `from` is the module of an `import("…")` type. */
  type(name: string[], args: Shape[], from?: string): Shape | undefined;
  /** What `typeof name` is. */
  value(name: string[]): Shape | undefined;
}

/** Anything with parameters and a result. */
export interface Callable {
  params: ParamPattern[];
  returnType?: TSTypeAnnotation | null;
}

export function evaluate(node: TSType, scope: Scope): Shape {
  const inner = (part: TSType): Shape => evaluate(part, scope);
  const shape = ((): Shape | undefined => {
    switch (node.type) {
      case "TSTypeReference":
        return reference(node.typeName, node.typeArguments, scope);
      case "TSImportType":
        return scope.type(
          node.qualifier ? dottedName(node.qualifier) : ["default"],
          node.typeArguments?.params.map(inner) ?? [],
          node.source.value,
        );
      case "TSLiteralType": {
        const value = literalValue(node.literal);
        return value === undefined ? undefined : literal(value);
      }
      case "TSArrayType":
        return { is: "list", item: inner(node.elementType) };
      case "TSTupleType": {
        const items = node.elementTypes.map((item) =>
          item.type === "TSNamedTupleMember" && !item.optional ? item.elementType : item,
        );
        return items.every((item) => item.type !== "TSRestType" && item.type !== "TSOptionalType")
          ? { is: "tuple", items: items.map(inner) }
          : undefined;
      }
      case "TSUnionType":
        return union(node.types.map(inner));
      case "TSIntersectionType":
        return intersect(node.types.map(inner));
      case "TSTypeLiteral":
        return membersOf(node.members, scope);
      case "TSFunctionType":
        return signatureOf(node, scope);
      case "TSTypeOperator":
        return node.operator === "keyof" ? keysOf(inner(node.typeAnnotation)) : inner(node.typeAnnotation);
      case "TSIndexedAccessType":
        return indexInto(inner(node.objectType), inner(node.indexType));
      case "TSTypeQuery":
        return scope.value(dottedName(node.exprName));
      case "TSTypePredicate":
        return plain(node.asserts ? "void" : "boolean");
      default:
        return node.type.endsWith("Keyword") ? plain(textOf(scope.source, node)) : undefined;
    }
  })();
  if (shape) return shape;
  const text = oneLine(textOf(scope.source, node));
  return { is: "unresolved", why: `only the compiler can work out \`${clip(text, 60)}\``, text };
}

/** What a name stands for, with its type arguments. */
export function reference(
  name: Node,
  typeArguments: TSTypeParameterInstantiation | null | undefined,
  scope: Scope,
): Shape | undefined {
  const parts = dottedName(name);
  const args = typeArguments?.params.map((arg) => evaluate(arg, scope)) ?? [];
  return parts.length === 0 ? undefined : (scope.type(parts, args) ?? builtIn(parts.join("."), args));
}

function annotated(annotation: TSTypeAnnotation | null | undefined, scope: Scope, what: string, initial?: Node | null): Shape {
  if (annotation) return evaluate(annotation.typeAnnotation, scope);
  const value = literalValue(initial);
  return value === undefined ? unresolved(`${what} has no written type`) : plain(typeof value);
}

/** Also a class's `save = () => {}`. A getter in an interface is how that spells a field. */
function isMethod(node: Node): boolean {
  if (node.type === "PropertyDefinition") return /FunctionExpression$/.test(node.value?.type ?? "");
  return node.type === "MethodDefinition" || (node.type === "TSMethodSignature" && node.kind === "method");
}

/** What an instance of an interface, a type or a class shows. */
export function membersOf(nodes: readonly Node[], scope: Scope): ObjectShape {
  const shape = objectOf([]);
  const add = (node: Node, name: string | undefined, optional: boolean | undefined, type: () => Shape): void => {
    if (name === undefined) shape.gap = "it has a computed key";
    else {
      const typeOf = shape.members.has(name) ? (): Shape => unresolved(`${name} has overloads`) : lazily(type);
      const site = { source: scope.source, node };
      shape.members.set(name, {
        name,
        optional: Boolean(optional),
        type: typeOf,
        site,
        incidental: isMethod(node),
      });
    }
  };
  for (const node of nodes) {
    if (node.type === "TSIndexSignature") shape.index = evaluate(node.typeAnnotation.typeAnnotation, scope);
    else if (node.type === "MethodDefinition" && node.kind === "constructor") {
      for (const param of node.value.params.filter((each) => each.type === "TSParameterProperty" && isPublic(each))) {
        const { name, type } = parameterOf(param, scope);
        add(param, name, patternOf(param).optional, type);
      }
    } else if (!isPublic(node)) continue;
    else if (
      node.type === "TSPropertySignature" ||
      node.type === "PropertyDefinition" ||
      node.type === "TSAbstractPropertyDefinition"
    )
      add(node, memberName(node, scope), node.optional, () =>
        annotated(node.typeAnnotation, scope, "it", "value" in node ? node.value : undefined),
      );
    else if ((node.type === "TSMethodSignature" || node.type === "MethodDefinition") && node.kind !== "set") {
      const callable = "value" in node ? node.value : node;
      const name = memberName(node, scope);
      if (name !== undefined || callable === node)
        add(node, name, node.optional, () =>
          node.kind === "get" ? annotated(callable.returnType, scope, "it") : signatureOf(callable, scope),
        );
    }
  }
  return shape;
}

/** A key as it is spelled, or the value of the enum member or the constant in its brackets. */
function memberName(node: { key: Node; computed: boolean }, scope: Scope): string | undefined {
  const name = node.computed ? dottedName(node.key) : [];
  const value = name.length > 1 ? scope.type(name, []) : name.length > 0 ? scope.value(name) : undefined;
  const known = value && unwrap(value);
  return known?.is === "literal" ? String(known.value) : keyName(node);
}

/** The part of a parameter that carries its name and its type. */
export function patternOf(param: Node): Node & { optional?: boolean; typeAnnotation?: TSTypeAnnotation | null } {
  if (param.type === "TSParameterProperty") return patternOf(param.parameter);
  // oxc types an annotation on a pattern as absent, though it is there in TypeScript.
  return (param.type === "AssignmentPattern" ? param.left : param) as ReturnType<typeof patternOf>;
}

function parameterOf(param: ParamPattern, scope: Scope): Member & { rest: boolean } {
  const pattern = patternOf(param);
  const name = dottedName(pattern.type === "RestElement" ? pattern.argument : pattern)[0] ?? "_";
  const initial = param.type === "AssignmentPattern" ? param.right : undefined;
  return {
    name,
    optional: Boolean(pattern.optional || initial),
    rest: param.type === "RestElement",
    type: lazily(() => annotated(pattern.typeAnnotation, scope, `the parameter ${name}`, initial)),
    site: { source: scope.source, node: param },
  };
}

export function signatureOf({ params, returnType }: Callable, scope: Scope): FunctionShape {
  return {
    is: "function",
    params: params.map((param) => parameterOf(param, scope)).filter(({ name }) => name !== "this"),
    returns: annotated(returnType, scope, "the result"),
  };
}

/** The type of a constant that is written `as const`. */
export function constantOf(node: Node | null | undefined, isConst = false): Shape | undefined {
  if (node?.type === "TSSatisfiesExpression") return constantOf(node.expression, isConst);
  if (node?.type === "TSAsExpression")
    return node.typeAnnotation.type === "TSTypeReference" && dottedName(node.typeAnnotation.typeName)[0] === "const"
      ? constantOf(node.expression, true)
      : undefined;
  const value = literalValue(node);
  if (value !== undefined) return literal(value);
  if (!isConst) return undefined;
  const inner = (part: Node | null): Shape => constantOf(part, true) ?? unresolved("a constant is computed");
  if (node?.type === "ArrayExpression") return { is: "tuple", items: node.elements.map(inner) };
  if (node?.type !== "ObjectExpression") return undefined;
  const members = node.properties.flatMap((property) => {
    const name = property.type === "Property" ? keyName(property) : undefined;
    return property.type === "Property" && name !== undefined
      ? [{ name, optional: false, type: () => inner(property.value) }]
      : [];
  });
  return members.length === node.properties.length ? objectOf(members) : undefined;
}
