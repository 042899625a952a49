import type { Node, Span, TSType, TSTypeLiteral } from "oxc-parser";
import type { Splice } from "../../text.ts";
import { indentAt, lineStart, opensLine, reach } from "../lines.ts";
import { type CodeSite, type Member, without } from "../shape.ts";
import type { Callable } from "../typescript/evaluate.ts";
import { patternOf } from "../typescript/evaluate.ts";
import type { Declaration, Space } from "../typescript/module.ts";
import { commentsIn, dottedName, type Source, textOf } from "../typescript/syntax.ts";
import type { Mismatch } from "./findings.ts";

export const insertAt = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });

const COMMENT_OR_STRING = /\/\*.*?\*\/|\/\/[^\n]*|(["'`])(?:\\.|(?!\1)[^\\])*\1/gs;

/** New code with the quotes that the file's own imports and literals use. */
export function withQuotesOf({ text }: Source, code: string): string {
  const prefersSingle = /(?:from|[:|=]) (['"])/.exec(text)?.[1] === "'";
  return prefersSingle
    ? code.replace(COMMENT_OR_STRING, (found) => (/^"[^'\\]*"$/.test(found) ? `'${found.slice(1, -1)}'` : found))
    : code;
}

/** The braces that hold a declaration's own fields. */
export function bodyOf({ node }: Declaration): (Span & { members: readonly Node[] }) | undefined {
  if (node.type === "TSInterfaceDeclaration" || node.type === "ClassDeclaration")
    return { ...node.body, members: node.body.body };
  return node.type === "TSTypeAliasDeclaration" ? literalsIn(node.typeAnnotation).at(-1) : undefined;
}

function literalsIn(type: TSType): TSTypeLiteral[] {
  if (type.type === "TSIntersectionType") return type.types.flatMap(literalsIn);
  if (type.type === "TSTypeReference" && dottedName(type.typeName)[0] === "Readonly")
    return type.typeArguments?.params.flatMap(literalsIn) ?? [];
  return type.type === "TSTypeLiteral" ? [type] : [];
}

/** Adds a field at the end, indented and punctuated like the last of `members`, which must be one that stays. */
export function addMember(
  { text }: Source,
  body: Span & { members: readonly Node[] },
  member: string,
  comment: (indent: string) => string,
): Splice[] {
  const closing = body.end - 1;
  const last = body.members.at(-1);
  const mark = last && /[;,]/.exec(text.charAt(last.end - 1))?.[0];
  if (opensLine(text, closing)) {
    const indent = last && opensLine(text, last.start) ? indentAt(text, last.start) : `${indentAt(text, closing)}  `;
    return [insertAt(lineStart(text, closing), `${comment(indent)}${indent}${member}${last ? (mark ?? "") : ";"}\n`)];
  }
  return [insertAt(last?.end ?? body.start + 1, last && !mark ? `; ${member}` : ` ${member}${mark ?? ";"}`)];
}

/** Removes a field, and its line if that holds nothing else. Comments stay, but for the field's own doc comment. */
export function removeMember({ text }: Source, { start, end }: Span): Splice[] {
  const lineEnd = reach(text, end, /[ \t]*\r?\n/y);
  if (!opensLine(text, start)) return [{ start: start - Number(text[start - 1] === " "), end, text: "" }];
  if (lineEnd === end) return [{ start, end: reach(text, end, /[ \t]*/y), text: "" }];
  const above = text.lastIndexOf("/**", start);
  const isDocumented =
    above !== -1 && opensLine(text, above) && reach(text, text.indexOf("*/", above) + 2, /[ \t]*\r?\n[ \t]*/y) === start;
  return [{ start: lineStart(text, isDocumented ? above : start), end: lineEnd, text: "" }];
}

/** Writes a type in the place of another, after the comments that were inside that one. */
export function replaceType(source: Source, old: Span, type: string): Splice {
  const comments = commentsIn(textOf(source, old)).map((comment) =>
    comment.startsWith("//") ? `${comment}\n${indentAt(source.text, old.end)}` : `${comment} `,
  );
  return { start: old.start, end: old.end, text: comments.join("") + type };
}

/** Gives a field or a parameter the type or the optionality that it lacks. */
export function mend({ source, node }: CodeSite, { kind, want, have }: Mismatch, type: string): Splice[] | undefined {
  const annotation = patternOf(node).typeAnnotation?.typeAnnotation;
  if (!annotation) return undefined;
  if (kind === "type_mismatch") return [replaceType(source, annotation, type)];
  const toggle = toggleOptional(source, node);
  // Without its `?`, `a?: T | undefined` would still not be a `T`.
  const staysOpen = have?.optional && admitsUndefined(have) && want && !admitsUndefined(want);
  return toggle && staysOpen ? [...toggle, replaceType(source, annotation, type)] : toggle;
}

const admitsUndefined = ({ type }: Member): boolean => without(type(), "undefined") !== type();

/** Adds or removes the `?` of a field or a parameter. One with a default value is left to a person. */
function toggleOptional({ text }: Source, node: Node): Splice[] | undefined {
  const { typeAnnotation, optional, start } = patternOf(node);
  if (!typeAnnotation || node.type === "AssignmentPattern" || node.type === "RestElement") return undefined;
  const head = text.slice(start, typeAnnotation.start).trimEnd();
  const end = start + head.length;
  if (optional) return head.endsWith("?") ? [{ start: end - 1, end, text: "" }] : undefined;
  return [{ start: end - Number(head.endsWith("!")), end, text: "?" }];
}

/** Puts other parameters between a function's parentheses, one a line if that is how they stood. */
export function replaceParams(source: Source, callable: Callable & Span, params: readonly string[]): Splice[] | undefined {
  const { text } = source;
  const [first, last] = [callable.params[0], callable.params.at(-1)];
  if (!first || !last) {
    const closing = text.lastIndexOf(")", callable.returnType?.start ?? reach(text, callable.start, /[^)]*/y));
    return [insertAt(closing, params.join(", "))];
  }
  const gaps = callable.params
    .slice(1)
    .map((param, index) => textOf(source, { start: callable.params[index]?.end ?? 0, end: param.start }));
  if (
    gaps.some((gap) => gap.includes("/")) ||
    !/[\s(/]/.test(text.charAt(first.start - 1)) ||
    reach(text, last.end, /\s*=>/y) > last.end
  )
    return undefined;
  const end = params.length === 0 ? reach(text, last.end, /\s*,/y) : last.end;
  return [
    { start: first.start, end, text: params.join(opensLine(text, first.start) ? `,\n${indentAt(text, first.start)}` : ", ") },
  ];
}

/** Adds a statement at the end of a file. */
export function append({ text }: Source, code: string): Splice[] {
  return [insertAt(text.length, `${text === "" || text.endsWith("\n") ? "" : "\n"}\n${code}`)];
}

/** Adds an import after the last, or else above the first statement and its doc comment. */
export function addImport({ source, statements }: Space, name: string, specifier: string): Splice {
  const { text } = source;
  const code = withQuotesOf(source, `import type { ${name} } from ${JSON.stringify(specifier)};`);
  const last = statements.findLast((statement) => statement.type === "ImportDeclaration" || "directive" in statement);
  if (last) return insertAt(reach(text, last.end, /[ \t]*\/\/.*/y), `\n${code}`);
  return insertAt(
    reach(text, 0, /\uFEFF?(?:#!.*\r?\n)?(?:(?:(?:\/\/.*\r?\n)+|\/\*(?:(?!\*\/)[\s\S])*\*\/\r?\n)(?:\r?\n)+)?/y),
    `${code}\n`,
  );
}
