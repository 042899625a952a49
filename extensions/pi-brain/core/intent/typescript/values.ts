import type {
  AssignmentExpression,
  EqualsToken,
  Node,
  ObjectLiteralExpression,
  TypeChecker,
  Symbol as TypeSymbol,
} from "typescript6";
import { statusNamed } from "../routes/statuses.ts";
import { bare, dottedName, literalValue, nameOf, ts } from "./syntax.ts";

export const isAssignment = (node: Node): node is AssignmentExpression<EqualsToken> =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;

/** Follows names to the expressions that they were given, as far as that is known without running anything. */
export class Values {
  readonly checker: TypeChecker;
  /** The variables of the loops and the parameters of the calls that are being read, each with its value. */
  readonly bound = new Map<Node, Node>();
  readonly #open = new Set<Node>();

  constructor(checker: TypeChecker) {
    this.checker = checker;
  }

  /** The expression behind a name, or else its declaration, such as a function or a parameter. */
  of(expression: Node): Node {
    const node = bare(expression);
    return this.#once(node, node, () => {
      const next = this.#next(node);
      return next ? this.of(next) : node;
    });
  }

  declarationOf(name: Node): Node | undefined {
    const { checker } = this;
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
    return this.#declarationOf(
      isShorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name),
    );
  }

  constant(expression: Node | undefined): string | number | boolean | undefined {
    if (!expression) return undefined;
    const node = this.of(expression);
    const pieces = this.#once(node, undefined, () => this.#pieces(node));
    if (pieces)
      return pieces.includes(undefined) || !pieces.some((piece) => typeof piece === "string") ? undefined : pieces.join("");
    const value = literalValue(node) ?? (ts.isEnumMember(node) ? this.checker.getConstantValue(node) : undefined);
    // `HttpStatus.CREATED` is known by its name, whether or not its package is there to read.
    const [holder = "", member = ""] = dottedName(bare(expression)).slice(-2);
    return value ?? (/status|http/i.test(holder) ? statusNamed(member) : undefined);
  }

  text(expression: Node | undefined): string | undefined {
    const value = this.constant(expression);
    return typeof value === "string" ? value : undefined;
  }

  /** The items of a list, or the expression itself if it is none. */
  items(expression: Node | undefined): Node[] {
    const node = expression && this.of(expression);
    if (!node || !ts.isArrayLiteralExpression(node)) return expression ? [expression] : [];
    return this.#once(node, [], () =>
      node.elements.flatMap((item) => (ts.isSpreadElement(item) ? this.items(item.expression) : [item])),
    );
  }

  /** The properties of an object literal, with those that it spreads. Any other expression has none. */
  entries(expression: Node | undefined): Map<string, Node> {
    const node = expression && this.of(expression);
    return new Map(node && ts.isObjectLiteralExpression(node) ? this.#once(node, [], () => this.#entries(node)) : []);
  }

  /** A value may be defined by itself, as in `this.path = this.path + "/"`. Met again, it is the fallback. */
  #once<Result>(node: Node, fallback: Result, work: () => Result): Result {
    if (this.#open.has(node)) return fallback;
    this.#open.add(node);
    const result = work();
    this.#open.delete(node);
    return result;
  }

  /** What a template or a `+` joins. */
  #pieces(node: Node): (string | number | boolean | undefined)[] | undefined {
    if (ts.isTemplateExpression(node))
      return [node.head.text, ...node.templateSpans.flatMap((span) => [this.constant(span.expression), span.literal.text])];
    const isSum = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
    return isSum ? [this.constant(node.left), this.constant(node.right)] : undefined;
  }

  #entries({ properties }: ObjectLiteralExpression): [string, Node][] {
    return properties.flatMap((property): [string, Node][] => {
      if (ts.isSpreadAssignment(property)) return [...this.entries(property.expression)];
      const key = ts.isComputedPropertyName(property.name) ? this.constant(property.name.expression) : nameOf(property);
      const value = ts.isPropertyAssignment(property)
        ? property.initializer
        : ts.isShorthandPropertyAssignment(property)
          ? property.name
          : property;
      return key === undefined ? [] : [[String(key), value]];
    });
  }

  #next(node: Node): Node | undefined {
    const { checker } = this;
    if (this.bound.has(node)) return this.bound.get(node);
    if (ts.isIdentifier(node)) return this.declarationOf(node);
    if (ts.isPropertyAccessExpression(node)) {
      if (isAssignment(node.parent) && node.parent.left === node) return node.parent.right;
      return this.entries(node.expression).get(node.name.text) ?? this.#declarationOf(checker.getSymbolAtLocation(node));
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      const key = nameOf({ ...node, name: node.propertyName ?? node.name });
      return (
        this.entries(node.parent.parent).get(key) ?? this.#declarationOf(checker.getTypeAtLocation(node.parent).getProperty(key))
      );
    }
    if (ts.isExportAssignment(node)) return node.expression;
    if (ts.isShorthandPropertyAssignment(node)) return node.name;
    if (isAssignment(node)) return node.right;
    // After `let status = 200`, the status may be anything.
    const isLet = ts.isVariableDeclaration(node) && (ts.getCombinedNodeFlags(node) & ts.NodeFlags.Let) !== 0;
    if (isLet && literalValue(node.initializer) !== undefined) return undefined;
    const isAssigned =
      ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node) || ts.isEnumMember(node);
    return isAssigned ? node.initializer : undefined;
  }

  #declarationOf(symbol: TypeSymbol | undefined): Node | undefined {
    const meant = symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    return meant?.valueDeclaration ?? meant?.declarations?.[0];
  }
}
