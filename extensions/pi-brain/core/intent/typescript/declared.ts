import type { Node } from "typescript6";
import { alternativesOf, type Shape, union, unwrap } from "../shape.ts";
import type { Program } from "./program.ts";
import { schemaShape, withFieldsOf } from "./schemas.ts";
import { declaresType } from "./search.ts";
import { descendantsOf, ts } from "./syntax.ts";

/** The data that a declaration describes: a type's, a schema's or a table's. Any other value describes none. */
export function dataShape(program: Program, node: Node & { name?: Node }): Shape | undefined {
  const { checker, reader, values } = program;
  if (!declaresType(node)) return schemaShape(program, node);
  const symbol = node.name && checker.getSymbolAtLocation(node.name);
  const shape = symbol && reader.declared(symbol);
  // In `type User = z.infer<typeof userSchema>`, the fields are written in the schema.
  const query = ts.isTypeAliasDeclaration(node)
    ? descendantsOf(node, (each) => !ts.isTypeLiteralNode(each)).find(ts.isTypeQueryNode)
    : undefined;
  const schema = query && descendantsOf(query).find(ts.isIdentifier);
  return shape && schema ? withFieldsOf(values, shape, schema) : shape;
}

/** The values of a constant that serves as an enum: a list or an object `as const`, or Drizzle's `pgEnum`. */
export function enumShape({ checker, reader }: Program, node: Node): Shape | undefined {
  const type = checker.getTypeAtLocation(node);
  const listed = type.getProperty("enumValues");
  const holder = unwrap(reader.inferred(listed ? checker.getTypeOfSymbol(listed) : type));
  const parts =
    holder.is === "tuple"
      ? holder.items
      : holder.is === "object"
        ? [...holder.members.values()].map((member) => member.type())
        : [];
  return isEnum(union(parts)) ? union(parts) : undefined;
}

/** Whether a shape is a choice of texts, or of numbers. */
export function isEnum(shape: Shape): boolean {
  const kinds = new Set(alternativesOf(shape).map((part) => (part.is === "literal" ? typeof part.value : "")));
  return kinds.size === 1 && (kinds.has("string") || kinds.has("number"));
}
