import type { ClassLikeDeclaration, Node, Type } from "typescript6";
import { escapeRegExp } from "../../text.ts";
import { STUB_MESSAGE } from "../build/typescript.ts";
import { isAmbient, isScript, isTest } from "../checkout.ts";
import type { Program } from "../typescript/program.ts";
import { bare, descendantsOf, hasModifier, isFunction, literalValue, nameOf, ts } from "../typescript/syntax.ts";
import type { Notes } from "./findings.ts";

const codeOf = (node: Node & { initializer?: Node; body?: Node }): Node | undefined => node.body ?? node.initializer;

function isStub(node: Node): boolean {
  const value = codeOf(node);
  const own = value && bare(value);
  const body = own && isFunction(own) ? own.body : own;
  const [only, another] = body && ts.isBlock(body) ? body.statements : [];
  return only !== undefined && !another && ts.isThrowStatement(only) && only.getText().includes(STUB_MESSAGE);
}

/** Reports a function that has the right types, and no code behind them. */
export function reportBodiless(program: Program, node: Node, notes: Notes): void {
  const { path = "" } = program.project.placeOf(node) ?? {};
  const name = nameOf(node);
  // Its overloads are its siblings.
  const forms: Node[] = [];
  node.parent.forEachChild((each) => void (nameOf(each) === name && forms.push(each)));
  if (forms.some(isStub)) return void notes.unwritten(null, "it only throws that it is not implemented");

  if (ts.isTypeElement(node)) {
    if (membersNamed(program, name).length === 0)
      notes.unchecked(null, "an interface declares it, and nothing in the repository is seen to implement it");
  } else if (hasModifier(node, ts.SyntaxKind.AbstractKeyword)) {
    if (!implementsAbstract(program, membersNamed(program, name), node))
      notes.unwritten(null, "it is abstract, and no class in the repository implements it");
  } else if (isAmbient(path) || ts.findAncestor(node, (each) => hasModifier(each, ts.SyntaxKind.DeclareKeyword))) {
    const stem = path.replace(/\.d\.[cm]?ts$/, ".");
    const script = program.project.checkout.paths.find((each) => each.startsWith(stem) && isScript(each));
    if (script && program.project.checkout.read(script)?.includes(name))
      notes.unchecked(null, `${script} has it in a form that cannot be compared with its declaration`);
    else notes.unwritten(null, "it is declared, and has no body");
  } else if (ts.isFunctionLike(node) && !forms.some(codeOf)) notes.unwritten(null, "it is declared, and has no body");
}

/** All that is in the files which have a word, outside tests. */
function nodesNear(program: Program, word: string): Node[] {
  const paths = program.project.pathsMatching(new RegExp(`(?<![.\\w$])${escapeRegExp(word)}(?![\\w$])`));
  return program.sources(paths.filter((path) => !isTest(path) && !isAmbient(path))).flatMap((source) => descendantsOf(source));
}

/** The members of classes and objects that give a name what may be a function. */
function membersNamed(program: Program, name: string): Node[] {
  const isGiven = (node: Node): boolean =>
    ts.isShorthandPropertyAssignment(node) || ts.isParameterPropertyDeclaration(node, node.parent);
  const isWritten = (node: Node): boolean =>
    (ts.isObjectLiteralElement(node) || ts.isClassElement(node)) &&
    codeOf(node) !== undefined &&
    literalValue(codeOf(node)) === undefined &&
    !isStub(node);
  return nodesNear(program, name).filter((node) => nameOf(node) === name && (isGiven(node) || isWritten(node)));
}

const declarationsOf = (type: Type | undefined): Node[] =>
  type?.isIntersection() ? type.types.flatMap(declarationsOf) : (type?.symbol?.declarations ?? []);

/** Whether one of some members is an abstract method's code: in an object of its class's type, or in a class that derives from it. */
function implementsAbstract(program: Program, members: readonly Node[], method: Node): boolean {
  const { checker } = program;
  const base = method.parent;
  const isOfType = ({ parent }: Node): boolean =>
    ts.isObjectLiteralExpression(parent) && declarationsOf(checker.getContextualType(parent)).includes(base);
  const hasOne = (own: ClassLikeDeclaration): boolean => {
    const instance = checker.getDeclaredTypeOfSymbol(checker.getTypeAtLocation(own).symbol);
    return instance.getProperty(nameOf(method))?.declarations?.some((each) => members.includes(each)) === true;
  };
  // A class may inherit the method from one base, and implement the other.
  const classes = [...members.map(({ parent }) => parent), ...nodesNear(program, nameOf(base))].filter(ts.isClassLike);
  return members.some(isOfType) || classes.some((own) => derives(program, own, base) && hasOne(own));
}

/** Whether a class extends or implements another, however indirectly. */
function derives(program: Program, own: ClassLikeDeclaration, base: Node, seen = new Set<Node>()): boolean {
  if (seen.has(own)) return false;
  seen.add(own);
  return (own.heritageClauses ?? [])
    .flatMap(({ types }) => types.flatMap((each) => declarationsOf(program.checker.getTypeAtLocation(each))))
    .some((each) => each === base || (ts.isClassLike(each) && derives(program, each, base, seen)));
}
