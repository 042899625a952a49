import type { Declaration, Node, SignatureDeclaration } from "typescript6";
import type { JsonObject } from "../yaml/rewrite.ts";
import type { Stated } from "./facets.ts";
import type { Origin } from "./parts.ts";

/** What a type means, whether a block, TypeScript, Prisma or JSON Schema spelled it. Names and members resolve on demand. */
export type Shape =
  /** A keyword, or a type that the language supplies, such as `Promise<T>`. */
  | { is: "plain"; name: string; args: Shape[] }
  | { is: "literal"; value: string | number | boolean }
  | NamedShape
  | { is: "list"; item: Shape }
  | { is: "tuple"; items: Shape[] }
  | { is: "union"; of: Shape[] }
  | ObjectShape
  | FunctionShape
  /** `text` is how it was spelled, where the same spelling is known to mean the same. */
  | { is: "unresolved"; why: string; text?: string };

export interface NamedShape {
  is: "named";
  name: string;
  args: Shape[];
  target(): Shape;
  /** What declares it in the code: TypeScript, or a block of a Prisma schema. */
  declaration?: Node | Origin | undefined;
  /** In the intent, the model that it is. */
  model?: string;
  /** In the intent, a name that no block declares. Its target leaves `args` out of account. */
  isForeign?: boolean;
}

export interface ObjectShape {
  is: "object";
  members: Map<string, Member>;
  /** The type under any other key. */
  index?: Shape | undefined;
  /** Why there may be members that are not listed. */
  gap?: string | undefined;
}

export interface FunctionShape {
  is: "function";
  params: (Member & { rest: boolean })[];
  returns: Shape;
  node?: SignatureDeclaration | undefined;
}

export interface Member {
  name: string;
  optional: boolean;
  type(): Shape;
  /** Its format, bounds and default, where it is written in a form that can state them. */
  stated?(): Stated | undefined;
  description?: string;
  /** Where it is written in TypeScript. */
  node?: Declaration | undefined;
  /** Where it is written in a Prisma schema. */
  place?: Origin;
  /** The JSON schema whose `properties` hold it. */
  schema?: JsonObject;
  /** Another part of an `allOf` requires it, so a change where it is written would not change it here. */
  derived?: boolean;
  /** A method, a getter or a relation. It counts if a block names it, and is otherwise no field. */
  incidental?: boolean;
  /** A database has one way to say "no value", so optional and `| null` are the same here. */
  isColumn?: boolean;
  /** Text from a URL, which the handler reads by name. Only that name can be compared. */
  isLoose?: boolean;
}

export const plain = (name: string, args: Shape[] = []): Shape => ({ is: "plain", name, args });
export const literal = (value: string | number | boolean): Shape => ({ is: "literal", value });
export const union = (of: Shape[]): Shape => (of.length === 1 && of[0] ? of[0] : { is: "union", of });
export const unresolved = (why: string): Shape => ({ is: "unresolved", why });
export const isPlain = (shape: Shape, name: string): boolean => shape.is === "plain" && shape.name === name;
export const objectOf = (members: readonly Member[]): ObjectShape => ({
  is: "object",
  members: new Map(members.map((member) => [member.name, member])),
});

/** An `any` that nobody wrote. It fits a block's `any`, and says nothing about any other type. */
export const UNTYPED: Shape = { is: "unresolved", why: "the code gives it no type", text: "any" };

/** Works a shape out once, on first use. One that needs itself for that is unresolved. */
export function lazily(work: () => Shape): () => Shape {
  let shape: Shape | undefined;
  return () => {
    if (!shape) {
      shape = unresolved("it is defined by itself");
      shape = work();
    }
    return shape;
  };
}

export function named(name: string, args: Shape[], target: () => Shape): NamedShape {
  return { is: "named", name, args, target: lazily(target) };
}

const MAX_ALIASES = 64;
const MAX_UNIONS = 1000;

/** A shape, then each that it is another name for. */
export function aliasChain(shape: Shape): Shape[] {
  const chain = [shape];
  for (let last = shape; last.is === "named"; chain.push(last))
    last = chain.length > MAX_ALIASES ? unresolved(`${last.name} is defined by itself`) : last.target();
  return chain;
}

export const unwrap = (shape: Shape): Shape => aliasChain(shape).at(-1) ?? shape;

/** The members of a union, through aliases, less those that another covers. Any other shape is its own one member. */
export function alternativesOf(shape: Shape): Shape[] {
  const seen = new Set<Shape>();
  const flatten = (part: Shape, depth: number): Shape[] => {
    if (depth > MAX_ALIASES || seen.size > MAX_UNIONS) return [unresolved("a union unfolds without end")];
    const inner = unwrap(part);
    if (isPlain(inner, "boolean")) return [literal(true), literal(false)];
    if (inner.is !== "union") return [inner.is === "literal" ? inner : part];
    if (seen.has(inner)) return [];
    seen.add(inner);
    return inner.of.flatMap((member) => flatten(member, depth + 1));
  };
  const all = flatten(shape, 0);
  const keywords = new Set(all.map(unwrap).flatMap((part) => (part.is === "plain" ? [part.name] : [])));
  if (keywords.has("any")) return [plain("any")];
  if (keywords.has("unknown")) return [plain("unknown")];
  return all.filter((part) => !isPlain(part, "never") && !(part.is === "literal" && keywords.has(typeof part.value)));
}

/** Whether each of a shape's alternatives is an object, as far as is known. */
export const mayHaveFields = (shape: Shape): boolean =>
  alternativesOf(shape).every((part) => ["object", "unresolved"].includes(unwrap(part).is));

/** A shape without some keywords among its alternatives, such as `undefined`. */
export function without(shape: Shape, ...keywords: string[]): Shape {
  const isUnwanted = (part: Shape): boolean => keywords.some((keyword) => isPlain(unwrap(part), keyword));
  if (!alternativesOf(shape).some(isUnwanted)) return shape;
  // The other parts of a union that is written out keep their names.
  const parts = shape.is === "union" ? shape.of.map((part) => without(part, ...keywords)) : alternativesOf(shape);
  return union(parts.filter((part) => !isUnwanted(part) && alternativesOf(part).length > 0));
}

/** Several object types as one. Where two have a member, the later wins, unless `combine` says otherwise. */
export function merge(parts: readonly Shape[], combine = (_earlier: Member, later: Member): Member => later): ObjectShape {
  const merged = objectOf([]);
  for (const part of parts.map(unwrap)) {
    if (part.is !== "object") {
      merged.gap ??= part.is === "unresolved" ? part.why : "it builds on a type whose fields are not known";
      continue;
    }
    for (const [name, member] of part.members) {
      const earlier = merged.members.get(name);
      merged.members.set(name, earlier ? combine(earlier, member) : member);
    }
    merged.gap ??= part.gap;
    merged.index ??= part.index;
  }
  return merged;
}

const MAX_SPELLING = 200;

/** A shape as TypeScript would spell it, cut short for messages. */
export function spell(shape: Shape, depth = 0): string {
  const inner = (part: Shape): string => (depth > 4 ? "…" : spell(part, depth + 1));
  const member = ({ name, optional, type }: Member): string => `${name}${optional ? "?" : ""}: ${inner(type())}`;
  const join = <Item>(items: Iterable<Item>, spellItem: (item: Item) => string, separator: string): string => {
    let text = "";
    for (const item of items) {
      if (text.length > MAX_SPELLING) return `${text}${separator}…`;
      text += (text && separator) + spellItem(item);
    }
    return text;
  };
  switch (shape.is) {
    case "plain":
    case "named":
      return shape.args.length > 0 ? `${shape.name}<${join(shape.args, inner, ", ")}>` : shape.name;
    case "literal":
      return JSON.stringify(shape.value);
    case "list":
      return shape.item.is === "union" || shape.item.is === "function" ? `(${inner(shape.item)})[]` : `${inner(shape.item)}[]`;
    case "tuple":
      return `[${join(shape.items, inner, ", ")}]`;
    case "union":
      return join(shape.of, inner, " | ") || "never";
    case "object":
      return shape.index && shape.members.size === 0
        ? `Record<string, ${inner(shape.index)}>`
        : `{ ${join(shape.members.values(), member, "; ")} }`;
    case "function":
      return `(${join(shape.params, (param) => (param.rest ? "..." : "") + member(param), ", ")}) => ${inner(shape.returns)}`;
    case "unresolved":
      return shape.text ?? "?";
  }
}
