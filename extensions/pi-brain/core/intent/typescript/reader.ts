import type {
  Declaration,
  Node,
  Signature,
  Type,
  TypeChecker,
  TypeNode,
  TypeParameterDeclaration,
  TypeReference,
  TypeReferenceNode,
  Symbol as TypeSymbol,
} from "typescript6";
import { clip, oneLine } from "../../text.ts";
import {
  type FunctionShape,
  lazily,
  literal,
  type Member,
  type NamedShape,
  type ObjectShape,
  objectOf,
  plain,
  type Shape,
  UNTYPED,
  union,
  unresolved,
  unwrap,
} from "../shape.ts";
import { isLibrary } from "./project.ts";
import { descendantsOf, isFunction, isPrivate, ts } from "./syntax.ts";

export interface ReaderOptions {
  /** Ends the sentence which says that a type cannot be worked out. */
  cause?(): string;
  /** More about the field or the parameter that a node declares. */
  member?(node: Declaration, member: Member): Partial<Member> | undefined;
  /** Gives a name another meaning than the checker's. */
  name?(shape: NamedShape): Shape | undefined;
}

interface Generic {
  typeParameters?: readonly TypeParameterDeclaration[];
}

/** `readonly` says how code may use a value and not what the value is, so it is never drift. */
const writable = (name: string): string => name.replace(/^Readonly(?=(?:Array|Map|Set)$)/, "");

const partsOf = (type: Type): readonly Type[] => (type.isUnion() ? type.types : [type]);

/**
 * Turns the checker's types into shapes. The checker decides what every type is. What is written adds only what the
 * checker forgets: the names of aliases, and the parts of a union in which one name does not resolve.
 */
export class TypeReader {
  readonly #checker: TypeChecker;
  readonly #options: ReaderOptions;
  readonly #structures = new Map<Type, () => Shape>();

  constructor(checker: TypeChecker, options: ReaderOptions) {
    this.#checker = checker;
    this.#options = options;
  }

  /** The shape of a type that is written in the code. */
  written(node: TypeNode): Shape {
    if (ts.isParenthesizedTypeNode(node)) return this.written(node.type);
    if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.ReadonlyKeyword) return this.written(node.type);
    if (ts.isUnionTypeNode(node)) return union(node.types.map((part) => this.written(part)));
    if (ts.isArrayTypeNode(node)) return { is: "list", item: this.written(node.elementType) };
    if (node.kind === ts.SyntaxKind.AnyKeyword) return plain("any");
    if (ts.isTypeReferenceNode(node)) return this.#reference(node);
    const type = this.#checker.getTypeFromTypeNode(node);
    if (ts.isTypeLiteralNode(node) || ts.isFunctionTypeNode(node)) return this.structure(type);
    // `keyof Gone` has a meaning to the checker, and it is not the one that was meant.
    const isBroken = (part: Node): boolean =>
      ts.isTypeReferenceNode(part) && this.#isError(this.#checker.getTypeFromTypeNode(part));
    const text = oneLine(node.getText());
    if (this.#isError(type) || descendantsOf(node, (part) => !ts.isTypeLiteralNode(part)).some(isBroken))
      return { is: "unresolved", why: this.#why(`\`${clip(text, 60)}\``), text };
    return ts.isTypeAliasDeclaration(node.parent) ? this.structure(type) : this.inferred(type);
  }

  /** The shape of any type, under its name if it has one. */
  inferred(type: Type): Shape {
    const checker = this.#checker;
    const { aliasSymbol, symbol } = type;
    if (aliasSymbol) return this.#named(aliasSymbol.name, aliasSymbol, type, () => this.#each(type.aliasTypeArguments));
    const isNominal =
      type.flags & ts.TypeFlags.Object
        ? symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)
        : type.isUnion() && symbol;
    if (type.flags & ts.TypeFlags.TypeParameter) return this.#named(symbol.name, undefined, type, () => []);
    if (!isNominal || checker.isArrayType(type) || checker.isTupleType(type) || checker.getTypeOfSymbol(symbol) === type)
      return this.structure(type);
    return this.#named(writable(symbol.name), symbol, type, () => this.#arguments(type));
  }

  /** What the declaration of a type stands for, with these in the place of its type parameters. */
  declared(symbol: TypeSymbol, args: readonly Shape[] = []): Shape {
    const parameters = (symbol.declarations ?? []).flatMap(({ typeParameters = [] }: Node & Generic) => [...typeParameters]);
    const given: (Shape | undefined)[] = [...args];
    const filled = new TypeReader(this.#checker, {
      ...this.#options,
      name: ({ name, declaration }) => (declaration ? undefined : given[parameters.findIndex((each) => each.name.text === name)]),
    });
    for (const { default: fallback } of parameters.slice(args.length)) given.push(fallback && filled.written(fallback));
    const reader = args.length > 0 ? filled : this;
    return reader.#named(symbol.name, symbol, this.#checker.getDeclaredTypeOfSymbol(symbol), () => [...args]);
  }

  signature(signature: Signature): FunctionShape {
    const declaration = signature.declaration && !ts.isJSDocSignature(signature.declaration) ? signature.declaration : undefined;
    const params = signature.parameters.map((symbol) => {
      const node = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
      const rest = node?.dotDotDotToken !== undefined;
      const optional = node !== undefined && !rest && this.#checker.isOptionalParameter(node);
      return { ...this.#member(symbol, optional), name: symbol.name.replace(/^__\d+$/, "_"), rest };
    });
    const returns = lazily(() => this.#annotated(signature.getReturnType(), declaration?.type, false));
    return {
      is: "function",
      params,
      node: declaration,
      get returns() {
        return returns();
      },
    };
  }

  /** What a type is, whatever it is called. */
  structure(type: Type): Shape {
    const shape = this.#structures.get(type) ?? lazily(() => this.#read(type));
    this.#structures.set(type, shape);
    return shape();
  }

  #read(type: Type): Shape {
    const checker = this.#checker;
    if (type.flags & ts.TypeFlags.Any) return this.#isError(type) ? unresolved(this.#why("its type")) : UNTYPED;
    if (type.isStringLiteral() || type.isNumberLiteral()) return literal(type.value);
    if (type.flags & ts.TypeFlags.BooleanLiteral) return literal(checker.typeToString(type) === "true");
    if (type.flags & ts.TypeFlags.Boolean) return plain("boolean");
    if (type.isUnion()) return union(type.types.map((part) => this.inferred(part)));
    if (type.flags & ts.TypeFlags.Enum) return plain("number");
    // A brand, as in `string & { __brand: "Id" }`, exists only for the compiler.
    const branded =
      type.isIntersection() && type.types.find((part) => !(part.flags & (ts.TypeFlags.Object | ts.TypeFlags.NonPrimitive)));
    if (branded) return this.inferred(branded);
    if (!type.isIntersection() && !(type.flags & ts.TypeFlags.Object)) return plain(checker.typeToString(type));
    // `A[] & B[]` is what is left where two object types each give a field a list.
    if ((type.isIntersection() ? type.types : [type]).some((part) => checker.isArrayType(part))) return this.#list(type);
    if (checker.isTupleType(type)) {
      const isFixed = checker.getTypeOfSymbol(type.getProperty("length") ?? type.symbol).isNumberLiteral();
      return isFixed ? { is: "tuple", items: this.#arguments(type) } : plain(checker.typeToString(type));
    }
    const declaration = type.symbol?.declarations?.[0];
    if (declaration && ts.isInterfaceDeclaration(declaration) && isLibrary(declaration.getSourceFile()))
      return plain(writable(type.symbol.name), this.#arguments(type));
    const [signature, overload] = type.getCallSignatures();
    if (signature)
      return overload
        ? { is: "unresolved", why: "it has overloads", text: checker.typeToString(type) }
        : this.signature(signature);
    return this.#object(type);
  }

  /** The item is read late, since a type may be a list of itself. */
  #list(type: Type): Shape {
    const item = lazily(() => this.inferred(type.getNumberIndexType() ?? this.#checker.getAnyType()));
    return {
      is: "list",
      get item() {
        return item();
      },
    };
  }

  #object(type: Type): ObjectShape {
    const shown = this.#checker
      .getPropertiesOfType(type)
      .filter(({ name, declarations = [] }) => !name.startsWith("__@") && !declarations.some(isPrivate));
    const index =
      this.#checker.getIndexInfoOfType(type, ts.IndexKind.String) ?? this.#checker.getIndexInfoOfType(type, ts.IndexKind.Number);
    return {
      ...objectOf(shown.map((symbol) => this.#member(symbol, (symbol.flags & ts.SymbolFlags.Optional) !== 0))),
      index: index && this.#annotated(index.type, index.declaration?.type, false),
      gap: this.#lostBase(type),
    };
  }

  #member(symbol: TypeSymbol, optional: boolean): Member {
    const node = symbol.valueDeclaration ?? symbol.declarations?.[0];
    const { type: annotation, initializer }: { type?: TypeNode; initializer?: Node } =
      node && !ts.isMethodSignature(node) && !ts.isMethodDeclaration(node) ? (node as object) : {};
    // A getter in an interface is how that spells a field.
    const isMethod =
      node &&
      (ts.isMethodSignature(node) ||
        (ts.isClassLike(node.parent) && (isFunction(node) || (initializer && isFunction(initializer)))));
    const member = {
      name: symbol.name,
      optional,
      type: lazily(() => this.#annotated(this.#checker.getTypeOfSymbol(symbol), annotation, optional)),
      node,
      incidental: Boolean(isMethod),
    };
    return { ...member, ...(node && this.#options.member?.(node, member)) };
  }

  /** An annotation is used only if it says the same as the type: a type argument or a mapped type may have changed that. */
  #annotated(type: Type, annotation: TypeNode | undefined, optional: boolean): Shape {
    if (!annotation || ts.isTypePredicateNode(annotation)) return this.inferred(type);
    const written = this.#checker.getTypeFromTypeNode(annotation);
    const defined = (whole: Type): Type[] => partsOf(whole).filter(({ flags }) => !optional || !(flags & ts.TypeFlags.Undefined));
    const [ours, theirs] = [defined(type), new Set(defined(written))];
    const isSame =
      (ours.length === theirs.size && ours.every((part) => theirs.has(part))) || (this.#isError(type) && this.#isError(written));
    return isSame ? this.written(annotation) : this.inferred(type);
  }

  #reference(node: TypeReferenceNode): Shape {
    const checker = this.#checker;
    const found = checker.getSymbolAtLocation(node.typeName);
    const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
    const type = checker.getTypeFromTypeNode(node);
    const name = writable(node.typeName.getText().replace(/^globalThis\./, ""));
    const args = (): Shape[] => node.typeArguments?.map((each) => this.written(each)) ?? [];
    if (name === "Array" && checker.isArrayType(type)) return { is: "list", item: args()[0] ?? UNTYPED };
    return this.#named(name, type.flags & ts.TypeFlags.TypeParameter ? undefined : symbol, type, args);
  }

  #named(name: string, symbol: TypeSymbol | undefined, type: Type, readArgs: () => Shape[]): Shape {
    const declaration = symbol?.declarations?.find((node) => !ts.isVariableDeclaration(node) && !ts.isModuleDeclaration(node));
    let args: Shape[] | undefined;
    const target = (): Shape => {
      if (declaration && ts.isTypeAliasDeclaration(declaration) && !declaration.typeParameters)
        return this.written(declaration.type);
      if (this.#isError(type)) return unresolved(this.#why(name));
      const structure = this.structure(type);
      if (structure.is === "plain" && structure.args.length > 0 && structure.name === name)
        return plain(
          name,
          structure.args.map((arg, index) => shape.args[index] ?? arg),
        );
      // The checker forgets a name that it cannot resolve, and the intent's may be one of the code's.
      if (name === "Record" && structure.is === "object" && structure.index?.is === "unresolved")
        return { ...structure, index: shape.args[1] ?? structure.index };
      // `Partial<Gone>` has fields to the checker, and they are not the ones that were meant.
      const isUtility = declaration && isLibrary(declaration.getSourceFile()) && name !== "Record";
      const first = isUtility && shape.args[0] && unwrap(shape.args[0]);
      if (first && first.is === "unresolved") return first;
      return first && first.is === "object" && first.gap && structure.is === "object"
        ? { ...structure, gap: first.gap }
        : structure;
    };
    const shape: NamedShape = {
      is: "named",
      name,
      declaration,
      target: lazily(target),
      get args() {
        args ??= readArgs();
        return args;
      },
    };
    return this.#options.name?.(shape) ?? shape;
  }

  /** The checker leaves out a base type that it cannot resolve, and with it that type's fields. */
  #lostBase(type: Type, seen = new Set<Type>()): string | undefined {
    if (seen.has(type)) return undefined;
    seen.add(type);
    if (type.isIntersection()) return type.types.map((part) => this.#lostBase(part, seen)).find(Boolean);
    const bases = (type.symbol?.declarations ?? [])
      .flatMap((node) => ((ts.isInterfaceDeclaration(node) || ts.isClassLike(node)) && node.heritageClauses) || [])
      .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
      .flatMap(({ types }) => types);
    for (const base of bases) {
      const types = [
        base,
        ...(base.typeArguments ?? []).slice(
          0,
          /^(?:Omit|Pick|Partial|Required|Readonly)$/.test(base.expression.getText()) ? 1 : 0,
        ),
      ].map((node) => this.#checker.getTypeAtLocation(node));
      const gap = types.some(({ flags }) => flags & ts.TypeFlags.Any)
        ? this.#why(`its base ${clip(base.getText(), 60)}`)
        : types.map((each) => this.#lostBase(each, seen)).find(Boolean);
      if (gap) return gap;
    }
    return undefined;
  }

  #arguments(type: Type): Shape[] {
    const reference = type as TypeReference;
    const amount = reference.target?.typeParameters?.length ?? 0;
    return amount === 0 ? [] : this.#each(this.#checker.getTypeArguments(reference).slice(0, amount));
  }

  #each(types: readonly Type[] = []): Shape[] {
    return types.map((type) => this.inferred(type));
  }

  #isError(type: Type): boolean {
    return (type.flags & ts.TypeFlags.Any) !== 0 && type !== this.#checker.getAnyType();
  }

  #why(what: string): string {
    return `the compiler cannot work out ${what}${this.#options.cause?.() ?? ""}`;
  }
}
