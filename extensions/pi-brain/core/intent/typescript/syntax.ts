import type { CallExpression, Expression, FunctionLikeDeclaration, Node } from "typescript6";
import { compiler } from "./compiler.ts";

/** Importing this file loads the compiler. */
export const ts = compiler();

/** A node and all below it, in the order of the text. `enters` can keep the walk out of a node. */
export function descendantsOf(node: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes: Node[] = [];
  const visit = (each: Node): void => {
    nodes.push(each);
    if (each === node || enters(each)) each.forEachChild(visit);
  };
  visit(node);
  return nodes;
}

/** An expression without what leaves its value as it is: parentheses, `as`, `satisfies`, `!` and `await`. */
export function bare(node: Node): Node {
  return isWrapper(node) ? bare(node.expression) : node;
}

export function isWrapper(node: Node): node is Expression & { expression: Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isAwaitExpression(node)
  );
}

/** `a.b.c` → `["a", "b", "c"]`, and nothing for any other expression. */
export function dottedName(node: Node): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  const [left, right] = ts.isQualifiedName(node)
    ? [node.left, node.right]
    : ts.isPropertyAccessExpression(node)
      ? [node.expression, node.name]
      : [];
  const head = left ? dottedName(left) : [];
  return right && head.length > 0 ? [...head, right.text] : [];
}

/** The name that a declaration or a property spells outright, or "". */
export function nameOf(node: Node & { name?: Node | undefined }): string {
  const { name } = node;
  return name && (ts.isMemberName(name) || ts.isLiteralExpression(name)) ? name.text : "";
}

/** `b` for both `b(…)` and `a().b(…)`. */
export function calleeName({ expression }: { expression: Expression }): string {
  return ts.isIdentifier(expression) ? expression.text : nameOf(expression);
}

/** What a call is made on: `a()` for `a().b(…)`. */
export const receiverOf = ({ expression }: CallExpression): Expression | undefined =>
  ts.isPropertyAccessExpression(expression) ? expression.expression : undefined;

/** The value of a literal, also of `-1` and of a template without holes. */
export function literalValue(node: Node | undefined): string | number | boolean | undefined {
  if (!node) return undefined;
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken && ts.isNumericLiteral(node.operand))
    return -Number(node.operand.text);
  return node.kind === ts.SyntaxKind.TrueKeyword || (node.kind === ts.SyntaxKind.FalseKeyword ? false : undefined);
}

export const isFunction = (node: Node): node is FunctionLikeDeclaration => ts.isFunctionLike(node) && "body" in node;

/** What a function returns, less what the functions inside it do. */
export function returnsOf({ body }: FunctionLikeDeclaration): Expression[] {
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  return descendantsOf(body, (node) => !isFunction(node)).flatMap(
    (node) => (ts.isReturnStatement(node) && node.expression) || [],
  );
}

/** The nearest `for…of`, `forEach` or `map` around a node: what it goes through, and the variable that holds each item. */
export function loopAround(node: Node): { variable: Node | undefined; list: Node | undefined } | undefined {
  const { parent } = node;
  if (ts.isForOfStatement(node))
    return { variable: descendantsOf(node.initializer).find(ts.isVariableDeclaration), list: node.expression };
  if (isFunction(node) && ts.isCallExpression(parent) && /^(?:forEach|map)$/.test(calleeName(parent)))
    return { variable: node.parameters[0], list: receiverOf(parent) };
  return parent && loopAround(parent);
}

/** The decorators of a class, a member or a parameter. */
export function decoratorsOf(node: Node): CallExpression[] {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.map(({ expression }) => expression).filter(ts.isCallExpression);
}

export function hasModifier(node: Node, ...kinds: number[]): boolean {
  return ts.canHaveModifiers(node) && ts.getModifiers(node)?.some(({ kind }) => kinds.includes(kind)) === true;
}

export const isPrivate = (node: Node): boolean =>
  hasModifier(node, ts.SyntaxKind.PrivateKeyword, ts.SyntaxKind.ProtectedKeyword) || nameOf(node).startsWith("#");
