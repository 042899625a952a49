import type { Node, TypeNode } from "typescript6";
import type { Mismatch } from "../compare.ts";
import type { Finder } from "../drift/finder.ts";
import type { Fix } from "../drift/findings.ts";
import { aliasChain, type Member, without } from "../shape.ts";
import { isEnum } from "../typescript/declared.ts";
import { descendantsOf, ts } from "../typescript/syntax.ts";
import { replaceType, toggleOptional } from "./splices.ts";

const admitsUndefined = ({ type }: Member): boolean => without(type(), "undefined") !== type();

/** Gives a field or a parameter the type or the optionality that it lacks. `type` is the block's. */
export function mendMember(finder: Finder, node: Node & { type?: TypeNode }, mismatch: Mismatch, type: string): Fix | string {
  const source = node.getSourceFile();
  const annotation = ts.isFunctionLike(node) ? undefined : node.type;
  if (!annotation || !mismatch.want || !mismatch.have) return finder.fix(source, undefined);
  const { want, have } = mismatch;
  if ("isFacet" in mismatch) return "a format, a bound or a default is changed by hand";
  if (mismatch.kind === "type_mismatch") return mendType(finder, annotation, type);
  const toggle = toggleOptional(node);
  // Without its `?`, `a?: T | undefined` would still not be a `T`.
  const staysOpen = have.optional && admitsUndefined(have) && !admitsUndefined(want);
  return toggle && staysOpen
    ? finder.fix(source, [...toggle, replaceType(annotation, finder.writer.type(type))], [type])
    : finder.fix(source, toggle);
}

/** Writes a block's type in the place of an annotation. Where that names an enum, the enum is what has drifted. */
export function mendType(finder: Finder, annotation: TypeNode, type: string): Fix | string {
  const { reader } = finder.program;
  const enums = descendantsOf(annotation)
    .filter(ts.isTypeReferenceNode)
    .map((reference) => reader.written(reference))
    .filter(isEnum);
  const [named] = enums;
  if (!named || !/["'\d]/.test(type))
    return finder.fix(annotation.getSourceFile(), [replaceType(annotation, finder.writer.type(type))], [type]);
  const [values = ""] = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|-?[\d.]+)(?: \| (?:"(?:[^"\\]|\\.)*"|'[^']*'|-?[\d.]+))*/.exec(type) ?? [];
  const declaration = aliasChain(named).findLast((link) => link.is === "named")?.declaration;
  return mendAlias(finder, enums.length === 1 && declaration && "kind" in declaration ? declaration : undefined, values);
}

/** Gives an alias such as `type State = "open" | "paid"` other values. */
export function mendAlias(finder: Finder, node: Node | undefined, values: string): Fix | string {
  const type = node && ts.isTypeAliasDeclaration(node) ? node.type : undefined;
  const isWrittenOut = type && (ts.isUnionTypeNode(type) ? type.types : [type]).every(ts.isLiteralTypeNode);
  return isWrittenOut
    ? finder.fix(type.getSourceFile(), [replaceType(type, values)])
    : "its values also exist when the code runs, or in a database";
}
