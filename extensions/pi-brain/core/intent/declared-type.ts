import type { Node, TSType, TSTypeReference } from "oxc-parser";
import { applySplices } from "../text.ts";
import { isTypeName } from "./names.ts";
import type { DataModel, Field } from "./parts.ts";
import { lazily, type Member, type Shape, unresolved } from "./shape.ts";
import { evaluate, type Scope } from "./typescript/evaluate.ts";
import { childrenOf, dottedName, parse, type Source, textOf } from "./typescript/syntax.ts";

export const MAX_TYPE_LENGTH = 1000;

/** The words that blocks add to TypeScript's types, and what they build. */
const WORDS = new Map([
  ["integer", "number"],
  ["date", "Date"],
  ["json", "unknown"],
]);

interface Parsed {
  source: Source;
  node: TSType;
  references: TSTypeReference[];
}

/** A few types, such as `string`, make up most of every block. */
const parsed = new Map<string, Parsed | undefined>();

function parseType(text: string): Parsed | undefined {
  if (parsed.has(text)) return parsed.get(text);
  if (parsed.size > 5000) parsed.clear();
  const source = { path: "type.ts", text: `type T = ${text}` };
  const { program, errors } = parse(source);
  const [statement, another] = program.body;
  const node =
    statement?.type === "TSTypeAliasDeclaration" && !another && errors.length === 0 ? statement.typeAnnotation : undefined;
  const below = (part: Node): Node[] => [part, ...childrenOf(part).flatMap(below)];
  const nodes = node ? below(node) : [];
  // oxc also reads Closure's `string?`, and names such as `if`, which nothing can declare.
  const isDeclarable = (name: string[]): boolean => name.every(isTypeName) || WORDS.has(name.join("."));
  const isSound = nodes.every((part) =>
    part.type === "TSTypeReference" ? isDeclarable(dottedName(part.typeName)) : !part.type.startsWith("TSJSDoc"),
  );
  const result =
    node && isSound ? { source, node, references: nodes.filter((part) => part.type === "TSTypeReference") } : undefined;
  parsed.set(text, result);
  return result;
}

/** The type that a text spells, if it spells one type and nothing else. Only such text reaches built code. */
export function checkedType(text: string): string | undefined {
  // The parser backtracks over nested brackets, and recurses into them.
  const type = text.length <= MAX_TYPE_LENGTH && nestingOf(text) <= 12 ? parseType(text) : undefined;
  return type && textOf(type.source, type.node);
}

function nestingOf(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of text.matchAll(/=>|[([{<>}\])]/g)) {
    if (mark !== "=>") depth = "([{<".includes(mark) ? depth + 1 : Math.max(0, depth - 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/** A list of a checked type. */
export function listType(type: string): string {
  return /Union|Intersection|Function|Constructor|Conditional|Operator/.test(parseType(type)?.node.type ?? "")
    ? `(${type})[]`
    : `${type}[]`;
}

/** The names that a type refers to, each with its number of type arguments. */
export function referencesIn(type: string): { name: string; arity: number }[] {
  return (parseType(type)?.references ?? [])
    .map(({ typeName, typeArguments }) => ({ name: dottedName(typeName).join("."), arity: typeArguments?.params.length ?? 0 }))
    .filter(({ name }) => !WORDS.has(name));
}

/** `date[]` → `Date[]`, and a model's fence name → its own. */
export function toTypeScript(type: string, findModel: (name: string) => DataModel | undefined): string {
  const found = parseType(type);
  if (!found) return type;
  const splices = found.references.map(({ typeName }) => {
    const name = textOf(found.source, typeName);
    return { start: typeName.start, end: typeName.end, text: WORDS.get(name) ?? findModel(name)?.name ?? name };
  });
  return applySplices(found.source.text.slice(0, found.node.end), splices).slice(found.node.start);
}

/** What a block's type means, given what the names in it stand for. */
export function shapeOfType(type: string, resolve: Scope["type"]): Shape {
  const found = parseType(type);
  return found
    ? evaluate(found.node, { source: found.source, type: resolve, value: () => undefined })
    : unresolved(`\`${type}\` is not a type`);
}

export function toMember({ name, optional, type }: Field, shapeOf: (type: string) => Shape): Member {
  return { name, optional, type: lazily(() => shapeOf(type)) };
}
