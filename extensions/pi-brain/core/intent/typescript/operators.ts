import { Comparer } from "../compare.ts";
import {
  alternativesOf,
  isPlain,
  lazily,
  literal,
  type Member,
  merge,
  objectOf,
  plain,
  type Shape,
  union,
  unresolved,
  unwrap,
  without,
} from "../shape.ts";

/** Types that every TypeScript project has, and that are compared by name. A fixed list keeps builds the same on every machine. */
const GLOBALS = new Set(
  `AbortSignal ArrayBuffer AsyncGenerator AsyncIterable AsyncIterator Blob Date Error File FormData Function Generator Headers
  Iterable Iterator Map Promise PromiseLike ReadableStream RegExp Request Response Set Uint8Array URL URLSearchParams WeakMap WeakSet`.split(
    /\s+/,
  ),
);
/** Also supplied by the language, but only the compiler can apply them. */
const COMPUTED = new Set("Awaited Capitalize InstanceType Lowercase Parameters ReturnType Uppercase".split(" "));

type Utility = (first: Shape, second: Shape) => Shape | undefined;

/** `readonly` says how code may use a value and not what the value is, so it is never drift. */
const UTILITIES = new Map<string, Utility>([
  ["Array", (item) => ({ is: "list", item })],
  ["ReadonlyArray", (item) => ({ is: "list", item })],
  ["ReadonlyMap", (key, value) => plain("Map", [key, value])],
  ["ReadonlySet", (item) => plain("Set", [item])],
  ["Readonly", (shape) => shape],
  ["NonNullable", (shape) => without(shape, "null", "undefined")],
  ["Partial", (shape) => reshape(shape, (member) => ({ ...member, optional: true }))],
  [
    "Required",
    (shape) =>
      reshape(shape, (member) => ({ ...member, optional: false, type: lazily(() => without(member.type(), "undefined")) })),
  ],
  ["Pick", (shape, keys) => select(shape, keys, true)],
  ["Omit", (shape, keys) => select(shape, keys, false)],
  ["Extract", (shape, others) => sift(shape, others, true)],
  ["Exclude", (shape, others) => sift(shape, others, false)],
  ["Record", record],
]);

export const isBuiltIn = (name: string): boolean => GLOBALS.has(name) || COMPUTED.has(name) || UTILITIES.has(name);

/** A type that the language supplies. Any other name is known by that name alone. */
export function builtIn(name: string, args: Shape[]): Shape | undefined {
  if (GLOBALS.has(name)) return plain(name, args);
  if (isBuiltIn(name)) return args[0] && UTILITIES.get(name)?.(args[0], args[1] ?? plain("never"));
  return foreign(name, args, `${name} is not declared in the repository`);
}

export function foreign(name: string, args: Shape[], why: string): Shape {
  return { is: "named", name, args, target: () => unresolved(why) };
}

function literalsOf(shape: Shape): string[] | undefined {
  const parts = alternativesOf(shape);
  return parts.every((part) => part.is === "literal") ? parts.map(({ value }) => String(value)) : undefined;
}

function reshape(shape: Shape, change: (member: Member) => Member | []): Shape | undefined {
  const object = unwrap(shape);
  if (object.is !== "object") return undefined;
  return { ...object, ...objectOf([...object.members.values()].flatMap(change).map((member) => ({ ...member, derived: true }))) };
}

function select(shape: Shape, keys: Shape, keeps: boolean): Shape | undefined {
  const names = literalsOf(keys);
  return names && reshape(shape, (member) => (names.includes(member.name) === keeps ? member : []));
}

function sift(shape: Shape, others: Shape, keeps: boolean): Shape | undefined {
  const [parts, sieve] = [alternativesOf(shape).map(unwrap), alternativesOf(others).map(unwrap)];
  const isSimple = (part: Shape): boolean =>
    part.is === "literal" || (part.is === "plain" && /^(?:string|number|null|undefined)$/.test(part.name));
  if (![...parts, ...sieve].every(isSimple)) return undefined;
  const covers = (wide: Shape, part: Shape): boolean =>
    part.is === "literal"
      ? isPlain(wide, typeof part.value) || (wide.is === "literal" && wide.value === part.value)
      : part.is === "plain" && isPlain(wide, part.name);
  return union(parts.filter((part) => sieve.some((wide) => covers(wide, part)) === keeps));
}

function record(keys: Shape, value: Shape): Shape | undefined {
  if (isPlain(unwrap(keys), "string")) return { ...objectOf([]), index: value };
  const names = literalsOf(keys);
  return names ? objectOf(names.map((name) => ({ name, optional: false, type: () => value }))) : plain("Record", [keys, value]);
}

/** `A & B` */
export function intersect(all: readonly Shape[]): Shape | undefined {
  const isEmpty = (part: Shape): boolean => part.is === "object" && part.members.size === 0 && !part.index && !part.gap;
  const parts = all.filter((part) => !isEmpty(part) && !isPlain(part, "unknown"));
  if (parts.length === 1) return parts[0];
  const kinds = new Set(parts.map((part) => unwrap(part).is));
  if ([...kinds].some((kind) => kind !== "object" && kind !== "unresolved") || !kinds.has("object")) return undefined;
  return merge(parts, (earlier, later) => ({
    ...later,
    optional: earlier.optional && later.optional,
    derived: true,
    type: lazily(() =>
      new Comparer(() => false).types(earlier.type(), later.type()) === true
        ? later.type()
        : unresolved(`two sides of an intersection give ${later.name} different types`),
    ),
  }));
}

/** `keyof T` */
export function keysOf(shape: Shape): Shape | undefined {
  const object = unwrap(shape);
  return object.is === "object" && !object.gap && !object.index ? union([...object.members.keys()].map(literal)) : undefined;
}

/** `T[K]` */
export function indexInto(shape: Shape, key: Shape): Shape | undefined {
  const holder = unwrap(shape);
  if (isPlain(key, "number")) return holder.is === "list" ? holder.item : holder.is === "tuple" ? union(holder.items) : undefined;
  const members = literalsOf(key)?.map((name) => (holder.is === "object" ? holder.members.get(name) : undefined));
  if (!members?.every((member) => member !== undefined)) return undefined;
  return union(members.flatMap(({ type, optional }) => (optional ? [type(), plain("undefined")] : [type()])));
}
