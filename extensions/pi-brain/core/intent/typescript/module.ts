import type { JSDoc, Node, SourceFile, Statement, StringLiteralLike } from "typescript6";
import { isScript } from "../checkout.ts";
import { parse } from "./compiler.ts";
import { descendantsOf, dottedName, hasModifier, nameOf, ts } from "./syntax.ts";

/** A name in another module. `*` is the whole of it. */
export interface Imported {
  name: string;
  from: StringLiteralLike;
}

/** A file's top-level names, as its syntax alone tells them. */
export interface Module {
  declarations: Map<string, Node[]>;
  /** By local name. */
  imports: Map<string, Imported>;
  /** By exported name: a local name, a name of another module, or the expression of `export default`. */
  exports: Map<string, string | Imported | Node>;
  /** The modules of `export * from`. */
  stars: StringLiteralLike[];
}

/** What a statement declares: itself, or each of its variables. */
export function declarationsIn(statement: Statement): { name: string; node: Node }[] {
  if (!ts.isVariableStatement(statement)) return nameOf(statement) ? [{ name: nameOf(statement), node: statement }] : [];
  return statement.declarationList.declarations.flatMap((variable) =>
    (ts.isIdentifier(variable.name) ? [variable] : descendantsOf(variable.name).filter(ts.isBindingElement)).map((node) => ({
      name: nameOf(node),
      node,
    })),
  );
}

/** The left side of `exports.add = …` or `module.exports = …`, with what it is given. */
function exportedBy(statement: Statement): { target: Node; value: Node } | undefined {
  const node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  const isExport = node && ts.isBinaryExpression(node) && /^(?:module\.)?exports\b/.test(dottedName(node.left).join("."));
  return isExport ? { target: node.left, value: node.right } : undefined;
}

/** What a file declares at its top. JavaScript also does that with `exports.add = function` and with `@typedef`. */
export function declarationsOfFile(source: SourceFile): { name: string; node: Node }[] {
  const own = source.statements.flatMap(declarationsIn);
  if (!isScript(source.fileName)) return own;
  const assigned = source.statements
    .flatMap((statement) => exportedBy(statement) ?? [])
    .flatMap(({ target, value }) => (ts.isIdentifier(value) || nameOf(target) === "exports" ? [] : target));
  const types = [...source.statements, source.endOfFileToken]
    .flatMap(({ jsDoc = [] }: Node & { jsDoc?: JSDoc[] }) => jsDoc.flatMap(({ tags = [] }) => [...tags]))
    .filter(ts.isJSDocTypedefTag);
  return [...own, ...[...assigned, ...types].map((node) => ({ name: nameOf(node), node }))];
}

const modules = new WeakMap<SourceFile, Module>();

export function moduleOf(source: SourceFile): Module {
  const known = modules.get(source);
  if (known) return known;
  const module: Module = { declarations: new Map(), imports: new Map(), exports: new Map(), stars: [] };
  for (const statement of source.statements) readStatement(module, statement);
  modules.set(source, module);
  return module;
}

function readStatement({ declarations, imports, exports, stars }: Module, statement: Statement): void {
  if (ts.isImportDeclaration(statement) && ts.isStringLiteralLike(statement.moduleSpecifier)) {
    const from = statement.moduleSpecifier;
    const { name, namedBindings } = statement.importClause ?? {};
    if (name) imports.set(name.text, { name: "default", from });
    if (namedBindings && ts.isNamespaceImport(namedBindings)) imports.set(namedBindings.name.text, { name: "*", from });
    else
      for (const each of namedBindings?.elements ?? [])
        imports.set(each.name.text, { name: (each.propertyName ?? each.name).text, from });
  } else if (ts.isExportDeclaration(statement)) {
    const { exportClause: clause, moduleSpecifier } = statement;
    const from = moduleSpecifier && ts.isStringLiteralLike(moduleSpecifier) ? moduleSpecifier : undefined;
    if (clause && ts.isNamedExports(clause)) {
      for (const { name, propertyName = name } of clause.elements)
        exports.set(name.text, from ? { name: propertyName.text, from } : propertyName.text);
    } else if (clause && from) exports.set(clause.name.text, { name: "*", from });
    else if (from) stars.push(from);
  } else if (ts.isExportAssignment(statement)) {
    exports.set("default", ts.isIdentifier(statement.expression) ? statement.expression.text : statement.expression);
  } else {
    const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
    if (isDefault) exports.set("default", nameOf(statement) || statement);
    for (const { name, node } of declarationsIn(statement)) {
      declarations.set(name, [...(declarations.get(name) ?? []), node]);
      if (!isDefault && hasModifier(statement, ts.SyntaxKind.ExportKeyword)) exports.set(name, name);
    }
  }
}

/** Whether other files can reach a declaration: its own file exports it, or is no module and shares all its names. */
export function isExported(node: Node): boolean {
  const source = node.getSourceFile();
  const top = ts.findAncestor(node, (each) => ts.isSourceFile(each.parent) || ts.isModuleBlock(each.parent));
  if (!top || source.isDeclarationFile || hasModifier(top, ts.SyntaxKind.ExportKeyword)) return true;
  if (ts.isExpressionStatement(top) || ts.isJSDocTypedefTag(node)) return true;
  const assigned = source.statements
    .flatMap((statement) => exportedBy(statement)?.value ?? [])
    .flatMap((value) => descendantsOf(value, (each) => !ts.isFunctionLike(each)).filter(ts.isIdentifier))
    .map(({ text }) => text);
  const exported = new Set([...moduleOf(source).exports.values(), ...assigned]);
  return ts.isStatement(top) && declarationsIn(top).some(({ name }) => exported.has(name));
}

/** The package that a specifier names: `@nestjs/common/x` → `@nestjs/common`. */
export const packageOf = (specifier: string): string | undefined => /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];

/** Whether a file of types has nothing that runs, and imports nothing. */
export const hasOnlyDeclarations = (text: string): boolean =>
  parse("types.ts", text).statements.every(
    (each) =>
      ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each) || hasModifier(each, ts.SyntaxKind.DeclareKeyword),
  );
