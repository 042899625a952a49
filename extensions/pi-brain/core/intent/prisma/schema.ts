import { splitLines } from "../../text.ts";
import { type Checkout, isCompiled } from "../checkout.ts";
import type { Facets } from "../facets.ts";
import type { Origin } from "../parts.ts";
import {
  lazily,
  literal,
  type Member,
  type NamedShape,
  named,
  objectOf,
  plain,
  type Shape,
  union,
  unresolved,
} from "../shape.ts";

/** A `model`, a `view`, a composite `type` or an `enum` of a Prisma schema. */
export interface PrismaBlock extends Origin {
  name: string;
  shape: NamedShape;
}

/** A Prisma type, as its client gives it to TypeScript. */
const SCALARS = new Map<string, Shape>([
  ["String", plain("string")],
  ["Boolean", plain("boolean")],
  ["Int", plain("integer")],
  ["Float", plain("float")],
  ["BigInt", plain("bigint")],
  ["DateTime", plain("Date")],
  ["Json", plain("unknown")],
  ["Bytes", named("Buffer", [], () => plain("Uint8Array"))],
  ["Decimal", named("Decimal", [], () => plain("Decimal"))],
]);

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const FIELD = /^([\p{L}\p{N}_]+)\s+([\p{L}\p{N}_]+)(\(".*?"\))?(\[\]|\?)?(?:\s+(@.*))?$/u;

interface Line extends Origin {
  text: string;
}

interface Written extends Origin {
  keyword: string;
  name: string;
  lines: Line[];
  isClosed: boolean;
}

/** Prisma's grammar has one field a line, and no block inside another. */
function blocksIn(path: string, schema: string): Written[] {
  const code = schema.replace(STRING_OR_COMMENT, (comment, string?: string) => string ?? comment.replace(/[^\n]/g, ""));
  const blocks: Written[] = [];
  for (const [index, raw] of splitLines(code).entries()) {
    const [, keyword = "", name, rest = raw] = /^\s*(\w+)\s+([\p{L}\p{N}_]+)\s*\{(.*)/u.exec(raw) ?? [];
    if (name) blocks.push({ path, line: index + 1, keyword, name, lines: [], isClosed: false });
    const block = blocks.at(-1);
    if (!block || block.isClosed) continue;
    block.isClosed = rest.trimEnd().endsWith("}");
    const text = rest.trim().replace(/\s*\}$/, "");
    if (text && !text.startsWith("@@")) block.lines.push({ path, line: index + 1, text });
  }
  return blocks.filter(({ keyword }) => /^(?:model|view|type|enum)$/.test(keyword));
}

/** The blocks of every Prisma schema in a checkout. A schema may be spread over several files. */
export function readPrisma({ paths, read }: Checkout): PrismaBlock[] {
  const written = paths
    .filter((path) => path.endsWith(".prisma") && !isCompiled(path) && !/(?:^|\/)generated\//.test(path))
    .flatMap((path) => blocksIn(path, read(path) ?? ""));
  const shapes = new Map(written.map((block) => [block, { ...named(block.name, [], () => shapeOf(block)), declaration: block }]));
  const byName = Map.groupBy(written, ({ name }) => name);
  const find = (name: string, from: Origin): Written | undefined =>
    byName.get(name)?.find(({ path }) => path === from.path) ?? byName.get(name)?.[0];

  function memberOf({ text, ...place }: Line): Member {
    const [, name = "", type = "", , mark, attributes = ""] = FIELD.exec(text) ?? [];
    const block = find(type, place);
    const item = SCALARS.get(type) ?? (block && shapes.get(block)) ?? unresolved(`Prisma's client has no type for ${type}`);
    return {
      name,
      optional: false,
      type: lazily(() => (mark === "[]" ? { is: "list", item } : mark ? union([item, plain("null")]) : item)),
      stated: () => ({ values: facetsOf(attributes), silentOn: ["format", "min", "max"] }),
      place,
      isColumn: true,
      // A relation is no column, and most blocks for a table leave those out.
      incidental: block?.keyword === "model",
    };
  }

  function shapeOf({ keyword, lines, isClosed, path, line }: Written): Shape {
    if (!isClosed) return unresolved(`${path}:${line} has no closing brace`);
    if (keyword === "enum") return union(lines.flatMap(({ text }) => text.replace(/@.*/, "").trim().split(/\s+/)).map(literal));
    const odd = lines.find(({ text }) => !FIELD.test(text));
    return {
      ...objectOf(lines.filter(({ text }) => FIELD.test(text)).map(memberOf)),
      gap: odd && `${path}:${odd.line} is no field that can be read`,
    };
  }

  return [...shapes].map(([{ name, path, line }, shape]) => ({ name, path, line, shape }));
}

function facetsOf(attributes: string): Facets {
  const [, text, word] = /@default\(\s*(?:value:\s*)?(?:"((?:[^"\\]|\\.)*)"|([\w.-]+)(?![\w.(-]))/.exec(attributes) ?? [];
  const initial = text?.replace(/\\(.)/g, "$1") ?? (word && Number.isFinite(Number(word)) ? String(Number(word)) : word);
  const max = /@db\.N?(?:Var)?Char\((\d+)\)/.exec(attributes)?.[1];
  const format = /@db\.Uuid|@default\(uuid\(/.test(attributes) ? "uuid" : /@default\(cuid\(/.test(attributes) && "cuid";
  return { ...(initial !== undefined && { default: initial }), ...(max && { max }), ...(format && { format }) };
}
