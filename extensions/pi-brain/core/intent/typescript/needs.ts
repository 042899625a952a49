import type { ClassLikeDeclaration, Node, SourceFile, StringLiteralLike } from "typescript6";
import { isTypeScript } from "../checkout.ts";
import { type Imported, moduleOf } from "./module.ts";
import type { Project } from "./project.ts";
import { isFunction, isPrivate, nameOf, ts } from "./syntax.ts";

/**
 * Works out, from syntax alone, which imports the types of some declarations depend on.
 * A file's other imports serve only what its functions do, and following them would load most of the repository.
 */
export class Needs {
  /** The files that are read in part. Any other file is read with all of its imports. */
  readonly files = new Set<SourceFile>();
  readonly imports = new Set<StringLiteralLike>();
  /** The names that no file declares or imports, and that must be the language's or the platform's. */
  readonly globals = new Set<string>();
  usesPackages = false;
  readonly #project: Project;
  readonly #readsBodies: boolean;
  readonly #seen = new Set<Node>();
  readonly #pending: Node[] = [];
  readonly #whole = new Set<SourceFile>();

  /** With `readsBodies`, the types inside functions are needed too. */
  constructor(project: Project, readsBodies: boolean) {
    this.#project = project;
    this.#readsBodies = readsBodies;
  }

  /** Takes declarations, and the specifiers of imports. */
  add(nodes: readonly Node[]): void {
    for (const node of nodes) {
      if (ts.isStringLiteralLike(node) && ts.isImportDeclaration(node.parent)) this.#needImport({ name: "*", from: node });
      else this.#need(node);
    }
    for (let node = this.#pending.pop(); node; node = this.#pending.pop()) this.#read(node);
  }

  #need(node: Node): void {
    if (this.#seen.has(node)) return;
    this.#seen.add(node);
    this.#pending.push(node);
  }

  #read(root: Node): void {
    const source = root.getSourceFile();
    const [used, bound] = [new Set<string>(), new Set<string>()];
    const visit = (node: Node): void => {
      if (ts.isIdentifier(node)) return void used.add(node.text);
      if (ts.isDecorator(node) && !this.#readsBodies) return void this.#readDecorator(node);
      if (ts.isClassLike(node)) return void this.#readClass(node, visit);
      if (ts.isPropertyAccessExpression(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword)
        this.#needOwn(node, node.name.text);
      if (ts.isQualifiedName(node)) return void visit(node.left);
      const { name, propertyName }: Node & { name?: Node; propertyName?: Node } = node;
      if (
        name &&
        !ts.isPropertyAccessExpression(node) &&
        !ts.isShorthandPropertyAssignment(node) &&
        !ts.isObjectLiteralElement(node) &&
        !ts.isTypeElement(node)
      )
        bound.add(nameOf(node));
      const body =
        isFunction(node) && (node.type || ts.isConstructorDeclaration(node)) && !this.#readsBodies ? node.body : undefined;
      const isLabel = (child: Node): boolean =>
        ts.isIdentifier(child) && (child === propertyName || (child === name && !ts.isShorthandPropertyAssignment(node)));
      node.forEachChild((child) => void (child !== body && !isLabel(child) && visit(child)));
    };
    this.files.add(source);
    visit(root);
    // What surrounds a declaration gives it names too: a namespace its neighbours, a variable the value that it destructures.
    const around = ts.findAncestor(root.parent, (node) => ts.isModuleDeclaration(node) || ts.isVariableDeclaration(node));
    if (around && (!ts.isModuleDeclaration(around) || nameOf(around) !== "global")) this.#need(around);
    if (ts.isClassLike(root.parent)) for (const parameter of root.parent.typeParameters ?? []) visit(parameter);
    for (const name of used) if (!this.#needName(source, name) && !bound.has(name)) this.#needGlobal(name);
  }

  /** A private member matters only where another uses it. */
  #readClass(node: ClassLikeDeclaration, visit: (node: Node) => void): void {
    for (const child of [...(node.modifiers ?? []), ...(node.typeParameters ?? []), ...(node.heritageClauses ?? [])])
      visit(child);
    for (const member of membersOf(node)) if (!isPrivate(member)) this.#need(member);
  }

  #needOwn(use: Node, name: string): void {
    const holder = ts.findAncestor(use, ts.isClassLike);
    const own = holder ? membersOf(holder).filter((member) => nameOf(member) === name) : [];
    for (const node of own.length > 0 ? own : (holder?.heritageClauses ?? [])) this.#need(node);
  }

  /** Decorators do not change types. Only their constants are read, and those of the repository alone. */
  #readDecorator(node: Node): void {
    const source = node.getSourceFile();
    const visit = (part: Node): void => {
      if (ts.isIdentifier(part)) {
        const from = moduleOf(source).imports.get(part.text)?.from;
        const file = from && this.#project.resolve(from.text, source.fileName)?.resolvedFileName;
        if (!from || (file && this.#project.pathOf(file))) this.#needName(source, part.text);
      } else if (!isFunction(part)) part.forEachChild(visit);
    };
    const call = ts.isDecorator(node) && ts.isCallExpression(node.expression) ? node.expression : undefined;
    if (call && !/^(?:Use|Inject)/.test(call.expression.getText())) call.arguments.forEach(visit);
  }

  #needName(source: SourceFile, name: string): boolean {
    const { declarations, imports } = moduleOf(source);
    const imported = imports.get(name);
    if (imported) this.#needImport(imported);
    for (const node of declarations.get(name) ?? []) this.#need(node);
    return imported !== undefined || declarations.has(name);
  }

  #needGlobal(name: string): void {
    if (this.globals.has(name)) return;
    this.globals.add(name);
    const mayBeGlobal = (path: string): boolean => {
      const text = this.#project.checkout.read(path) ?? "";
      return isTypeScript(path) && (text.includes("declare global") || !/^\s*(?:import|export)\b/m.test(text));
    };
    for (const source of this.#project.sources((this.#project.names.get(name) ?? []).filter(mayBeGlobal))) {
      const blocks = source.statements
        .filter(ts.isModuleDeclaration)
        .flatMap(({ body }) => (body && ts.isModuleBlock(body) ? body.statements : []));
      for (const node of blocks) if (nameOf(node) === name) this.#need(node);
      if (!ts.isExternalModule(source)) this.#needName(source, name);
    }
  }

  #needImport({ name, from }: Imported): void {
    this.imports.add(from);
    const source = this.#own(from);
    if (!source) this.usesPackages ||= !from.text.startsWith(".");
    else if (name === "*" || !this.#needExport(source, name, new Set())) this.#needAll(source);
  }

  /** The file that an import leads to, if it is the repository's TypeScript. */
  #own(from: StringLiteralLike): SourceFile | undefined {
    const file = this.#project.resolve(from.text, from.getSourceFile().fileName)?.resolvedFileName;
    return file && isTypeScript(this.#project.pathOf(file) ?? "") ? this.#project.source(file) : undefined;
  }

  /** Whether the file exports the name. Of an index file, only the line that passes that name on is followed. */
  #needExport(source: SourceFile, name: string, visited: Set<SourceFile>): boolean {
    if (visited.has(source)) return false;
    visited.add(source);
    const { exports, stars } = moduleOf(source);
    const found = exports.get(name);
    const star =
      found === undefined &&
      stars.find((from) => {
        const next = this.#own(from);
        return next && this.#needExport(next, name, visited);
      });
    if (found === undefined && !star) return false;
    this.files.add(source);
    if (star) this.imports.add(star);
    else if (typeof found === "string") this.#needName(source, found);
    else if (found && "from" in found) this.#needImport(found);
    else if (found) this.#need(found);
    return true;
  }

  #needAll(source: SourceFile): void {
    if (this.#whole.has(source)) return;
    this.#whole.add(source);
    const { exports, stars } = moduleOf(source);
    for (const name of exports.keys()) this.#needExport(source, name, new Set());
    for (const from of stars) this.#needImport({ name: "*", from });
  }
}

/** A class's members, with the fields that its constructor declares in place of the constructor. */
export function membersOf({ members }: ClassLikeDeclaration): Node[] {
  return members.flatMap<Node>((member) =>
    ts.isConstructorDeclaration(member)
      ? member.parameters.filter((each) => ts.isParameterPropertyDeclaration(each, member))
      : member,
  );
}
