import type { Node } from "typescript6";
import { checkedType, isBuiltIn, listType } from "../declared-type.ts";
import { bindingName, isTypeName, propertyKey } from "../names.ts";
import type { Origin } from "../parts.ts";
import {
  alternativesOf,
  isPlain,
  type Member,
  type NamedShape,
  type ObjectShape,
  type Shape,
  UNTYPED,
  unwrap,
  without,
} from "../shape.ts";
import { isEnum } from "../typescript/declared.ts";
import { isLibrary, type Project } from "../typescript/project.ts";
import { calleeName, decoratorsOf, isFunction, ts } from "../typescript/syntax.ts";

/** A type that no block could hold. Its message says why. */
export class Unspellable extends Error {}

const MAX_DEPTH = 10;
/** A package's type with more fields than this is part of that package's machinery, and is named rather than spelled out. */
const MAX_FOREIGN_FIELDS = 40;
const MAX_ARGUMENTS_LENGTH = 120;
const WORDS: Readonly<Record<string, string>> = { Date: "date", date: "date", unknown: "json", float: "number" };

export function withinLimits(type: string): string {
  if (checkedType(type) === undefined) throw new Unspellable("its type is too long or too deeply nested for a block");
  return type;
}

export const fieldsOf = ({ members }: ObjectShape): Member[] =>
  [...members.values()].filter(({ incidental, isColumn }) => !incidental || isColumn);

/** Whether a type is data, and not a service whose members are mostly methods. */
export function isData(shape: Shape, node: Node | undefined): shape is ObjectShape {
  if (shape.is !== "object" || shape.index) return false;
  const isProvider =
    node && decoratorsOf(node).some((call) => /^(?:Injectable|Controller|Module|Service)$/.test(calleeName(call)));
  const fields = fieldsOf(shape).length;
  // An ORM's base class gives a few fields a great many methods.
  const methods = [...shape.members.values()].filter(
    (member) => member.incidental && (!node || member.node?.getSourceFile() === node.getSourceFile()) && !member.isColumn,
  ).length;
  return !isProvider && fields > 0 && fields >= methods;
}

/** Writes the code's types as the types of blocks. */
export class Speller {
  readonly #project: Project;
  readonly #modelFor: (declaration: Node | Origin, shape: NamedShape) => string;

  /** `modelFor` names the model that stands for one of the repository's own types. */
  constructor(project: Project, modelFor: (declaration: Node | Origin, shape: NamedShape) => string) {
    this.#project = project;
    this.#modelFor = modelFor;
  }

  /** A member's type, less the `undefined` that being optional implies. */
  member({ type, optional }: Member, within: readonly Shape[] = []): string {
    const shape = optional ? without(type(), "undefined") : type();
    return alternativesOf(shape).length === 0 && optional ? "undefined" : this.type(shape, within);
  }

  type(shape: Shape, within: readonly Shape[] = []): string {
    if (within.length > 2 * MAX_DEPTH || (shape.is === "object" && within.includes(shape)))
      throw new Unspellable("its type is nested too deeply, or holds itself without a name");
    const inside = [...within, shape];
    const inner = (part: Shape): string => this.type(part, inside);
    switch (shape.is) {
      case "plain":
        if (shape.args.length > 0) return `${shape.name}<${shape.args.map(inner).join(", ")}>`;
        return Object.hasOwn(WORDS, shape.name) ? (WORDS[shape.name] ?? "") : shape.name;
      case "literal":
        return JSON.stringify(shape.value);
      case "named":
        return this.#named(shape, within);
      case "list":
        return listType(inner(shape.item));
      case "tuple":
        return `[${shape.items.map(inner).join(", ")}]`;
      case "union": {
        const isAbsent = (part: Shape): number => Number(isPlain(part, "null") || isPlain(part, "undefined"));
        const parts = new Set(
          shape.of
            .toSorted((a, b) => isAbsent(a) - isAbsent(b))
            .map((part) => (part.is === "function" ? `(${inner(part)})` : inner(part))),
        );
        if (parts.has("true") && parts.has("false"))
          return [...new Set([...parts].map((part) => part.replace(/^(?:true|false)$/, "boolean")))].join(" | ");
        return [...parts].join(" | ") || "never";
      }
      case "object":
        return this.#object(shape, inside);
      case "function": {
        const names = parameterNames(shape.params);
        const params = shape.params.map(
          (param, index) =>
            `${param.rest ? "..." : ""}${names[index]}${param.optional ? "?" : ""}: ${this.member(param, inside)}`,
        );
        return `(${params.join(", ")}) => ${inner(shape.returns)}`;
      }
      case "unresolved":
        if (shape === UNTYPED) return "any";
        throw new Unspellable(shape.why);
    }
  }

  #object(shape: ObjectShape, inside: readonly Shape[]): string {
    if (shape.gap) throw new Unspellable(shape.gap);
    const index = shape.index && this.type(shape.index, inside);
    const fields = fieldsOf(shape).map(
      (field) => `${propertyKey(field.name)}${field.optional ? "?" : ""}: ${this.member(field, inside)}`,
    );
    if (fields.length === 0) return index ? `Record<string, ${index}>` : "{}";
    return `{ ${[...fields, ...(index ? [`[key: string]: ${index}`] : [])].join("; ")} }`;
  }

  #named(shape: NamedShape, within: readonly Shape[]): string {
    const { name, declaration } = shape;
    const node = declaration && "kind" in declaration ? declaration : undefined;
    const target = unwrap(shape);
    const spelledOut = (): string => this.type(shape.target(), [...within, shape]);
    if (node && isLibrary(node.getSourceFile())) {
      const isClear = /^(?:Partial|Omit)$/.test(name) && shape.args[0]?.is === "named";
      return isClear ? `${name}<${shape.args.map((arg) => this.type(arg, [...within, shape])).join(", ")}>` : spelledOut();
    }
    const isOwn =
      declaration && (!node || this.#project.placeOf(node)) && !isGeneratedClient(node) && !ts.findAncestor(node, isFunction);
    const isGeneric = node && "typeParameters" in node && node.typeParameters;
    if (isOwn && !isGeneric && (isData(target, node) || (isEnum(target) && alternativesOf(target).length > 1)))
      return this.#modelFor(declaration, shape);

    const members = target.is === "object" ? [...target.members.values()] : [];
    const isOwnCallback = isOwn && node && ts.isTypeAliasDeclaration(node) && ts.isFunctionTypeNode(node.type);
    const isMachinery =
      (target.is === "function" && !isOwnCallback) ||
      members.length > MAX_FOREIGN_FIELDS ||
      members.some((member) => member.incidental || (!isOwn && unwrap(member.type()).is === "function"));
    const isOpaque = !declaration || target.is === "unresolved" || (target.is === "object" && target.gap);
    if (
      !isMachinery &&
      !isOpaque &&
      !within.some((outer) => outer.is === "named" && outer.declaration === declaration && unwrap(outer) === target)
    ) {
      // A package's type that refers to itself, such as Prisma's `UserWhereInput`, can only be named.
      const isOutermost = this.#isPackaged(shape) && !within.some((outer) => outer.is === "named" && this.#isPackaged(outer));
      const text = isOutermost ? orNothing(spelledOut) : spelledOut();
      if (text !== undefined) return text;
    }
    if (target.is === "unresolved" && (shape.args.length > 0 || target === UNTYPED)) return spelledOut();
    if (!name.split(".").every(isTypeName)) throw new Unspellable(`${name} is no name that a block can use`);
    // mongoose's `Error.ValidationError` would be read as part of the language's `Error`.
    return (isBuiltIn(name.replace(/\..*/, "")) ? name.replace(/.*\./, "") : name) + this.#arguments(shape, within);
  }

  #isPackaged({ declaration }: NamedShape): boolean {
    const node = declaration && "kind" in declaration ? declaration : undefined;
    return node !== undefined && !isLibrary(node.getSourceFile()) && (!this.#project.placeOf(node) || isGeneratedClient(node));
  }

  /** A framework's type arguments can run to pages. Left out, they are not compared. */
  #arguments(shape: NamedShape, within: readonly Shape[]): string {
    const text =
      within.length < MAX_DEPTH / 2 && orNothing(() => shape.args.map((arg) => this.type(arg, [...within, shape])).join(", "));
    return text && text.length <= MAX_ARGUMENTS_LENGTH ? `<${text}>` : "";
  }
}

function orNothing(spell: () => string): string | undefined {
  try {
    return spell();
  } catch (error) {
    if (error instanceof Unspellable) return undefined;
    throw error;
  }
}

const isGeneratedClient = (node: Node | undefined): boolean =>
  /\/generated\/(?:prisma|client)\//.test(node?.getSourceFile().fileName ?? "");

/** A destructured parameter has no name of its own. */
export const parameterNames = (params: readonly Member[]): string[] =>
  params.map(({ name }, index) => (name === "_" ? `options${index === 0 ? "" : index + 1}` : bindingName(name)));
