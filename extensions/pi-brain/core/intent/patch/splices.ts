import { posix } from "node:path";
import type {
  ClassLikeDeclaration,
  InterfaceDeclaration,
  Node,
  SignatureDeclaration,
  SourceFile,
  TypeLiteralNode,
  TypeNode,
} from "typescript6";
import { relativeTo } from "../../markdown/write.ts";
import type { Splice } from "../../text.ts";
import { moduleOf } from "../typescript/module.ts";
import { ts } from "../typescript/syntax.ts";
import { indentAt, lineStart, opensLine, reach } from "./lines.ts";

export const insertAt = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });

const COMMENT_OR_STRING = /\/\*.*?\*\/|\/\/[^\r\n]*|(["'`])(?:\\.|(?!\1)[^\\])*\1/gs;

/** New code with the quotes that a file's own imports and literals use. */
export function withQuotesOf(text: string, code: string): string {
  const prefersSingle = /(?:from|[:|=]) (['"])/.exec(text)?.[1] === "'";
  return prefersSingle
    ? code.replace(COMMENT_OR_STRING, (found) => (/^"[^'\\]*"$/.test(found) ? `'${found.slice(1, -1)}'` : found))
    : code;
}

/** Braces that hold fields. */
export type Body = InterfaceDeclaration | ClassLikeDeclaration | TypeLiteralNode;

/** The braces that hold a declaration's own fields. */
export function bodiesOf(node: Node): Body[] {
  if (ts.isInterfaceDeclaration(node) || ts.isClassLike(node) || ts.isTypeLiteralNode(node)) return [node];
  if (ts.isTypeAliasDeclaration(node)) return bodiesOf(node.type);
  if (ts.isIntersectionTypeNode(node)) return node.types.flatMap(bodiesOf);
  return (ts.isTypeReferenceNode(node) && node.typeName.getText() === "Readonly" && node.typeArguments?.flatMap(bodiesOf)) || [];
}

/** Adds a field at the end, indented and punctuated like the last of `staying`. */
export function addMember(body: Body, staying: readonly Node[], member: string, comment: (indent: string) => string): Splice[] {
  const { text } = body.getSourceFile();
  const closing = body.end - 1;
  const last = staying.at(-1);
  const mark = last && /[;,]/.exec(text.charAt(last.end - 1))?.[0];
  if (opensLine(text, closing)) {
    const indent = last && opensLine(text, last.getStart()) ? indentAt(text, last.getStart()) : `${indentAt(text, closing)}  `;
    return [insertAt(lineStart(text, closing), `${comment(indent)}${indent}${member}${last ? (mark ?? "") : ";"}\n`)];
  }
  return [insertAt(last?.end ?? body.members.pos, last && !mark ? `; ${member}` : ` ${member}${mark ?? ";"}`)];
}

/** Removes a field, and its line if that holds nothing else. Comments stay, but for the field's own doc comment. */
export function removeMember(node: Node): Splice[] {
  const { text } = node.getSourceFile();
  const [start, end] = [node.getStart(), node.end];
  const lineEnd = reach(text, end, /[ \t]*\r?\n/y);
  if (!opensLine(text, start)) return [{ start: start - Number(text[start - 1] === " "), end, text: "" }];
  if (lineEnd === end) return [{ start, end: reach(text, end, /[ \t]*/y), text: "" }];
  const above = text.lastIndexOf("/**", start);
  const isDocumented =
    above !== -1 && opensLine(text, above) && reach(text, text.indexOf("*/", above) + 2, /[ \t]*\r?\n[ \t]*/y) === start;
  return [{ start: lineStart(text, isDocumented ? above : start), end: lineEnd, text: "" }];
}

/** Writes a type in the place of another, after the comments that were inside that one. */
export function replaceType(old: TypeNode, type: string): Splice {
  const indent = indentAt(old.getSourceFile().text, old.end);
  const comments = (old.getText().match(COMMENT_OR_STRING) ?? []).filter((found) => found.startsWith("/"));
  const kept = comments.map((comment) => (comment.startsWith("//") ? `${comment}\n${indent}` : `${comment} `));
  return { start: old.getStart(), end: old.end, text: kept.join("") + type };
}

/** Adds or removes the `?` of a field or a parameter. One with a default value is left to a person. */
export function toggleOptional(node: Node): Splice[] | undefined {
  if (!ts.isPropertySignature(node) && !ts.isPropertyDeclaration(node) && !ts.isParameter(node)) return undefined;
  if (ts.isParameter(node) && (node.initializer || node.dotDotDotToken)) return undefined;
  if (node.questionToken) return [{ start: node.questionToken.getStart(), end: node.questionToken.end, text: "" }];
  const mark = ts.isPropertyDeclaration(node) ? node.exclamationToken : undefined;
  return [{ start: mark?.getStart() ?? node.name.end, end: mark?.end ?? node.name.end, text: "?" }];
}

/** Puts other parameters between a function's parentheses, one a line if that is how they stood. */
export function replaceParams(callable: SignatureDeclaration, params: readonly string[]): Splice[] | undefined {
  const { text } = callable.getSourceFile();
  const { parameters } = callable;
  const [first, last] = [parameters[0], parameters.at(-1)];
  if (!first || !last) return [insertAt(parameters.pos, params.join(", "))];
  const hasComment = parameters.slice(1).some((param) => text.slice(param.pos, param.getStart()).includes("/"));
  if (hasComment || text[parameters.pos - 1] !== "(" || first.name.getText() === "this") return undefined;
  const start = first.getStart();
  const separator = opensLine(text, start) ? `,\n${indentAt(text, start)}` : ", ";
  return [{ start, end: params.length === 0 ? parameters.end : last.end, text: params.join(separator) }];
}

/** Adds a statement at the end of a file. */
export function append(text: string, code: string): Splice[] {
  return [insertAt(text.length, `${text === "" || text.endsWith("\n") ? "" : "\n"}\n${code}`)];
}

/** Imports a type into the file at `path`: after its last import, or else above its first statement and that one's doc comment. */
export function addImport(source: SourceFile, path: string, name: string, from: string): Splice {
  const { text, statements } = source;
  const relatives = [...moduleOf(source).imports.values()].flatMap(({ from: { text: specifier } }) =>
    specifier.startsWith(".") ? posix.extname(specifier) : [],
  );
  // With no import to copy, `.js` is the one ending that every module setting resolves.
  const ending = relatives.length === 0 ? ".js" : (relatives.find((extension) => /^\.[jt]s$/.test(extension)) ?? "");
  const target = relativeTo(path, from).replace(/^(?!\.\.\/)/, "./");
  const specifier =
    ending === ".ts" ? target : target.replace(/(?:\.d)?\.([cm]?)tsx?$/, (_, kind: string) => (kind ? `.${kind}js` : ending));
  const code = `import type { ${name} } from ${JSON.stringify(specifier)};`;

  const last = statements.findLast(
    (statement) =>
      ts.isImportDeclaration(statement) || (ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression)),
  );
  if (last) return insertAt(reach(text, last.end, /[ \t]*\/\/.*/y), `\n${code}`);
  return insertAt(
    reach(text, 0, /\uFEFF?(?:#!.*\r?\n)?(?:(?:(?:\/\/.*\r?\n)+|\/\*(?:(?!\*\/)[\s\S])*\*\/\r?\n)(?:\r?\n)+)?/y),
    `${code}\n`,
  );
}
