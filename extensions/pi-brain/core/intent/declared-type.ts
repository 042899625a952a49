import type { Node, TypeNode, TypeReferenceNode } from "typescript6";
import { applySplices } from "../text.ts";
import { isTypeName } from "./names.ts";
import type { DataModel } from "./parts.ts";
import { compiler, parse, syntaxFault } from "./typescript/compiler.ts";

export const MAX_TYPE_LENGTH = 10_000;
const MAX_NESTING = 12;

/** The words that blocks add to TypeScript's types, and what they build. */
const WORDS = new Map([
  ["integer", "number"],
  ["date", "Date"],
  ["json", "unknown"],
]);

/** Types that every TypeScript project has. A fixed list keeps builds the same on every machine. */
const BUILT_IN = new Set(
  `AbortSignal Array ArrayBuffer AsyncGenerator AsyncIterable AsyncIterator Awaited Blob Capitalize Date Error Exclude Extract File
  FormData Function Generator Headers InstanceType Iterable Iterator Lowercase Map NonNullable Omit Parameters Partial Pick Promise
  PromiseLike ReadableStream Readonly ReadonlyArray ReadonlyMap ReadonlySet Record RegExp Request Required Response ReturnType Set
  Uint8Array Uppercase URL URLSearchParams WeakMap WeakSet`.split(/\s+/),
);

/** With type arguments, these are a framework's and not the platform's. */
const NOT_GENERIC = /^(?:Request|Response|File|Headers|Error|URL)$/;
export const isBuiltIn = (name: string, arity = 0): boolean => BUILT_IN.has(name) && !(arity > 0 && NOT_GENERIC.test(name));

/** Such as `Item[]`. Most types are this simple, and indexing a page need not load the compiler for them. */
export const isSimple = (text: string): boolean =>
  text.split(" | ").every((part) => {
    const [, name = ""] = /^(\w+)(?:\[\]){0,3}$/.exec(part) ?? [];
    return (
      /^(?:string|number|boolean|null|void|any|unknown)$/.test(name) ||
      WORDS.has(name) ||
      (/^[A-Z]/.test(name) && !BUILT_IN.has(name))
    );
  });

const LEAD = "type T = ";

interface Parsed {
  node: TypeNode;
  references: TypeReferenceNode[];
}

/** A few types, such as `string`, make up most of every block. */
const parsed = new Map<string, Parsed | undefined>();

function parseType(text: string): Parsed | undefined {
  if (parsed.has(text)) return parsed.get(text);
  if (parsed.size > 5000) parsed.clear();
  const ts = compiler();
  const source = parse("type.ts", LEAD + text);
  const [statement, another] = source.statements;
  const node = statement && ts.isTypeAliasDeclaration(statement) && !another && !syntaxFault(source) ? statement.type : undefined;
  const nodes: Node[] = node ? [node] : [];
  for (const part of nodes) part.forEachChild((child) => void nodes.push(child));
  // The parser also reads Closure's `string?`, and names such as `if`, which nothing can declare.
  const isDeclarable = (name: string): boolean => name.split(".").every(isTypeName) || WORDS.has(name);
  const isSound = nodes.every((part) =>
    ts.isTypeReferenceNode(part) ? isDeclarable(part.typeName.getText()) : part.kind < ts.SyntaxKind.FirstJSDocNode,
  );
  const result = node && isSound ? { node, references: nodes.filter(ts.isTypeReferenceNode) } : undefined;
  parsed.set(text, result);
  return result;
}

/** The type that a text spells, if it spells one type and nothing else. Only such text reaches built code. */
export function checkedType(text: string): string | undefined {
  // The parser backtracks over nested brackets, and recurses into them.
  if (text.length > MAX_TYPE_LENGTH || nestingOf(text) > MAX_NESTING) return undefined;
  return isSimple(text) ? text : parseType(text)?.node.getText();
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
  const kind = /^[\w.[\]]*$/.test(type) ? "" : compiler().SyntaxKind[parseType(type)?.node.kind ?? 0];
  return /Union|Intersection|Function|Constructor|Conditional|Operator/.test(kind ?? "") ? `(${type})[]` : `${type}[]`;
}

/** The names that a type refers to, each with its number of type arguments. */
export function referencesIn(type: string): { name: string; arity: number }[] {
  return (parseType(type)?.references ?? [])
    .map(({ typeName, typeArguments }) => ({ name: typeName.getText(), arity: typeArguments?.length ?? 0 }))
    .filter(({ name }) => !WORDS.has(name));
}

/**
 * `date[]` → `Date[]`, and a model's fence name → its own. `integer` is what that word becomes.
 * A model has no type arguments, so beside a model named Record, `Record<K, V>` is still the language's.
 */
export function toTypeScript(type: string, findModel: (name: string) => DataModel | undefined, integer = "number"): string {
  const ofLanguage = (name: string): string => (findModel(name)?.name === name ? `globalThis.${name}` : name);
  const splices = (parseType(type)?.references ?? []).map(({ typeName, typeArguments }) => {
    const name = typeName.getText();
    const word = name === "integer" ? integer : WORDS.get(name);
    const text = word || (typeArguments && isBuiltIn(name)) ? ofLanguage(word ?? name) : (findModel(name)?.name ?? name);
    return { start: typeName.getStart() - LEAD.length, end: typeName.end - LEAD.length, text };
  });
  return applySplices(type, splices);
}
