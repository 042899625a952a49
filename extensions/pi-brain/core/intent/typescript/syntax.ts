import { createRequire } from "node:module";
import type * as Oxc from "oxc-parser";

export interface Source {
  path: string;
  text: string;
}

/** Raw transfer skips a tree's trip through JSON, which is most of a parse. Its reader is not worth loading for a block's types. */
const MIN_RAW_LENGTH = 2000;

let oxc: typeof Oxc | undefined;

/** The parser is native code, and most pages that are indexed have no block, so it loads on first use. */
export function parse({ path, text }: Source): Oxc.ParseResult {
  oxc ??= createRequire(import.meta.url)("oxc-parser") as typeof Oxc;
  const rawTransfer = text.length > MIN_RAW_LENGTH && oxc.rawTransferSupported();
  return oxc.parseSync(path, text, { rawTransfer, preserveParens: false, ...(/\.[cm]?js$/.test(path) && { lang: "jsx" }) });
}

export const textOf = ({ text }: Source, { start, end }: Oxc.Span): string => text.slice(start, end);

/** The comments in the text of a type. */
export function commentsIn(type: string): string[] {
  const source = { path: "type.ts", text: `type T = ${type}` };
  return /\/[/*]/.test(type) ? parse(source).comments.map((comment) => textOf(source, comment)) : [];
}

/** The nodes directly below one, in no fixed order. */
export function childrenOf(node: Oxc.Node): Oxc.Node[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === "string");
}

/** `a.b.c` → `["a", "b", "c"]`, and nothing for any other expression. */
export function dottedName(node: Oxc.Node): string[] {
  if (node.type === "Identifier") return [node.name];
  const [left, right] =
    node.type === "TSQualifiedName"
      ? [node.left, node.right]
      : node.type === "MemberExpression" && !node.computed
        ? [node.object, node.property]
        : [];
  const head = left ? dottedName(left) : [];
  return right && head.length > 0 ? [...head, ...dottedName(right)] : [];
}

/** The value of a literal, also of `-1` and of a template without holes. */
export function literalValue(node: Oxc.Node | null | undefined): string | number | boolean | undefined {
  if (node?.type === "TemplateLiteral")
    return node.expressions.length === 0 ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
  if (node?.type === "UnaryExpression" && node.operator === "-") {
    const value = literalValue(node.argument);
    return typeof value === "number" ? -value : undefined;
  }
  const value = node?.type === "Literal" ? node.value : undefined;
  return typeof value === "object" || typeof value === "bigint" ? undefined : value;
}

/** The name that a key spells outright. */
export function keyName({ key, computed }: { key: Oxc.Node; computed: boolean }): string | undefined {
  return key.type === "Identifier" && !computed ? key.name : literalValue(key)?.toString();
}

/** Whether a member shows on an instance. */
export function isPublic(node: Oxc.Node): boolean {
  const isHidden = "accessibility" in node && (node.accessibility ?? "public") !== "public";
  return !isHidden && !("static" in node && node.static) && !("key" in node && node.key.type === "PrivateIdentifier");
}
